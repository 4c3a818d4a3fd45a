"""Grading and reviewing, with the slips that real hands and clocks make."""

import json

import pytest
from playwright.sync_api import expect


def grades(learner):
    answers = (json.loads(text) for key, text in learner.storage().items() if " answer/" in key)
    return sorted([got for _, got in history] for history in answers)


def miss_two(learner):
    learner.open("wood/2-trunks/").answer("doubles", "Not yet")
    learner.on_day(1).answer("conifers", "Not yet")
    learner.open("review/").sees_in_review("Due today: 2")


def press(learner, name):
    return learner.tab.get_by_role("button", name=name, exact=True)


def test_a_double_click_or_a_correction_is_one_review_and_a_later_grade_is_another(learner):
    learner.open("wood/1-roots/").question("rings").locator("summary").click()
    press(learner, "Got it").dblclick()
    press(learner, "Not yet").click()
    expect(learner.question("rings").locator("summary")).to_contain_text("Not yet")
    press(learner.on_day(1), "Got it").click()
    assert grades(learner) == [[False, True]]


def test_a_double_click_on_skip_skips_one_question_which_stays_due(learner):
    miss_two(learner)
    mouse = learner.tab.mouse
    press(learner, "Skip").hover()
    for count in (1, 2):
        mouse.down(click_count=count)
        mouse.up(click_count=count)
        learner.tab.wait_for_timeout(300)  # long enough for the next question to load
    learner.sees_in_review("Due today: 1")
    expect(learner.question("conifers")).to_be_visible()

    press(learner, "Skip").evaluate("skip => { skip.click(); skip.click() }")  # before any can load
    learner.sees_in_review("Skipped, and still due: 2")
    press(learner, "Show them again").click()
    learner.sees_in_review("Due today: 2")


@pytest.mark.parametrize("error", [40, -20_000], ids=["ahead", "behind"])
def test_a_grade_made_with_a_wrong_clock_keeps_the_question_in_review(learner, error):
    learner.on_day(error).open("wood/1-roots/").answer("rings", "Got it")
    learner.on_day(0).open("review/").sees_in_review("Due today: 1")
    learner.answer("rings", "Got it")
    learner.sees_in_review("March 6, 2030")  # as after a first grade
    learner.on_day(2).open("review/").answer("rings", "Not yet")
    expect(learner.open("wood/1-roots/").question("rings")).to_contain_text("answer Not yet")
    assert len(grades(learner)[0]) == 3


def test_work_done_with_a_wrong_clock_does_not_hold_continue(learner):
    learner.on_day(9000).open("wood/1-roots/").box("Dig a hole").check()
    learner.on_day(0).open("wood/2-trunks/").answer("conifers", "Got it")
    expect(learner.open().tab.locator(".course-continue-next")).to_contain_text("Trunks")
    learner.on_day(1).open("wood/1-roots/").box("Dig a hole").uncheck()
    expect(learner.open().tab.locator(".course-continue-next")).to_contain_text("Roots")
    expect(learner.open("wood/1-roots/").box("Dig a hole")).not_to_be_checked()


def test_a_tab_left_open_shows_what_has_become_due(learner):
    learner.tab.add_init_script("{ const every = setInterval; setInterval = (f) => every(f, 50) }")
    learner.open("wood/1-roots/").answer("rings", "Got it")
    learner.open("review/").sees_in_review("Nothing more for now")
    learner.on_day(5).sees_in_review("Due today: 1")

    press(learner, "Skip").click()
    expect(learner.question("rings")).to_be_hidden()
    learner.on_day(6).sees_in_review("Due today: 1")
