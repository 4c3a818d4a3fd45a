"""Redirects from old addresses, and modules whose lessons are not in their folders."""

from courses import lesson, page


def test_old_addresses_lead_to_published_pages_and_cover_none(course):
    course.write({"docs/a b.md": lesson("A"), "docs/d.md": lesson("D", status="draft")})
    moved = {"old/a.html": "a b.md", "/far/": "https://example.org/?a&b", "d.html": "d.md"}
    course.set(redirects=moved | {"index.html": "a b.md"}).build()
    assert '<a href="../a%20b/">Lesson 1. A</a>' in course.published()["old/a.html"].decode()
    assert course.html("far").css_first("a").attributes["href"] == "https://example.org/?a&b"
    assert "d.html" not in course.published()
    assert "Home" in course.text()


def test_a_redirect_needs_a_page_and_an_address_in_the_site(course):
    assert course.set(redirects={"a.html": "gone.md"}).problems() == ["broken-link mkdocs.yml:8"]
    assert course.set(redirects={"../a.html": "index.md"}).problems() == ["bad-value mkdocs.yml:7"]


def test_a_section_named_as_its_first_lesson_is_that_lessons_entry(course):
    course.write({"docs/a.md": lesson("Trees"), "docs/b.md": lesson("Oaks")})
    course.configure(nav=["index.md", {"Trees": ["a.md", "b.md"]}]).build()
    entry = course.html("b").css_first(".course-menu-here")
    assert [link.text() for link in entry.css("a")] == ["Lesson 1. Trees", "Lesson 2. Oaks"]


def test_a_module_has_the_lessons_of_the_section_that_it_opens(course):
    module = page("<!-- roadmap -->", kind="module", title="M")
    course.write({"docs/m/index.md": module, "docs/a.md": lesson("In"), "docs/b.md": lesson("Out")})
    course.configure(nav=["index.md", {"M": ["m/index.md", "a.md"]}, "b.md"]).build()
    assert "In" in course.text("m")
    assert "Out" not in course.text("m")
    course.write({"docs/m/index.md": page(kind="module", status="draft")}).build()
    assert "a/index.html" not in course.published()
