"""A deck in use: links and Back, a clicker, two windows, and the handout."""

import io

import pytest
from PIL import Image

from courses import Course, lesson, notebook, page

SLIDER = """#| label: line
#| slider: [1, 2, 3, 4, 5]
#| slider-label: Slope
import matplotlib.pyplot as plt
def draw(slope):
    plt.plot([0, 1], [0, slope])
draw(3)
"""
FILLER = "".join(f"\n---\n\n## Filler {n}\n\n{'Words to read. ' * 25}\n" for n in range(8))
BODY = f"""
<!-- layout: title-sidebar -->
# Start

---

## Chart

![[n.ipynb#line]]

---

## Folded

??? note "More"

    Inside.
{FILLER}
---

## Cited

First.

<!-- step -->

As [@knuth] says.

<!-- step -->

Last.
{FILLER.replace("Filler", "Later")}"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("room") / "course")
    course.write({
        "refs.bib": "@book{knuth, author={Knuth, D.}, title={Trees at Length}, year=1968, "
        "publisher={P}}",
        "notebooks/n.ipynb": notebook(("markdown", "# N"), SLIDER),
        "docs/d.md": page(BODY, kind="deck", title="D", covers=["a"]),
        "docs/e.md": page("# E", kind="deck", title="Unseen", covers=["a"], status="draft"),
        "docs/a.md": lesson("A", "Text."),
    })  # fmt: skip
    return course.build()


@pytest.fixture
def visit(built, host, tab):
    address = host(built.site)

    def visit(rest=""):
        tab.goto(f"{address}d/{rest}")
        return ready(tab)

    return visit


def ready(tab):
    tab.wait_for_selector("course-deck[ready]")
    return tab


def reloaded(tab):
    tab.reload()
    return ready(tab)


def presenter(tab):
    with tab.expect_popup() as opened:
        tab.keyboard.press("s")
    return ready(opened.value)


def shows_slope(tab, value):
    tab.wait_for_selector(f".slides course-slider[ready] [aria-valuetext='{value}']")


def test_back_from_a_citation_returns_to_its_slide_and_step(visit):
    tab = visit("#cited")
    tab.keyboard.press("Space")
    tab.click(".course-citation a")
    tab.wait_for_selector(".present.slide--references")
    tab.go_back()
    tab.wait_for_selector(".present #cited")
    assert tab.locator(".present .fragment.visible").count() == 1
    tab.go_forward()
    tab.wait_for_selector(".present.slide--references")


def test_a_citation_shows_its_entry_in_place(visit):
    tab = visit("?step=0#cited")
    tab.hover(".course-citation a")
    assert "Trees at Length" in tab.wait_for_selector("[role=tooltip]").inner_text()


@pytest.mark.parametrize("link", [".course-citation a", ".deck-back"])
def test_back_in_the_handout_returns_to_where_the_reader_was(visit, tab, link):
    tab.set_viewport_size({"width": 360, "height": 700})
    visit("#folded")
    tab.mouse.wheel(0, tab.locator("#cited").bounding_box()["y"] - 100)
    tab.wait_for_function("document.getElementById('cited').getBoundingClientRect().y < 102")
    left = tab.evaluate("scrollY")
    tab.click(link)
    tab.wait_for_url(lambda url: "#folded" not in url)
    tab.go_back()
    ready(tab).wait_for_timeout(200)
    assert tab.evaluate("scrollY") == pytest.approx(left, abs=5)


@pytest.mark.parametrize("key", ["Space", "PageDown"])
def test_a_clicker_turns_the_slide_from_a_focused_slider(visit, key):
    tab = visit("#chart")
    tab.wait_for_selector("course-slider[ready]")
    tab.focus("[type=range]")
    tab.keyboard.press("Home")
    tab.keyboard.press("ArrowRight")
    tab.keyboard.press(key)
    tab.wait_for_selector(".present #folded")
    assert tab.get_attribute("[type=range]", "aria-valuetext") == "2"


@pytest.mark.parametrize(
    ("slide", "control", "key", "following"),
    [("chart", "label > span", "ArrowRight", "folded"), ("folded", "summary", "Space", "filler-0")],
)
def test_every_key_turns_the_slide_after_a_click(visit, slide, control, key, following):
    tab = visit(f"#{slide}")
    tab.locator(".slides > .present").locator(control).first.click()
    tab.wait_for_timeout(50)
    tab.keyboard.press(key)
    assert tab.wait_for_selector(f".present #{following}")


def test_a_black_screen_is_shared_kept_and_ended_by_the_clicker(visit):
    tab = visit("#folded")
    desk = presenter(tab)
    desk.keyboard.press("b")
    tab.wait_for_selector(".reveal.paused")
    reloaded(tab).wait_for_selector(".reveal.paused")
    desk.keyboard.press("PageDown")
    assert tab.wait_for_selector(".reveal:not(.paused) .present #folded")


def test_both_windows_show_the_same_chart_and_folds(visit):
    tab = visit("#chart")
    tab.wait_for_selector("course-slider[ready]")
    tab.fill("[type=range]", "4")
    tab.locator("[type=range]").blur()
    desk = presenter(tab)
    shows_slope(desk, 5)
    desk.fill(".slides [type=range]", "3")
    shows_slope(tab, 4)
    shows_slope(reloaded(desk), 4)
    shows_slope(reloaded(tab), 4)
    desk.keyboard.press("PageDown")
    desk.click(".slides summary")
    assert tab.wait_for_selector(".present details[open]")


def test_the_overview_leads_the_room_to_the_first_slide_too(visit):
    tab = visit("#folded")
    desk = presenter(tab)
    desk.keyboard.press("o")
    desk.locator(".slides > .slide").first.click()
    assert tab.wait_for_selector(".present #start")


def test_the_timer_outlasts_its_window(visit, tab):
    tab.context.clock.set_fixed_time("2027-02-01T10:00:00")
    desk = presenter(visit())
    tab.context.clock.set_fixed_time("2027-02-01T10:12:05")
    reloaded(desk).wait_for_selector(".deck-timer:text('12:05')")
    desk.close()
    tab.wait_for_timeout(500)  # until the closed window has given up its name
    desk = presenter(tab)
    desk.click(".deck-timer:text('12:05')")
    assert desk.inner_text(".deck-timer") == "0:00"


def test_the_presenter_sees_what_is_to_come_and_why_there_are_no_notes(visit):
    desk = visit("?presenter#cited")
    assert desk.inner_text(".deck-place") == "Slide 12 of 21 · Steps to come: 2"
    assert desk.locator(".present").get_by_text("Last.").is_visible()
    desk.keyboard.press("Space")
    assert desk.inner_text(".deck-place").endswith(": 1")
    assert "not published" in desk.inner_text(".deck-desk")


def test_nothing_is_drawn_outside_the_slide_on_a_squarer_screen(visit, tab):
    tab.set_viewport_size({"width": 1024, "height": 768})
    picture = Image.open(io.BytesIO(visit().screenshot()))
    assert len(picture.crop((0, 50, 1024, 110)).getcolors()) == 1


def test_the_handout_numbers_its_slides(visit):
    slide = visit("?view=handout").locator(".slide:has(#cited)")
    assert slide.evaluate("slide => getComputedStyle(slide, '::before').content") == '"12"'


def test_a_lessons_header_links_to_the_published_decks_that_cover_it(built):
    links = built.article("a").css(".course-facts a")
    assert [(a.text(), a.attributes["href"]) for a in links] == [("Lecture 1. D", "../d/")]
