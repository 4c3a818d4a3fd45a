"""Class days, deadlines and breaks: in the table, in the calendar and on the home page."""

import datetime

import pytest
from icalendar import Calendar

from courses import Course, lesson, page

QUESTIONS = '??? question "Why?"\n\n    So.\n\n??? question "How?"\n\n    Thus.'
BREAKS = [
    {"name": "Reading <week>", "from": "2020-03-16", "to": "2020-03-20"},
    {"name": "Arbor Day", "from": datetime.date(2020, 3, 26)},
]


def assignment(title, body="", **front_matter):
    return page(body, kind="assignment", title=title, **front_matter)


def text(element):
    return " ".join(element.text(separator=" ").split()).replace(" ,", ",")


def events(course):
    feed = Calendar.from_ical((course.site / "calendar.ics").read_bytes())
    return {str(event["summary"]): event for event in feed.events}


def make_term(course):
    course.set(term_start="2020-03-09", timezone="Europe/Berlin", breaks=BREAKS)
    reading = [{"key": "oak", "where": "Chapter 2"}]
    return course.configure(site_url="https://trees.example/").write(
        {
            "refs.bib": "@book{oak, title={Oaks}, author={Ann Oak}, year=2020}",
            "docs/index.md": "# Home\n\n<!-- schedule -->\n\n<!-- roadmap -->\n",
            "docs/w1.md": page(kind="week", title="Roots", covers=["bark", "sap"]),
            "docs/w2.md": page(kind="week", title="Crown"),
            "docs/bark.md": lesson("Bark", QUESTIONS, date="week 1 Tue 10:00", reading=reading),
            "docs/sap.md": lesson("Sap"),
            "docs/d1.md": page("# On bark", kind="deck", covers=["bark"], date="Spring 2020"),
            "docs/d2.md": page("# On leaves", kind="deck", date="week 2 Tue"),
            "docs/p1.md": assignment(
                "Rings", release="week 1 Tue", due="week 2 Fri 17:00", points=12.5
            ),
            "docs/p2.md": assignment("Knots", due="week 3 Mon 17:00", points=1),
            "docs/p3.md": assignment("Seeds", due="week 3 Mon"),
            "docs/p4.md": assignment(
                "Later",
                "HIDDEN",
                release="2999-01-01",
                due="2999-01-08",
                summary="HIDDEN",
                points=7777,
            ),
            "docs/p5.md": assignment("HIDDEN", status="draft", due="week 7"),
        }
    )


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    return make_term(Course(tmp_path_factory.mktemp("term"))).build()


def test_the_schedule_is_by_class_day(term):
    for badge in (article := term.article()).css(".course-schedule-now"):
        badge.decompose()
    assert list(map(text, article.css(".course-schedule tbody tr")))[:11] == [
        "Week 1 9 March 2020 Roots Lesson 2",
        "Tue 10 March Lesson 1. Bark 10:00 CET Lecture 1 Read Oaks, Chapter 2 "
        "Out Assignment 1. Rings",
        "No class 16 March 2020 Reading <week> until Fri 20 March",
        "Week 2 23 March 2020 Crown",
        "Tue 24 March Lecture 2. On leaves",
        "Thu 26 March No class Arbor Day",
        "Fri 27 March Due Assignment 1. Rings 17:00 CET",
        "Week 3 30 March 2020",
        "Mon 30 March Due Assignment 2. Knots 17:00 CEST Due Assignment 3. Seeds",
        "31 December 2998",
        "Tue 1 January Out Assignment 4. Later",
    ]


def test_pages_and_cards_have_their_dates_and_points(term):
    assert text(term.article("p1").css_first(".course-facts")) == (
        "Out Tue 10 March 2020 Due Fri 27 March 2020, 17:00 CET Worth 12.5 points"
    )
    assert "Class Tue 10 March 2020, 10:00 CET" in text(term.article("bark"))
    assert "Due Assignment 1. Rings 17:00 CET" in text(term.article("w2"))
    card = term.article().css_first(".course-card[data-course-key=p2]")
    assert text(card) == "Assignment 2 . Knots Due Mon 30 March, 17:00 CEST 1 point"


