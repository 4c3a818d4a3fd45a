# Every word of the interface. To change or translate some, put them in
# overrides/mkcourse/words.yml. Keep the names in {braces}.

# Kinds of page
module: Module
lesson: Lesson
week: Week
deck: Lecture
assignment: Assignment
notebook: Notebook

# Notebook cells
show_cell: Show the cell
show_code: Show the code
show_output: Show the output
show_all_lines: All {count} lines
needs_jupyter: Download the notebook to see this interactive output.
chart: Interactive chart
chart_axes: "{y} against {x}"
chart_needs_script: This interactive chart could not be drawn here. It needs JavaScript.
progress_bar: Progress
animation_frame: Frame
animation_play: Play
animation_pause: Pause
animation_back: Previous frame
animation_forward: Next frame
undescribed_figure: A figure drawn by code

# Citations and references
bib_and: and
bib_in: In
bib_et_al: et al.
bib_no_date: n.d.
bib_editor: ed.
bib_editors: eds.
bib_edition: Edition {number}
bib_named_edition: "{name} edition"
bib_volume: Volume {number}
bib_page: p. {pages}
bib_pages: pp. {pages}
bib_chapter_number: chapter {number}
bib_article_number: article {number}
bib_translated_by: Translated by
bib_accessed: Accessed {date}
bib_phdthesis: PhD thesis
bib_mastersthesis: Master’s thesis
bib_mathesis: Master’s thesis
bib_thesis: Thesis
bib_techreport: Technical report
bib_report: Report

# Titles and navigation
numbered: "{label} {number}"
home: Home
notebooks: Notebooks
permalink: Link to this section
more_pages: "{count} more"
to_dark: Switch to the dark theme
to_light: Switch to the light theme
not_found: Page not found
not_found_hint: It may have moved, or it may not be open yet.

# Roadmaps
in_this_module: In this module
you_are_here: Where you are
one_lesson: 1 lesson
lesson_count: "{count} lessons"
hours: "{count} h"
minutes: "{count} min"

# A page's header and foot
outcomes: By the end you can
time: Time
prerequisites: Before this
serves_goal: Course goal
in_threads: Threads
source: Primary source
next: Next
start_lessons: Start the lessons
after_practice: After the practice
builds_on: Later pages that build on this
report_problem: Report a problem with this page
references: References
cited_in: Cited in
see_code: Code

# Equations, figures, theorems and their kin
equation: Equation {number}
figure: Figure {number}
table: Table {number}
theorem: Theorem {number}
lemma: Lemma {number}
proposition: Proposition {number}
corollary: Corollary {number}
definition: Definition {number}
algorithm: Algorithm {number}
exercise: Exercise {number}
example: Example {number}
remark: Remark {number}
proof: Proof
hint: Hint
number_in_solution: S{number}
number_in_notes: N{number}
on_another_page: "{name} of {page}"
slide: Slide {number}

# Questions. A heading that starts with one of the first three gives its questions their role.
warm_up: Warm-up
practice: Practice
self_check: Self-check
solution: Solution
not_published: Not published

# Answering questions
show_answer: Show the answer
check_answer: Check your answer
choose_several: Choose all that apply.
your_choice: Your choice.
right_choice: Right answer.
wrong_choice: Wrong.
passed: You chose correctly.
missed: That is not quite it.
got_it: Got it
not_yet: Not yet
print: "Print:"
print_worksheet: as a worksheet
print_answers: with answers

# Review
review: Review
review_summary: The questions that you have answered come back here when it is time to recall them.
review_due: "Due today: {count}"
review_empty: Nothing to review yet. Answer a question in a lesson and choose “Got it” or “Not yet”.
review_finished: Nothing more for now. Your next review is on {date}.
review_failed: The question could not be loaded. Check your connection and reload the page.
review_needs_script: Reviewing needs JavaScript. The questions in the lessons work without it.
review_skip: Skip
one_question_waits: 1 question is waiting
questions_wait: "{count} questions are waiting"
review_skipped: "Skipped, and still due: {count}"
review_again: Show them again
review_source: From
anki_intro: If you use Anki, you can review there instead.
anki_download: Download the deck

# Progress
mark_done: Mark as done
done: Done
continue_at: Continue
lessons_done: "{done} of {count} done"
your_progress: Your progress
progress_is_local: It is kept in this browser only. Export it to keep a copy, or to carry on in another browser.
export: Export
import: Import
reset: Reset
confirm_reset: Erase all your progress in this course from this browser?
erased: Your progress has been erased.
imported: The progress has been added to yours.
import_unreadable: This is not a progress file, or it is incomplete. Nothing has changed.
import_damaged: This progress file is damaged. Nothing has changed.
import_newer: This file comes from a newer version of the site. Nothing has changed.
import_other_course: This file belongs to another course, {name}. Nothing has changed.
import_too_large: This file is too large to be a progress file. Nothing has changed.
storage_blocked: Your progress cannot be saved, because this browser’s storage is blocked or full.
storage_newer: A newer version of this site saved your progress, so it is left as it is. Reload the page.
progress_elsewhere: This browser also has progress for a course of this name, at {place}.
bring_here: Add it here

