"""Figures and formulas at 360 px."""

import pytest
from playwright.sync_api import expect

from courses import Course, lesson, page

PHONE = {"width": 360, "height": 640}
DERIVATION = r"""$$
\begin{align}
a &= \frac{b + c + d + e}{2} && \text{by the girth of the trunk, in spring} \\
&= f \\
&= \sum_{i=1}^n g_i && \text{since rings count years}
\end{align}
$$

"""
WIDE = "$$" + " + ".join(["x"] * 40) + "$$\n\n"
PAIRS = r"$$\begin{aligned} p &= 1 & q &= 2 \end{aligned}$$" + "\n\n"
FIGURES = """![Rings](rings.svg)

[![Linked](rings.svg)](b.md) ![Icon](rings.svg){width=20}

<svg viewBox="0 0 600 200" role="img" aria-label="Drawn"><text y="20">Bark</text></svg>

??? question "Which tree?"

    ![Asked](rings.svg)

"""
FILES = {
    "docs/rings.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="400"/>',
    "docs/a.md": lesson("Acorns", "Sap rises.\n\n" * 20 + FIGURES),
    "docs/b.md": lesson("Bark", DERIVATION + WIDE + PAIRS),
    "docs/talk.md": page(
        f"## Rings\n\n{DERIVATION}{WIDE}{PAIRS}![Rings](rings.svg)", kind="deck", title="Talk"
    ),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("phone")).write(FILES).build().site


@pytest.fixture
def address(site, host):
    return host(site)


def test_a_tap_enlarges_a_figure_and_back_closes_it(address, another):
    tab = another(address, has_touch=True, viewport=PHONE).open("b/").open("a/").tab
    for name in ("Drawn", "Rings"):
        figure = tab.locator("article").get_by_role("img", name=name)
        figure.tap()
        place = tab.evaluate("scrollY")
        assert tab.locator("dialog").get_by_role("img").bounding_box()["width"] > 600
        tab.go_back()
        expect(tab.locator("dialog")).to_be_hidden()
        assert (tab.url, tab.evaluate("scrollY")) == (f"{address}a/", place)

    figure.tap()
    tab.get_by_role("button", name="Close").tap()
    tab.wait_for_function("history.state === null")
    tab.go_back()  # closing left nothing in the history
    expect(tab).to_have_url(f"{address}b/")


def test_the_keyboard_enlarges_a_figure_but_not_a_link_or_an_icon(learner):
    tab = learner.open("a/").tab
    figure = tab.locator("article p").get_by_role("img", name="Rings")
    expect(tab.locator("article img[tabindex]")).to_have_count(1)
    figure.press("Enter")
    expect(tab.locator("dialog img")).to_be_visible()
    tab.keyboard.press("Escape")
    expect(tab.locator("dialog")).to_be_hidden()
    expect(figure).to_be_focused()
    tab.wait_for_function("history.state === null")

    learner.answer("Which tree?", "Not yet")
    tab.get_by_role("img", name="Linked").click()
    tab.wait_for_url(f"{learner.address}b/")
    learner.open("review/").question("Which tree?").locator("summary").click()
    tab.get_by_role("img", name="Asked").click()
    expect(tab.locator("dialog img")).to_be_visible()


def test_a_decks_figures_are_enlarged_in_its_handout_only(tab, address):
    tab.goto(f"{address}talk/?view=handout")
    figure = tab.locator(".slide img[data-zoom]")
    figure.click()
    expect(tab.locator("dialog img")).to_be_visible()
    tab.go_back()
    expect(tab.locator("course-zoom dialog")).to_be_hidden()
    expect(figure).to_be_in_viewport()
    tab.get_by_role("button", name="Slides").click()
    expect(figure).to_have_count(0)


def box(formula, text):
    found = formula.locator(".katex-html").get_by_text(text, exact=len(text) < 4).last
    found = found.bounding_box()
    return found["x"], found["y"] + found["height"] / 2


@pytest.mark.parametrize("url", ["b/", "talk/?view=handout"])
def test_reasons_go_under_their_lines_and_what_still_scrolls_says_so(tab, address, url):
    tab.set_viewport_size(PHONE)
    tab.goto(address + url)
    tab.evaluate("document.fonts.ready.then(() => {})")
    derivation, wide, pairs = tab.locator(".katex-display").all()
    assert derivation.evaluate("formula => formula.scrollWidth - formula.clientWidth") == 0
    heights = [box(derivation, text)[1] for text in ("a", "girth", "f", "g", "rings")]
    assert heights == sorted(set(heights))
    assert box(pairs, "p")[1] == box(pairs, "q")[1]
    numbers = derivation.locator(".katex-tag .text").all()
    assert abs(numbers[1].bounding_box()["y"] + 10 - heights[2]) < 10

    expect(wide).to_have_attribute("data-more", "right")
    expect(wide).not_to_have_css("background-image", "none")
    wide.evaluate("formula => formula.scrollTo(9999, 0)")
    expect(wide).to_have_attribute("data-more", "left")
    expect(derivation).to_have_css("background-image", "none")

    tab.set_viewport_size({"width": 1100, "height": 700})
    assert abs(box(derivation, "a")[1] - box(derivation, "girth")[1]) < 5
