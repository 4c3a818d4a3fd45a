"""`check --slides` and `export pdf`, which start a browser of their own."""

import io
import sys

import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import Text

from courses import page

TALL = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="2000"/>'
WORKS = "".join(
    f"@misc{{k{n}, author={{Oak, Ann}}, title={{{'A Long Title ' * n}}}, year={2000 + n}}}\n"
    for n in range(1, 25)
)


pytestmark = pytest.mark.usefixtures("chromium")


def test_overfull_slides_are_reported_at_their_lines(course):
    cited = "; ".join(f"@k{n}" for n in range(1, 25))
    slides = [
        f"## Fits\n\n[{cited}] $\\sqrt{{K}}$",
        "## Tall\n\n" + "- A point\n" * 20,
        "## Wide\n\n$$" + "x + " * 60 + "x$$",
        "## A picture shrinks\n\nText\n\n![Tall](tall.svg)",
        "<!-- rows: 20/80 -->\n## A row\n\n" + "- A point\n" * 5 + "\n===\n\nShort",
        "## Steps count\n\n" + "Text\n\n<!-- step -->\n\n" * 12,
    ]
    text = page("\n\n---\n\n".join(slides), kind="deck", title="D", status="draft")
    course.write({"docs/d.md": text, "docs/tall.svg": TALL, "refs.bib": WORKS})
    lines = [
        text.split("\n").index(f"## {t}") + 1 for t in ("Tall", "Wide", "A row", "Steps count")
    ]
    assert course.problems() == []
    assert course.problems("--slides") == [f"slide-overflow docs/d.md:{line}" for line in lines]
    assert not course.site.exists()


def test_the_pdf_has_a_page_of_text_for_each_slide(course):
    body = (
        "# One\n\n---\n\n## Two\n\n<!-- animate: bullets -->\n\n- [[index]]\n- Late [@k1]\n\n"
        "<!-- notes: SECRET -->"
    )
    course.write({"docs/d.md": page(body, kind="deck", title="D"), "refs.bib": WORKS})
    course.write({"docs/e.md": page("# Draft", kind="deck", status="draft")})
    course.configure(site_url="https://example.org/trees/")
    assert course.run("mkcourse", "export", "pdf").exit_code == 0
    (file,) = (course.root / "pdf").iterdir()
    pages = PdfReader(file).pages
    texts = [sheet.extract_text() for sheet in pages]
    assert [(sheet.mediabox.width, sheet.mediabox.height) for sheet in pages] == [(960, 540)] * 3
    assert "One" in texts[0] and "Late" in texts[1] and "References" in texts[2]
    assert b"(https://example.org/trees/)" in file.read_bytes()
    assert b"course.invalid" not in file.read_bytes()
    assert "SECRET" not in "".join(texts)
    course.run("mkcourse", "export", "pdf", "d", "--output", "again")
    assert (course.root / "again/d.pdf").read_bytes() == file.read_bytes()


def test_export_says_why_it_cannot(course, monkeypatch):
    def export(*ids):
        result = course.run("mkcourse", "export", "pdf", *ids)
        return result.exit_code, result.output

    course.write({"docs/talk.md": page("# Fine", kind="deck")})
    course.write({"docs/bad.md": page("[[nowhere]]", kind="deck", title="Bad")})
    assert export("tlak") == (2, "Error: There is no published deck `tlak`. Did you mean `talk`?\n")
    code, output = export("bad")
    assert code == 1 and "docs/bad.md:6" in output
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    assert export("talk") == (2, "Error: This needs Playwright. Run `pip install playwright`.\n")


def test_each_deck_has_a_file_name_of_its_own_and_can_be_asked_for_by_it(course):
    def export(*ids):
        result = course.run("mkcourse", "export", "pdf", *ids)
        return [line.replace("\\", "/") for line in result.output.splitlines()]

    ids = {"intro": "intro", "a/intro": "intro", "b": "A-intro", "c": "why: x?"}
    ids |= {"d/end": "end", "e/end": "end"}
    course.write({f"docs/{n}.md": page(f"# In {n}", kind="deck", id=i) for n, i in ids.items()})
    names = ["a-intro", "A-intro-2", "why- x", "d-end", "e-end", "intro"]
    assert export() == [f"pdf/{name}.pdf" for name in names]
    assert "In intro" in PdfReader(course.root / "pdf/intro.pdf").pages[0].extract_text()
    assert export("intro", "d-end") == ["pdf/intro.pdf", "pdf/d-end.pdf"]
    assert export("end") == [
        "Error: `end` is the id of several decks. Use one of: `d-end`, `e-end`."
    ]


def test_export_overwrites_only_what_it_made(course):
    def export():
        return course.run("mkcourse", "export", "pdf")

    file = course.root / "pdf/b.pdf"
    course.write({f"docs/{name}.md": page("# Birch", kind="deck") for name in "ab"})
    course.write({"pdf/b.pdf": "%PDF Mine"})
    result = export()
    assert (result.exit_code, "b.pdf" in result.output) == (2, True)
    assert (list(file.parent.iterdir()), file.read_text()) == ([file], "%PDF Mine")

    file.unlink()
    export()
    course.write({"docs/b.md": page("# Cedar", kind="deck")})
    assert export().exit_code == 0
    assert "Cedar" in PdfReader(file).pages[0].extract_text()

    exported = file.read_bytes()
    for is_appended in (True, False):
        editor = PdfWriter(clone_from=io.BytesIO(exported))
        if is_appended:
            editor = PdfWriter(io.BytesIO(exported), incremental=True)
        editor.add_annotation(0, Text(rect=(0, 0, 9, 9), text="Say more"))
        editor.write(file)
        assert export().exit_code == 2
        assert PdfReader(file).pages[0].annotations
