import pytest

from courses import Course, page

BODY = r"""
# Start

---

## Proof

<!-- animate: derivation -->
<!-- notes: Go slowly. -->

$$
\begin{aligned}
a &= \frac{b}{c} \\
&= \begin{pmatrix} 1 \\ 2 \end{pmatrix} && \text{why} \\
&= d \\
&= \boxed{e} && \text{done}
\end{aligned}
$$

---

## Points

<!-- animate: bullets -->

Intro

<!-- step -->

- One
- Two

Outro

---

## 2027

The end.
"""
# The text in view on the current slide, with the place of each piece.
IN_VIEW = """() => [...document.querySelectorAll(".present .col *:not(.katex-mathml *)")]
  .filter((e) => !e.children.length && e.textContent.match(/\\w/))
  .filter((e) => e.checkVisibility({visibilityProperty: true}))
  .map((e) => [e.textContent, e.getBoundingClientRect().x, e.getBoundingClientRect().y].join())"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("deck") / "course").configure(extra_css=["own.css"])
    course.write({"docs/own.css": ".slide { color: rgb(1, 2, 3) }"})
    course.write({"docs/d.md": page(BODY, kind="deck", title="D")})
    course.build(env={"MKCOURSE_AUDIENCE": "instructor"})
    return course.root / "site-instructor"


@pytest.fixture
def visit(site, host, tab):
    address = host(site)

    def visit(rest="", tab=tab):
        tab.goto(f"{address}d/{rest}")
        tab.wait_for_selector("course-deck[ready]")

    visit.address = address
    return visit


def title(tab):
    return tab.locator(".slides > .present :is(h1, h2)").inner_text()


def steps(tab, count):
    """What each press of a key adds. Nothing that was in view may move or go."""
    added, before = [], set(tab.evaluate(IN_VIEW))
    for _ in range(count):
        tab.keyboard.press("ArrowRight")
        tab.wait_for_function("!document.getAnimations().length")
        now = set(tab.evaluate(IN_VIEW))
        assert before <= now
        added.append({piece.split(",")[0] for piece in now - before})
        before = now
    return added


@pytest.mark.firefox
def test_each_step_adds_one_line_and_moves_nothing(visit, tab):
    visit("#proof")
    assert {piece[0] for piece in tab.evaluate(IN_VIEW)} == {"a", "b", "c"}
    assert steps(tab, 3) == [{"1", "2", "why"}, {"d"}, {"e", "done"}]
    tab.keyboard.press("Space")
    assert title(tab) == "Points"
    assert steps(tab, 3) == [{"One"}, {"Two"}, {"Outro"}]


def test_an_anchor_opens_its_slide_and_a_reload_keeps_the_step(visit, tab):
    visit("#2027")
    assert title(tab) == "2027"
    tab.evaluate("location.hash = 'points'")
    tab.wait_for_selector(".present #points")
    steps(tab, 2)
    shown = tab.evaluate(IN_VIEW)
    tab.reload()
    tab.wait_for_selector("course-deck[ready]")
    tab.wait_for_function("!document.getAnimations().length")
    assert (tab.url[-7:], tab.evaluate(IN_VIEW)) == ("#points", shown)


def test_the_overview_and_the_handout_lead_back_to_a_slide(visit, tab):
    visit()
    tab.keyboard.press("o")
    tab.locator(".slide").nth(2).click()
    tab.wait_for_selector(".present #points")
    tab.keyboard.press("o")
    tab.keyboard.press("ArrowLeft")
    tab.keyboard.press("Enter")
    tab.wait_for_selector(".reveal.ready .present #proof")
    tab.click("[data-action=handout]")
    assert tab.get_by_text("Outro").is_visible()


@pytest.mark.firefox
def test_the_presenter_sees_notes_and_leads_the_audience(visit, tab):
    visit("#proof")
    assert not tab.get_by_text("Go slowly.").is_visible()
    with tab.expect_popup() as opened:
        tab.keyboard.press("s")
    desk = opened.value
    desk.wait_for_selector("course-deck[ready]")
    assert desk.inner_text(".deck-notes") == "Go slowly."
    assert desk.inner_text(".deck-upcoming h2") == "Points"
    desk.keyboard.press("End")
    tab.wait_for_selector(".present [id='2027']")
    tab.keyboard.press("Home")
    desk.wait_for_selector(".present #start")


def test_a_swipe_turns_the_slide(visit, browser):
    with browser.new_context(has_touch=True) as context:
        tablet = context.new_page()
        visit(tab=tablet)
        screen = context.new_cdp_session(tablet)
        for kind, xs in [("Start", [600]), ("Move", [500]), ("Move", [400]), ("End", [])]:
            touch = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": 300} for x in xs]}
            screen.send("Input.dispatchTouchEvent", touch)
        assert title(tablet) == "Proof"


@pytest.mark.parametrize(
    "reader", [{"viewport": {"width": 360, "height": 700}}, {"java_script_enabled": False}]
)
def test_a_phone_or_no_script_gets_a_handout(visit, browser, reader):
    with browser.new_context(**reader) as context:
        tab = context.new_page()
        tab.goto(f"{visit.address}d/", wait_until="networkidle")
        line = tab.get_by_text("Outro")
        assert line.is_visible()
        assert 22 < line.bounding_box()["height"] < 30
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_deck_shares_the_sites_styles_and_palette_and_asks_no_other_host(visit, tab):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    visit()
    assert (
        tab.evaluate("getComputedStyle(document.querySelector('.slide')).color") == "rgb(1, 2, 3)"
    )
    tab.click("[data-action=colours]")
    assert all(url.startswith(visit.address) for url in requests)
    tab.click(".deck-back")
    tab.wait_for_selector("body[data-md-color-scheme=slate] .md-header")
    visit()
    assert tab.get_attribute("body", "data-md-color-scheme") == "slate"