def test_each_deadline_class_and_break_is_an_event(term):
    found = {name: (str(event.start), str(event.end)) for name, event in events(term).items()}
    assert found == {
        "Week 1. Roots": ("2020-03-09", "2020-03-16"),
        "Week 2. Crown": ("2020-03-23", "2020-03-30"),
        "Lesson 1. Bark": ("2020-03-10 09:00:00+00:00",) * 2,
        "Lecture 2. On leaves": ("2020-03-24", "2020-03-25"),
        "Due: Assignment 1. Rings": ("2020-03-27 16:00:00+00:00",) * 2,
        "Due: Assignment 2. Knots": ("2020-03-30 15:00:00+00:00",) * 2,  # in summer time
        "Due: Assignment 3. Seeds": ("2020-03-30", "2020-03-31"),
        "Due: Assignment 4. Later": ("2999-01-08", "2999-01-09"),
        "Reading <week>": ("2020-03-16", "2020-03-21"),
        "Arbor Day": ("2020-03-26", "2020-03-27"),
    }
    rings = events(term)["Due: Assignment 1. Rings"]
    assert (rings["url"], rings["description"]) == ("https://trees.example/p1/", "12.5 points")


def test_an_assignment_that_is_not_out_gives_only_its_title_and_days(term):
    assert term.files_holding("HIDDEN") == term.files_holding("7777 points") == []
    assert term.files_holding("p4/") == []


def test_a_deadline_keeps_its_id_when_it_is_renumbered_retitled_and_extended(term, course):
    make_term(course).write(
        {"docs/p0.md": assignment("New"), "docs/p1.md": assignment("Years", due="week 9")}
    )
    before, after = events(term), events(course.build())
    assert after["Due: Assignment 2. Years"]["uid"] == before["Due: Assignment 1. Rings"]["uid"]
    assert len({event["uid"] for event in after.values()}) == len(after)


@pytest.fixture
def phone(browser):
    """A long way from the course's own time zone."""
    context = browser.new_context(timezone_id="Asia/Tokyo", viewport={"width": 320, "height": 700})
    yield context.new_page()
    context.close()


def test_this_week_and_the_next_deadline_move_on_without_a_reload(term, phone, host):
    def at(moment):
        phone.clock.pause_at(moment)
        marked = phone.locator("tr[aria-current] th").all_inner_texts()
        due = phone.locator("course-due-next [data-day]:visible").all_inner_texts()
        return [" ".join(each.split()) for each in marked], [each.split(".")[0] for each in due]

    phone.clock.install(time="2020-03-27T15:00:00Z")
    phone.goto(host(term.site))
    week_2, week_3 = "Week 2 23 March 2020 This week", "Week 3 30 March 2020 This week"
    on_monday = ["Assignment 2", "Assignment 3"]
    assert at("2020-03-27T15:59:59Z") == ([week_2, "Fri 27 March Today"], ["Assignment 1"])
    assert at("2020-03-27T16:00:00Z") == ([week_2, "Fri 27 March Today"], on_monday)
    assert at("2020-03-29T21:59:59Z") == ([week_2], on_monday)  # the clocks went forward that day
    assert at("2020-03-29T22:00:00Z") == ([week_3, "Mon 30 March Today"], on_monday)
    assert at("2020-03-30T21:59:00Z")[1] == ["Assignment 3"]
    assert at("2020-03-30T22:00:00Z")[1] == ["Assignment 4"]
    assert phone.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_home_page_counts_waiting_questions_and_is_light_until_there_are_some(term, tab, host):
    address, asked = host(term.site), []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(address, wait_until="networkidle")
    assert tab.locator("course-review-count").is_hidden()
    assert [url for url in asked if "fsrs" in url or "/questions/" in url] == []
    tab.goto(f"{address}bark/")
    for question, grade in zip(
        tab.locator(".course-question").all(), ["Not yet", "Got it"], strict=True
    ):
        question.locator("summary").click()
        question.get_by_role("button", name=grade).click()
    tab.goto(address)
    tab.get_by_role("link", name="1 question is waiting").click()
    tab.get_by_text("Due today: 1").wait_for()


