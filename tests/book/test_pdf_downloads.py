"""The PDFs that a build publishes."""

import sys

import pytest
from pypdf import PdfReader

from courses import lesson, page
from mkcourse.export.chromium import Viewer

PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><text y="20">{}</text></svg>'
)
SECRET = "The taproot holds the quagmire together."


@pytest.fixture
def course(course, chromium):
    course.write(
        {
            "docs/m/index.md": page(kind="module", title="M"),
            "docs/m/a.md": lesson("A", f"![P](p.svg)\n\n??? solution\n\n    {SECRET}"),
            "docs/m/p.svg": PICTURE.format("Acorn"),
            "docs/m/talk.md": page("# Talk", kind="deck"),
            "docs/m/next.md": page("# Next", kind="deck", release="2999-01-01"),
            "docs/own.css": "",
        }
    )
    return course.configure(extra_css=["own.css"]).set(pdf_downloads=True)


def text_of(file):
    return " ".join(sheet.extract_text() for sheet in PdfReader(file).pages)


def test_they_are_linked_and_printed_again_only_when_they_change(course, monkeypatch):
    opened, open_it = [], Viewer.open

    def counting(viewer, url, *rest, **options):
        opened.append("deck" if url else "book")
        return open_it(viewer, url, *rest, **options)

    def printed_after(files):
        opened.clear()
        course.write(files).build()
        return sorted(opened)

    monkeypatch.setattr(Viewer, "open", counting)
    assert printed_after({}) == ["book", "deck"]
    pdfs = [name for name in course.published() if name.endswith(".pdf")]
    assert pdfs == ["course-book.pdf", "course-slides/talk.pdf"]
    links = [course.html(url).css_first("a[download]").attrs["href"] for url in ("", "m", "m/talk")]
    assert links == ["course-book.pdf", "../course-book.pdf", "../../course-slides/talk.pdf"]

    assert printed_after({"docs/index.md": "# Home\n\n[Get it](course-book.pdf)"}) == []
    assert printed_after({"docs/m/p.svg": PICTURE.format("Conker")}) == ["book"]
    assert "Conker" in text_of(course.site / "course-book.pdf")
    assert printed_after({"docs/own.css": "h1 { color: red }"}) == ["book", "deck"]


def test_the_audit_reads_the_book(course):
    title = "{{ project.root.joinpath('docs/m/a.md').read_text() }}"
    course.write({"overrides/mkcourse/book/title.html": title})
    result = course.run("mkcourse", "export", "book")
    assert result.exit_code == 1 and "docs/m/a.md:10" in result.output and "leak" in result.output
    assert not (course.root / "pdf").exists()


def test_without_a_browser_the_build_stops_at_the_setting(course, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    result = course.run("mkdocs", "build")
    assert result.exit_code == 1 and not course.site.exists()
    assert "mkdocs.yml:9: `pdf_downloads` is on" in result.output
    assert course.problems() == []
    course.set(pdf_downloads=False).build()
    assert not course.html().css("a[download]")


def test_a_missing_picture_of_another_host_is_a_warning_and_is_not_cached(
    course, host, monkeypatch
):
    url = f"{host(course.root)}gone.svg"
    (course.root / "docs/m/talk.md").unlink()
    course.write({"docs/m/a.md": lesson("A", f"![A nut]({url})")})
    assert f"The book lacks the picture {url}" in course.run("mkdocs", "build").output
    assert "[A nut]" in text_of(course.site / "course-book.pdf")
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    assert "needs Playwright" in course.run("mkdocs", "build").output
