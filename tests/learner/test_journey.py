"""Learners, followed through a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from courses import lesson


@pytest.mark.firefox
def test_a_learner_studies_returns_moves_and_survives_a_renumbering(trees, host, learner, another):
    learner.address = host(trees.build().site)
    tab = learner.tab
    learner.open()
    expect(tab.locator("course-continue")).to_be_hidden()
    learner.open("review/").sees_in_review("Nothing to review yet")

    learner.open("wood/1-roots/").answer("rings", "Got it")
    learner.box("Dig a hole").check()
    learner.box("Find a spade").uncheck()
    learner.box().check()
    tab.reload()
    expect(learner.question("rings").locator("summary")).to_contain_text("Got it")
    expect(learner.box("Dig a hole")).to_be_checked()
    expect(learner.box("Find a spade")).not_to_be_checked()
    expect(learner.box()).to_be_checked()

    learner.open()
    expect(tab.locator(".course-card[data-done]")).to_have_text([re.compile("Roots.*Done", re.S)])
    expect(tab.locator("course-continue")).to_contain_text("1 of 3 done")
    tab.locator("course-continue").get_by_role("link", name="Lesson 2. Trunks").click()
    learner.answer("conifers", "Not yet")

    # A missed question comes back at once, until it is known. A known one waits for days.
    learner.open("review/").sees_in_review("Due today: 1")
    learner.answer("conifers", "Got it")
    learner.sees_in_review("next review is on Tuesday, March 5, 2030")
    learner.on_day(10).open("review/").sees_in_review("Due today: 2")
    learner.answer("conifers", "Got it")
    learner.sees_in_review("Due today: 1")
    expect(learner.question("rings")).to_be_visible()

    exported = learner.export()
    moved = another(learner.address).on_day(10).open("review/")
    moved.imports(exported, "has been added")
    moved.sees_in_review("Due today: 1")
    assert moved.export() == exported

    # The author renames the site, moves and renumbers lessons, moves one question and edits its
    # answer, adds another, and adds a page whose id is taken.
    docs = trees.root / "docs"
    roots = (docs / "wood/1-roots.md").read_text()
    rings = re.search(r"\?\?\?.*seasons.\n\n", roots, re.S)[0]
    (docs / "wood/1-roots.md").unlink()
    (docs / "wood/2-trunks.md").rename(docs / "wood/1-trunks.md")
    (docs / "wood").rename(docs / "2-wood")
    trees.write(
        {
            "docs/1-soil/1-leaves.md": lesson("Leaf mould", rings.replace("seasons", "year")),
            "docs/1-soil/2-roots.md": roots.replace(rings, '??? question "New?"\n\n    Yes.\n\n'),
        }
    )
    trees.configure(site_name="Forests").build()

    learner.open("1-soil/2-roots/")
    expect(learner.box()).to_be_checked()
    expect(learner.box("Dig a hole")).to_be_checked()
    expect(learner.question("New?").locator("summary")).not_to_contain_text("Got it")
    learner.open("review/").sees_in_review("Due today: 1")
    tab.get_by_role("link", name="Lesson 1. Leaf mould").last.click()
    expect(tab.locator(".course-question:target summary")).to_contain_text("Got it")


def test_namesakes_are_told_apart_and_a_new_one_takes_nothing(course, host, learner):
    def quiz(title, *answers):
        return lesson(title, "".join(f'??? question "Why?"\n\n    {a}\n\n' for a in answers))

    learner.address = host(course.write({"docs/2-quiz.md": quiz("Bark", "Cork.")}).build().site)
    learner.open("2-quiz/").answer("Cork", "Not yet")
    learner.box().check()
    course.write(
        {
            "docs/1-quiz.md": quiz("Sap", "Sugar."),
            "docs/2-quiz.md": quiz("Bark", "Fire.", "Cork."),
            "docs/more/quiz.md": quiz("Bark"),
        }
    ).build()

    learner.open("2-quiz/")
    expect(learner.box()).to_be_checked()
    expect(learner.tab.locator(".course-last-grade")).to_have_text(["", "Not yet"])
    for url in ("1-quiz/", "more/quiz/"):
        expect(learner.open(url).box()).to_be_visible()
        expect(learner.box()).not_to_be_checked()
    learner.open("review/").sees_in_review("Due today: 1")
    expect(learner.question("Cork")).to_be_visible()


def test_courses_on_one_host_do_not_mix_but_one_that_moved_can_be_brought_over(
    built_trees, tmp_path, host, learner
):
    for name in ("old", "new"):
        shutil.copytree(built_trees.site, tmp_path / "host" / name)
    learner.address = host(tmp_path / "host")
    learner.open("old/wood/1-roots/").box().check()
    expect(learner.open("new/wood/1-roots/").box()).to_be_visible()
    expect(learner.box()).not_to_be_checked()

    learner.open("new/review/").tab.get_by_role("button", name="Add it here").click()
    expect(learner.open("new/wood/1-roots/").box()).to_be_checked()


def test_a_course_with_an_id_moves_with_its_progress(course, host, learner):
    course.write({"docs/a.md": lesson("A")}).set(id="trees 101").build()
    learner.address = host(course.root)
    learner.open("site/a/").box().check()
    course.configure(site_name="Forests").build("--site-dir", "moved")
    expect(learner.open("moved/a/").box()).to_be_checked()

    # With no questions there is no review page, so each lesson offers the export.
    learner.tab.get_by_text("Your progress", exact=True).click()
    assert learner.export()["course"] == "trees 101"
