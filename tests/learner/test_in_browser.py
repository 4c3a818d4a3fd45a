"""Questions, review cards, previews, printing and the map, as they look and respond."""

import re

import pytest
from playwright.sync_api import expect

from courses import REPOSITORY


def test_questions_work_by_keyboard_without_javascript(address, another):
    learner = another(address, java_script_enabled=False).open("wood/2-trunks/")
    keys, area = learner.tab.keyboard, learner.question("doubles")
    expect(area.get_by_role("radio")).to_have_count(2)
    expect(area.get_by_text("four times")).to_be_hidden()
    area.get_by_role("radio").first.focus()
    for key in ("Space", "Tab", "Enter"):
        keys.press(key)
    for text in ("four times", "not quite it", "with the square"):
        expect(area.get_by_text(text)).to_be_visible()
    expect(area.get_by_text("correctly")).to_be_hidden()

    conifers = learner.question("conifers")
    conifers.locator("summary").click()
    result = conifers.locator(":is(.course-passed, .course-missed):visible")
    expect(result).to_have_count(0)
    for tree, verdict in [("Pine", "not quite"), ("Fir", "correctly"), ("Oak", "not quite")]:
        conifers.locator("summary").click()
        conifers.get_by_role("checkbox", name=tree).check()
        conifers.locator("summary").click()
        expect(result).to_contain_text([verdict])
        expect(result).to_have_count(1)
    expect(learner.tab.locator("article button:visible, .course-finish:visible")).to_have_count(0)


@pytest.mark.firefox
def test_a_review_card_has_its_math_picture_choices_and_links(learner):
    tab, requests = learner.tab, []
    tab.on("request", lambda request: requests.append(request.url))
    learner.open("wood/2-trunks/").answer("doubles", "Not yet")
    assert not [url for url in requests if "fsrs" in url]

    card = learner.open("review/").question("doubles")
    expect(card.locator(".katex").first).to_have_css("font-family", re.compile("KaTeX"))
    expect(card.locator("img")).to_have_js_property("naturalWidth", 40)
    expect(card.get_by_text("four times")).to_be_hidden()
    card.get_by_role("link", name="Oak").hover()
    expect(tab.get_by_role("tooltip")).to_contain_text("The Book of Trunks")
    tab.keyboard.press("Escape")

    learner.answer("doubles", "Not yet")
    expect(card.get_by_text("with the square")).to_be_hidden()  # it is asked again
    card.locator("summary").click()
    card.get_by_role("link", name="Lesson 1").click()
    expect(tab).to_have_url(f"{learner.address}wood/1-roots/")


def test_a_question_that_cannot_be_loaded_can_be_skipped(learner):
    learner.open("wood/1-roots/").answer("rings", "Not yet")
    learner.on_day(1).open("wood/2-trunks/").answer("conifers", "Not yet")
    learner.tab.route("**/1-roots/", lambda route: route.abort())
    learner.open("review/").sees_in_review("could not be loaded")
    learner.tab.get_by_role("button", name="Skip").click()
    expect(learner.question("conifers")).to_be_visible()


@pytest.mark.firefox
def test_previews_open_on_hover_and_focus_and_close_on_escape(learner):
    tab = learner.open("wood/1-roots/").tab
    card = tab.get_by_role("tooltip")
    tab.get_by_role("link", name="xylem").hover()
    expect(card).to_contain_text("Carries")
    expect(card.locator(".katex")).to_be_visible()
    tab.keyboard.press("Escape")
    expect(card).to_be_hidden()

    tab.get_by_role("link", name="xylem").focus()
    tab.keyboard.press("Tab")
    expect(card).to_contain_text("The Book of Trunks")
    expect(tab.locator(":focus")).to_have_accessible_description(re.compile("Book of Trunks"))

    learner.open("wood/2-trunks/").tab.locator("p", has_text="After").get_by_role("link").hover()
    expect(card).to_contain_text("How trees drink.")
    tab.mouse.move(0, 0)
    expect(card).to_be_hidden()


def test_on_a_phone_one_tap_previews_a_term_and_a_second_follows_it(address, another):
    phone = another(address, has_touch=True, viewport={"width": 360, "height": 640})
    tab = phone.open("wood/1-roots/").tab
    tab.get_by_role("link", name="xylem").tap()
    box = tab.get_by_role("tooltip").bounding_box()
    assert 0 <= box["x"] <= box["x"] + box["width"] <= 360
    tab.get_by_role("link", name="xylem").tap()
    expect(tab).to_have_url(f"{address}glossary/#xylem")


def test_a_page_prints_as_a_worksheet_or_with_answers(learner):
    tab = learner.open("wood/2-trunks/").tab
    tab.evaluate("window.print = () => dispatchEvent(new Event('beforeprint')); 0")
    for button, has_answers in [("with answers", True), ("as a worksheet", False)]:
        tab.get_by_role("button", name=button).click()
        tab.emulate_media(media="print")
        expect(tab.get_by_text("Pine")).to_be_visible()
        for answer in ("four times", "with the square"):
            expect(tab.get_by_text(answer)).to_be_visible(visible=has_answers)
        expect(tab.locator("article :is(button, summary):visible")).to_have_count(0)
        tab.evaluate("dispatchEvent(new Event('afterprint'))")
        tab.emulate_media(media="screen")


def test_the_map_joins_its_rows_and_traces_a_chain(learner):
    tab = learner.open("map/").tab
    rows = tab.locator("course-map li")
    top, bottom = (rows.nth(n).bounding_box()["y"] for n in (1, 2))
    assert abs(tab.locator("course-map i").first.bounding_box()["height"] - (bottom - top)) < 1
    tab.locator("course-map").get_by_role("link", name="Leaves").focus()
    expect(tab.locator("li[data-traced] > a")).to_contain_text(["Roots", "Trunks", "Leaves"])
    expect(tab.locator("i[data-traced]")).to_have_count(2)


def test_what_scripts_add_is_accessible_and_fits_a_phone(address, another):
    learner = another(address, viewport={"width": 360, "height": 640}, color_scheme="dark")

    def faults():
        learner.tab.add_script_tag(path=REPOSITORY / "node_modules/axe-core/axe.min.js")
        assert learner.tab.evaluate("document.documentElement.scrollWidth") <= 360
        found = learner.tab.evaluate("axe.run('article', {resultTypes: ['violations']})")
        return [(v["id"], v["nodes"][0]["html"]) for v in found["violations"]]

    learner.open("wood/2-trunks/").answer("doubles", "Not yet")
    assert faults() == []
    expect(learner.open("review/").question("doubles")).to_be_visible()
    assert faults() == []
