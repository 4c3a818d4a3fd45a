"""The theme in a browser, under hosts and settings that are not the default."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from courses import lesson, page


def material(*features):
    return {"name": "material", "features": list(features)}


@pytest.mark.parametrize("root", ["/", "/~ann/trees/"])
def test_the_404_page_is_styled_without_a_site_url(course, tab, root):
    def answer(route):
        """As a static host does."""
        path = urlsplit(route.request.url).path
        file = course.site / (path.removeprefix(root) + "index.html" * path.endswith("/"))
        if path.startswith(root) and file.is_file():
            route.fulfill(path=file)
        else:
            route.fulfill(status=404, path=course.site / "404.html", content_type="text/html")

    course.write({"docs/a.md": lesson("Acorns")}).build()
    tab.route("**/*", answer)
    tab.goto(f"http://course.invalid{root}")
    font = tab.evaluate("getComputedStyle(document.querySelector('h1')).fontFamily")
    tab.goto(f"http://course.invalid{root}no/such/page/")
    expect(tab.locator("h1")).to_have_css("font-family", font, timeout=15_000)
    expect(tab.locator("html")).to_contain_class("js", timeout=15_000)
    tab.click("article a")
    tab.wait_for_url(f"http://course.invalid{root}")


def test_instant_navigation_leads_to_a_deck_and_back(course, host, tab):
    address = host(course.site)
    course.write({"docs/index.md": "[[a]]", "docs/a.md": lesson("Acorns", "[[d]]")})
    course.write({"docs/d.md": page("# Slide", kind="deck")})
    course.configure(site_url=address, theme=material("navigation.instant")).build()
    tab.goto(address, wait_until="networkidle")
    tab.evaluate("window.isSameDocument = true")
    tab.click("article p a[href$='a/']")
    expect(tab.locator("h1")).to_contain_text("Acorns", timeout=15_000)
    assert tab.evaluate("window.isSameDocument")
    tab.click("article p a[href$='d/']")
    tab.wait_for_selector("course-deck[ready]")
    assert tab.locator(".md-header").count() == 0
    tab.go_back()
    expect(tab.locator("h1")).to_contain_text("Acorns", timeout=15_000)


@pytest.mark.parametrize("more", [(), ("navigation.instant",)])
def test_search_suggests_and_highlights_with_the_browsers_own_classes(course, host, tab, more):
    address = host(course.site)
    theme = material("search.suggest", "search.highlight", *more)
    course.write({"docs/a.md": lesson("Cambium")})
    course.configure(site_url=address, theme=theme, plugins=[{"search": {"lang": ["en", "de"]}}])
    course.build()
    tab.goto(address)
    assert tab.evaluate("[Worker, XMLHttpRequest].map((each) => `${each}`.slice(0, 15))") == [
        "function Worker",
        "function XMLHtt",
    ]
    tab.keyboard.press("/")
    tab.keyboard.type("camb")
    expect(tab.locator(".md-search__suggest")).to_contain_text("cambium", timeout=15_000)
    tab.click(".md-search-result__link")
    expect(tab.locator("article.md-content__inner mark").first).to_be_visible(timeout=15_000)