# Coding exercises
exercise_code: Your code
exercise_keys: Shift+Enter runs, and Ctrl+Enter checks. Tab indents; to leave, press Esc and then Tab.
exercise_run: Run
exercise_check: Check
exercise_stop: Stop
exercise_reset: Reset
exercise_undo_reset: Undo reset
exercise_checks: Show the checks
exercise_hidden_tests: With the hidden tests
exercise_passed: Passed
exercise_loading: Loading Python…
exercise_megabytes: "{loaded} of {total} MB of Python"
exercise_running: Running…
exercise_ran: Your code ran.
exercise_stopped: Stopped. Your code is as you left it.
exercise_all_passed: All checks passed.
exercise_some_passed: "Not yet: {done} of {count} checks passed."
exercise_not_yet: Not yet.
exercise_error: Your code has an error.
exercise_setup_error: The code that prepares this exercise failed. That is not your mistake.
exercise_unwritten: Put your own code in place of “raise NotImplementedError()”.
exercise_line: "Line {line}:"
exercise_line_in: "Line {line}, in {function}:"
exercise_is: is
exercise_output: Output
exercise_output_cut: More was printed than is shown here.
exercise_figure: Figure {number}, drawn by your code
exercise_download_failed: Python could not be downloaded. Check your connection, and try again.
exercise_crashed: Python stopped working, perhaps for lack of memory. Your code is as you left it.
exercise_cannot_start: Python could not start in this browser. It needs a recent one.
exercise_retry: Try again
one_exercise: 1 exercise
exercise_count: "{count} exercises"
exercises_passed: ", {done} passed"

# Enlarging a figure
enlarge_hint: Press Enter to enlarge
enlarged: Enlarged figure
close: Close

# The prerequisite map
map: Prerequisite map
map_summary: What each lesson builds on.
map_legend: Each line joins a lesson to an earlier one that it needs, unless other lines already lead there. Point at a lesson to trace all that it builds on.
map_needs: Needs

# The term: goals, weeks, the schedule and threads
goal_lessons: Lessons
week_starts: Starts
week_stage: Stage
week_covers: Study
required_reading: Required reading
optional_reading: Optional reading
schedule_reading: Read
schedule_optional: Optional
no_class: No class
until: until {date}
today: Today
schedule_topic: Topic
this_week: This week
add_to_calendar: Add to your calendar
thread_pages: Where this thread runs

# Classes and assignments
class_date: Class
out: Out
due: Due
due_on: Due {date}
due_title: "Due: {title}"
due_next: Due next
worth: Worth
one_point: 1 point
point_count: "{count} points"
solutions_date: Solutions

# A notebook's page
download_notebook: Download
download_with_files: Download with its files
page_code: Code
download_page: Download as a notebook
download_with_solutions: Download with solutions
hidden_checks: Hidden tests run here when this is graded.
open_in_colab: Open in Colab
saved_outputs: These outputs were saved by the author. The notebook was not run when this site was built.
used_in: Used in
portable_answer: Answer

# Cards and decks
role_user: User
role_assistant: Assistant
role_system: System
built_with: Built with
deck_back: Back to the course
deck_slides: Slides
deck_handout: Handout
deck_overview: Overview
deck_presenter: Presenter view
deck_fullscreen: Full screen
deck_colours: Light or dark
deck_previous: Previous
deck_next: Next
deck_notes: Speaker notes
deck_no_notes: Speaker notes are not published. The author's preview and the instructor's build have them.
deck_place: Slide {slide} of {slides}
deck_steps_left: "Steps to come: {steps}"
deck_restart_timer: Restart the timer
deck_today: Today
deck_continued: "{title}, continued"

# The book
book_download: Download the book (PDF)
book_for_instructors: Instructor’s edition. Not for learners.
book_contents: Contents
book_closing: Wrap-up
book_answers: Answers
book_glossary: Glossary
book_bibliography: Bibliography
book_page: p. {number}
book_checks: Checks
book_online: "Online:"
deck_pdf: PDF

# States of a page
planned: Planned
draft: Draft
unreleased: Opens on {date}

# Dates
date: "{day} {month} {year}"
day: "{weekday} {day} {month}"
weekdays: Mon Tue Wed Thu Fri Sat Sun
months: January February March April May June July August September October November December
