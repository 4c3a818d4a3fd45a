"""What the book has, read from its HTML."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from courses import lesson, page
from mkcourse.hook.loading import load_site
from mkcourse.linking.book_parts import parts_named
from mkcourse.views.book.document import write_book

CLIPPED = (
    '<style>#c > p { color: red }</style><svg><clipPath id="c"></clipPath>'
    '<path clip-path="url(#c)"/><use href="#c"/></svg>'
)


def book(course, *modules):
    site = load_site(course.root / "mkdocs.yml", "learner", execute=False)
    return LexborHTMLParser(write_book(site, parts_named(site, modules), "a4"))


def contents(course, *modules):
    sections = book(course, *modules).css("main > section")
    return [f"{each.attrs['class'][5:]} {each.attrs['data-right']}" for each in sections]


def test_a_course_of_modules_gives_what_they_hold_and_what_asks_to_be_in(course):
    course.write(
        {
            "docs/0-preface.md": page(title="Preface", book=True),
            "docs/1-a/index.md": page(kind="module", title="A"),
            "docs/1-a/1-one.md": lesson("One"),
            "docs/1-a/2-drill.md": "# Drill",
            "docs/1-a/3-online.md": lesson("Online", book=False),
            "docs/1-a/4-slides.md": page("# Slides", kind="deck"),
            "docs/2-b/index.md": page(kind="module", title="B", release="2999-01-01"),
            "docs/2-b/1-two.md": lesson("Two"),
            "docs/about.md": page(title="About", book="A textbook's title"),
            "docs/homework.md": page(kind="assignment", title="Homework"),
        }
    )
    module = ["part Module 1. A", "chapter Lesson 1. One", "chapter Drill"]
    assert contents(course) == ["chapter Preface", *module, "chapter Assignment 1. Homework"]
    assert contents(course, "1") == contents(course, "A") == contents(course, "1-a/") == module
    result = course.run("mkcourse", "export", "book", "b")
    assert result.exit_code == 2 and "There is no published module `b`" in result.output


def test_lessons_without_modules_are_chapters(course):
    course.write({"docs/a.md": lesson("A"), "docs/b.md": lesson("B"), "docs/faq.md": "# FAQ"})
    assert contents(course) == ["chapter Lesson 1. A", "chapter Lesson 2. B"]


def test_a_plain_site_gives_its_menu_with_sections_as_parts(course):
    files = {"s/index": "# Start", "s/a": "# A", "b": "# B", "unlisted": "# U"}
    course.write({f"docs/{name}.md": text for name, text in files.items()})
    course.configure(nav=["index.md", {"Soil": ["s/index.md", "s/a.md"]}, {"More": ["b.md"]}])
    assert contents(course) == ["chapter Home", "part Soil", "chapter A", "part More", "chapter B"]
    assert contents(course, "more") == ["part More", "chapter B"]


def test_ids_are_unique_and_each_link_has_its_target(course):
    body = f"## Über\n\n[Up](#über)[^1] [home](index.md) [file](a.txt)\n\n{CLIPPED}\n\n[^1]: Note."
    course.write(
        {"docs/a.md": lesson("A", body), "docs/b.md": lesson("B", body), "docs/a.txt": "."}
    )
    course.configure(markdown_extensions=[{"toc": {"permalink": True}}])
    html = book(course)
    ids = [element.id for element in html.css("[id]")]
    assert len(ids) == len(set(ids))
    for chapter in html.css(".book-chapter"):
        own = {f"#{element.id}" for element in chapter.css("[id]")}
        assert {link.attrs["href"] for link in chapter.css("[href]")} <= own
        assert chapter.css_first("path").attrs["clip-path"][4:-1] in own
        assert chapter.css_first("style").text().split(" > ")[0] in own
        assert [link.text() for link in chapter.css("a:not([href])")] == ["home", "file"]


@pytest.mark.parametrize("is_alternate", [True, False])
def test_each_tab_follows_its_label(course, is_alternate):
    course.configure(markdown_extensions=[{"pymdownx.tabbed": {"alternate_style": is_alternate}}])
    inner = '    === "C"\n\n        c\n\n    === "D"\n\n        d\n'
    course.write({"docs/a.md": lesson("T", f'=== "A"\n\n    a\n\n=== "B"\n\n{inner}')})
    text = book(course).css_first(".book-chapter").text(separator=" ").split()
    assert text[-7:] == list("AaBCcDd")


def test_a_heading_goes_with_the_list_of_references_under_it(course):
    body = "[@oak]\n\n## Sources\n\n<!-- bibliography -->\n\n## Next\n\n" + (
        '<iframe src="https://example.org/film" title="A film"></iframe>'
    )
    bib = "@misc{oak, author={Oak, Ann}, title={First}, year=2020}"
    chapter = book(course.write({"docs/a.md": lesson("A", body), "refs.bib": bib})).css_first(
        "section"
    )
    assert [heading.text() for heading in chapter.css("h2")] == ["Next"]
    assert "Online: A film https://example.org/film" in chapter.text()


def test_published_solutions_go_to_the_back_under_the_name_of_what_they_solve(course):
    body = (
        '## Drill\n\n??? success "Solution"\n\n    One.\n\n'
        '!!! exercise\n\n    Count.\n\n    ??? solution\n\n        Two.\n\n??? question "Why?"'
    )
    html = book(course.write({"docs/a.md": lesson("A", body)}).set(publish_solutions=True))
    chapter, back = (" ".join(each.text().split()) for each in html.css("section"))
    assert chapter.endswith("Solution: p. Exercise 1. Count. Solution: p. 1 Why?")
    assert back.endswith("p. Drill: Solution One. p. Exercise 1: Solution Two.")


def test_only_errors_that_could_reach_the_book_stop_it(course):
    files = {"a": lesson("A", "[[nowhere]]"), "b": "---\nkind: [lesson\n---\n", "faq": "[[lost]]"}
    course.write({f"docs/{name}.md": text for name, text in files.items()})
    result = course.run("mkcourse", "export", "book")
    assert result.exit_code == 1
    assert [name for name in files if f"docs/{name}.md" in result.output] == ["a", "b"]


def test_a_module_may_hold_its_section_of_the_menu_and_not_a_folder(course):
    module, drill = page(kind="module", title="M"), "# Drill"
    course.write({"docs/m.md": module, "docs/a.md": lesson("A"), "docs/drill.md": drill})
    course.write({"docs/works.md": page("<!-- full_bibliography -->")})
    course.configure(nav=["index.md", {"M": ["m.md", "a.md", "drill.md", "works.md"]}])
    assert contents(course) == ["part Module 1. M", "chapter Lesson 1. A", "chapter Drill"]


def test_a_course_with_nothing_released_has_a_book_to_link_to_but_none_to_export(course, chromium):
    course.write({"docs/a.md": lesson("A", release="2999-01-01")}).set(pdf_downloads=True).build()
    assert (course.site / "course-book.pdf").exists() and not course.html().css("a[download]")
    assert "no published page" in course.run("mkcourse", "export", "book").output
