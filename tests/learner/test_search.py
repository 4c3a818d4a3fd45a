"""Search, as learners type and tap."""

import pytest
from playwright.sync_api import expect

from courses import Course, lesson

FILLER = "Sap rises.\n\n" * 40
DERIVATION = r"""Rings count years.

$$
\begin{aligned}
a &= b + c && \text{by girth} \\
&= d && e \le f
\end{aligned}
$$

So $$g$$ $$h$$ follows.
"""
# What one lesson says, and what a learner may type for it.
SPELLINGS = {
    "regularisation": ["regularization", "Regulariz", '"regularization"', "+regularization"],
    "over-optimisation": ["overoptimization", "over-optimization", "overoptimisation"],
    "underfitting": ["under-fitting"],
    "Bradley–Terry": ["bradley-terry", "terry"],
    "analyzed": ["analysed"],
    "neighborhoods": ["neighbourhood"],
    "centred": ["centered"],
    "fibers": ["fibre"],
    "modelling": ["modeling"],
    "labeled": ["labelled"],
    "haemoglobin": ["hemoglobin"],
    "estrogen": ["oestrogen"],
    "defence": ["defense"],
    "catalog": ["catalogue"],
    "grey": ["gray"],
}
FILES = {
    **{f"docs/words/{n}.md": lesson("Word", f"It is {w} here.") for n, w in enumerate(SPELLINGS)},
    "docs/a.md": lesson("Acorns", f"Its colour. Pruning.\n\n{FILLER}## Cambium\n\n{FILLER}"),
    "docs/b.md": lesson("Bark", f"Its color. An entrepreneur may enter.\n\n{DERIVATION}"),
    "docs/c.md": lesson("Cones", "An entrepreneur filed four forms."),
    "docs/manual/pruning.md": "# Pruning\n\nPruning and more pruning, with shears.\n",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("search")).write(FILES)
    return course.set(search_last=["/docs/manual/"]).build().site


@pytest.fixture
def address(site, host):
    return host(site)


def search(tab, query):
    """Types a query, and gives the pages found once they are shown."""
    tab.locator(".md-search-result__meta").evaluate("count => count.textContent = ''")
    tab.locator(".md-search__input").fill(query)
    tab.keyboard.press("End")  # Material waits for a key
    expect(tab.locator(".md-search-result__meta")).to_contain_text("matching")
    return tab.locator(".md-search-result__item")


@pytest.mark.firefox
def test_spelling_and_hyphens_do_not_matter(tab, address):
    tab.goto(address)
    for written, queries in SPELLINGS.items():
        for query in queries:
            found = search(tab, query).all_inner_texts()
            assert [written in text and "Missing" not in text for text in found] == [True], query


def test_both_spellings_are_found_in_a_course_that_mixes_them_but_no_other_word(tab, address):
    tab.goto(f"{address}?q=color")
    expect(tab.locator(".md-search-result mark")).to_have_count(2)
    assert sorted(search(tab, "colour").locator("mark").all_inner_texts()) == ["color.", "colour."]
    expect(tab.locator(".md-search-result__terms")).to_have_count(0)
    assert search(tab, "enter").locator("mark").all_inner_texts() == ["enter."]
    assert search(tab, "filled").count() == 0


def test_pages_that_are_listed_last_follow_the_lessons_and_are_still_found(tab, address):
    tab.goto(address)
    expect(search(tab, "pruning").locator("h1")).to_have_text(["Lesson 1. Acorns", "Pruning"])
    expect(search(tab, "shears").locator("h1")).to_have_text(["Pruning"])


def test_an_excerpt_keeps_formulas_and_their_reasons_apart(tab, address):
    tab.goto(address)
    assert "a =b+c (by girth)\n\n=d (e≤f)" in search(tab, "girth").inner_text()
    assert "So\n\ng\n\nh\n\nfollows" in search(tab, "follows").inner_text()


def test_on_a_phone_a_result_on_this_page_is_scrolled_to(tab, address):
    tab.set_viewport_size({"width": 360, "height": 640})
    tab.goto(f"{address}a/")
    tab.evaluate("scrollTo(0, 300)")
    tab.click(".md-header__button[for=__search]")
    tab.wait_for_selector("body[data-md-scrolllock]", state="attached")
    search(tab, "cambium").locator("a", has_text="Cambium").click()
    tab.wait_for_timeout(400)  # Material gives the page its place back after 100 ms
    expect(tab.locator("#cambium")).to_be_in_viewport()
    tab.go_back()
    tab.wait_for_function("scrollY === 300")