@pytest.mark.parametrize(
    ("front_matter", "problem", "cause"),
    [
        ("kind: assignment\ndue: next Friday", "bad-value 3", "next Friday"),
        ("kind: assignment\ndue: 2020-02-30", "bad-value 3", "not a day"),
        ("kind: assignment\ndeadline: week 2", "misspelt-key 3", "`due`"),
        ("kind: assignment\npoints: lots", "bad-value 3", "points"),
        ("kind: assignment\ndue: week 2 Sun 02:30", "clock-change 3", "skip 02:30"),
        ("kind: lesson\ndate: 2020-10-25 02:30", "clock-change 3", "repeat 02:30"),
        ("kind: assignment\nrelease: week 3\ndue: week 2", "date-order 4", "not out until"),
        ("kind: assignment\ndue: week 2 Fri\nsolutions: week 2 Fri", "date-order 4", "before"),
        ("kind: lesson\ndate: week 2 Thu", "class-in-break 3", "Arbor Day"),
        ("kind: deck\ndate: 03/04/2020", "bad-value 3", "could be"),
    ],
)
def test_a_date_that_cannot_be_meant(course, front_matter, problem, cause):
    course.set(term_start="2020-03-09", timezone="Europe/Berlin", breaks=BREAKS)
    (finding,) = course.write({"docs/a.md": f"---\n{front_matter}\n---\n# A\n"}).findings()
    assert f"{finding['rule']} {finding['line']}" == problem
    assert cause in finding["message"] + finding["hint"]


@pytest.mark.parametrize(
    ("typed", "rule", "cause"),
    [
        ("Easter", "bad-value", "not a break"),
        ({"name": "A", "start": "2020-03-16"}, "bad-value", "`start` means nothing"),
        ({"name": False, "from": "2020-03-16"}, "bad-value", "quotes"),
        ({"from": "2020-03-16"}, "bad-value", "no `name`"),
        ({"name": "A", "from": "week 3"}, "bad-value", "write a date"),
        ({"name": "A", "from": "2020-03-16", "to": "2020-03-15"}, "bad-value", "before it begins"),
        ({"name": "A", "from": "2020-03-16", "to": "2200-03-15"}, "bad-value", "over a year"),
        ({"name": "A", "from": "2020-03-18", "to": "2020-03-24"}, "split-break", "on Mondays"),
        ({"name": "A", "from": "2019-03-16"}, "early-break", "this term's dates"),
    ],
)
def test_a_break_that_cannot_be_meant(course, typed, rule, cause):
    (finding,) = course.set(breaks=[typed], term_start="2020-03-09").findings()
    assert (finding["rule"], finding["line"]) == (rule, 7) and cause in finding["hint"]


@pytest.mark.parametrize(
    ("label", "first", "count"),
    [("Activity", "Activity 1", "2 activities"), (["Quiz", "Quizzes"], "Quiz 1", "2 quizzes")],
)
def test_labels_change_plurals_and_phrases_too(course, label, first, count):
    course.write({"docs/index.md": "# Home\n\n<!-- roadmap -->", "docs/m/a.md": lesson("A")})
    course.write({"docs/m/index.md": page(kind="module"), "docs/m/b.md": lesson("B")})
    course.set(labels={"lesson": label, "module": "Unit"}).build()
    assert first in course.text() and count in course.text()
    assert "In this unit" in course.text("m") and "lesson" not in course.text().lower()
