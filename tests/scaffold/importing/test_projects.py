"""Whole projects: imported, then built."""

import json

import pytest

from courses import notebook

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
GLUE = """# Growth

Later: {glue:text}`rate`.

```{code-cell}
:tags: [remove-cell]
from myst_nb import glue
rate = float(open("../data/rate.txt").read())
glue("rate", rate, display=False)
rate = 0
```

It is {glue:text}`rate:.2f`, as {cite:t}`oak` found in $\\R$.

```{exercise}
:label: double
Double it.
```

```{solution} double
Twice as much.
```

```{solution} double
:hidden:
The marker's secret.
```
"""
BOOK = {
    "book/_config.yml": """
title: Trees
only_build_toc_files: true
bibtex_bibfiles: [refs.bib]
sphinx: {config: {mathjax3_config: {tex: {macros: {R: '\\mathbb{R}'}}}}}
""",
    "book/_toc.yml": """
root: intro
parts:
- caption: First steps
  chapters:
  - file: growth
    sections: [{file: rings}]
  - file: script
""",
    "book/intro.md": "# Welcome\n\n```{tableofcontents}\n```\n\n```{figure} p.svg\nA dot\n```\n",
    "book/growth.md": GLUE,
    "book/rings.ipynb": notebook(
        ("markdown", "# Rings\n\nSee {ref}`double`.\n\n```{solution-start} double\n```"),
        "print('saved')",
        ("markdown", "So it is.\n\n```{solution-end}\n```\n\nAfterwards."),
        ("code", "print('a secret check')", "remove_cell"),
        ("markdown", "A secret remark", "remove-cell"),
    ).replace(
        '"outputs": []', '"outputs": [{"output_type": "stream", "name": "stdout", "text": "kept"}]'
    ),
    "book/script.py": "# # A script\n#\n# {doc}`growth`\n\nprint(6 * 7)\n",
    "book/exam.md": "# Exam\n\nAn unlisted secret.\n",
    "book/marks.csv": "a secret mark",
    "book/_static/handout.txt": "For all",
    "book/_build/old.html": "A stale secret",
    "book/p.svg": SVG,
    "book/refs.bib": "@book{oak, author={Oak, A.}, title={Wood}, year=2020}",
    "data/rate.txt": "1.5",
}
WEBSITE = {
    "_quarto.yml": """
project: {type: website, output-dir: docs}
website:
  title: Trees
  sidebar: {contents: [index.qmd, {section: Basics, contents: ["notes/*.qmd"]}]}
execute: {eval: false}
format: {html: {css: own.css}}
""",
    "own.css": ".marking { display: none }\n@media print { .wide { display: none } }",
    "index.qmd": "---\ntitle: Home\n---\n\n[Slides](/talk.html#/two-sides)\n",
    "notes/_metadata.yml": "echo: false",
    "notes/one.qmd": """---
title: One
aliases: [/first.html]
---

::: {.content-visible when-profile="solutions"}
The secret answer.
:::

::: marking
A secret scheme.
:::

::: wide
Shown [a secret]{.content-hidden}here.
:::

```{python}
secret = 1
```
""",
    "notes/two.qmd": "---\ntitle: Two\ndraft: true\n---\n\nA secret draft.\n",
    "_old/three.qmd": "A secret page.",
    "docs/index.html": "A stale secret",
    "talk.qmd": """---
title: A talk
format: revealjs
---

## Two sides

Above.

:::: columns
::: {.column width="40%"}
Left
:::
::: {.column width="60%"}
Right
:::
::::

::: notes
A secret --> note.

In two parts.
:::

## Unused {visibility="hidden"}

A secret slide.

## Last

```{python}
secret = 2
```

. . .

Then.
""",
}


def snapshot(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


@pytest.fixture(scope="module")
def book(new_import):
    return new_import().of(BOOK).build()


@pytest.fixture(scope="module")
def website(new_import):
    return new_import().of(WEBSITE).build()


def test_parts_are_modules_and_chapters_are_lessons(book):
    assert "Module 1" in book.text("first-steps")
    for title in ("Lesson 1. Growth", "Rings", "Lesson 2. A script"):
        assert title in book.text("first-steps")
    assert "Figure 1" in book.text()


def test_code_runs_where_it_did_and_glued_values_show(book):
    assert "Later: 1.5. It is 1.50, as Oak (2020) found" in book.text("growth")
    assert "42" in book.text("script")
    assert "kept" in book.text("rings")


def test_a_solution_that_spans_cells_ends_where_it_did(book):
    solutions = " ".join(each.text() for each in book.article("rings").css(".course-solution"))
    assert "saved" in solutions
    assert "So it is." in solutions
    assert "Afterwards" not in solutions
    assert "See Exercise 1 of Lesson 1." in book.text("rings")


def test_a_book_publishes_what_it_did_and_no_more(book):
    assert "Twice as much." in book.text("growth")
    assert "_static/handout.txt" in book.published()
    assert book.files_holding(" secret") == []
    assert "marker's secret" in book.read("book/growth.md")
    assert book.read("book/exam.md") == BOOK["book/exam.md"]


def test_a_website_hides_what_it_did(website):
    assert "Shown here." in website.text("notes/one")
    assert [name for name in website.files_holding("secret") if "assets/" not in name] == []
    assert "??? solution\n\n    The secret answer." in website.read("docs/notes/one.md")


def test_the_theme_is_not_among_the_unused_files(book):
    styles = [link.attributes["href"] for link in book.html().css("link[rel=stylesheet]")]
    assert any("stylesheets/main" in url for url in styles)
    assert all((book.site / url.partition("?")[0]).is_file() for url in styles)


def test_old_addresses_redirect(book, website):
    assert 'href="growth/"' in book.read("site/growth.html")
    assert 'href="./"' in book.read("site/intro.html")
    assert 'href="notes/one/"' in website.read("site/first.html")
    assert "notes/two.html" not in website.published()


def test_a_presentation_is_a_deck(website):
    deck = website.read("docs/talk.md")
    assert deck.count("\n---\n\n") == 4
    assert "Above.\n\n===\n\n<!-- row-columns: 40/60 -->\n\nLeft\n\n|||\n\nRight" in deck
    assert "<!-- step -->\n\nThen." in deck
    assert website.html("talk").css_first("course-deck #two-sides")


def test_speaker_notes_are_for_instructors(new_import):
    course = new_import().of(WEBSITE).build(env={"MKCOURSE_AUDIENCE": "instructor"})
    assert "In two parts." in course.read("site-instructor/talk/index.html")


def test_myst_projects_keep_their_addresses_and_pages_get_ids_of_their_own(imported):
    files = {"myst.yml": "project: {exclude: [x.md]}", "x.md": "", "README.md": "{doc}`b/01-Intro`"}
    imported.of(files | {"a/intro.md": "# A", "b/01-Intro.md": "# B"})
    assert "[[b-01-Intro|B]]" in imported.read("docs/README.md")
    assert "intro-1/index.html: b/01-Intro.md" in imported.read("mkdocs.yml")
    assert imported.problems() == []


def test_a_quarto_notebook_keeps_its_name_its_outputs_and_its_raw_html(imported):
    cells = [
        ("raw", "---\ntitle: Rings\n---"),
        ("markdown", "::: callout-tip\nCount.\n:::"),
        ("raw", "<p>Raw</p>"),
        "raise SystemExit",
    ]
    saved = json.loads(notebook(*cells))
    saved["cells"][2]["metadata"]["raw_mimetype"] = "text/html"
    saved["cells"][3]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "kept"}]
    files = {"_quarto.yml": "book: {chapters: [index.md, rings.ipynb]}", "index.md": "# Home"}
    text = imported.of(files | {"rings.ipynb": json.dumps(saved)}).build().text("rings")
    assert all(part in text for part in ("Lesson 1. Rings", "Tip Count.", "Raw", "kept"))
    assert (imported.root / "docs/rings.ipynb").is_file()


def test_marks_that_hid_nothing_in_the_source_hide_nothing_here(imported):
    imported.pages("quarto", "```python\n### BEGIN SOLUTION\nx = 1\n### END SOLUTION\n```")
    assert "publish_solutions: true" in imported.read("mkdocs.yml")


def test_what_a_filter_may_have_hidden_stays_hidden(imported):
    page = "---\nfilters: [own.lua]\n---\n::: solution\nSo.\n:::\n\n```\nx = 1  # SOLUTION\n```"
    assert "??? solution" in imported.pages("quarto", page).body()
    assert "publish_solutions" not in imported.read("mkdocs.yml")


def test_files_as_windows_saves_them_give_the_same_course(new_import):
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in WEBSITE.items()}
    plain, other = new_import().of(WEBSITE), new_import().of(saved)
    for path in ("mkdocs.yml", "docs/talk.md", "docs/notes/one.md"):
        assert other.read(path) == plain.read(path)


def test_the_source_is_not_changed_or_left(imported, tmp_path):
    (outside := tmp_path / "outside.md").write_text("A private file")
    (imported.source / "link.md").symlink_to(outside)
    (imported.source / "folder").symlink_to(tmp_path)
    names = ("link.md", "folder/outside.md", f"../../{tmp_path.name}/outside.md", outside, "a.md")
    page = "\n".join(f"```{{include}} {name}\n```" for name in names)
    files = {"_toc.yml": "root: a\nchapters: [{file: link}]", "a.md": page}
    before = snapshot(imported.write(files).source)
    imported.of({})
    assert snapshot(imported.source) == before
    assert not any(b"private file" in (data or b"") for data in snapshot(imported.root).values())
    assert all(f"a.md:{line}" in imported.read("import-report.md") for line in (1, 3, 5, 7, 9))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.md": ""}, "has no _toc.yml"),
        ({"a/myst.yml": "", "b/myst.yml": ""}, "several projects"),
        ({"_toc.yml": "- file: a"}, "has no `root`"),
        ({"_quarto.yml": "book:\n  a: b: c"}, "_quarto.yml:2: This is not YAML"),
        ({"_quarto.yml": "", "a.qmd": "```{r}\n#| a: 1\n#| b: c: d\n```"}, "a.qmd:3: This is not"),
        ({"myst.yml": "project: {toc: &a [children: *a]}"}, "myst.yml:1: This is not YAML"),
        ({"myst.yml": "", "a.md": b"\n\xe9"}, "a.md:2: This file is not UTF-8"),
        ({"myst.yml": "", "a.ipynb": json.dumps({"cells": 1})}, "a.ipynb: This notebook"),
        ({"_quarto.yml": "", "a.qmd": "::: a\n" * 99}, "nested past 24 levels"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(imported, files, message):
    result = imported.attempt(files)
    assert result.exit_code == 2
    assert message in result.output
    assert list(imported.source.parent.iterdir()) == [imported.source]


def test_odd_values_and_patterns_are_no_fault(imported):
    config = (
        "project: {output-dir: 2027, resources: [''], render: ['*.qmd', 'a\\']}\nformat: revealjs"
    )
    deck = "---\nslide-level: '1'\n---\n# A\n\n## B"
    imported.of({"_quarto.yml": config, ".gitignore": "!\n\\", "a.qmd": deck})
    assert imported.body() == "# A\n\n## B"


def test_a_failure_while_writing_leaves_the_destination_empty(imported):
    imported.destination.mkdir()
    files = {"b/myst.yml": "", "b/a.md": "# A", "hooks": "a file where our folder goes"}
    assert "Nothing was written" in imported.attempt(files).output
    assert list(imported.destination.iterdir()) == []


def test_a_destination_that_has_files_or_is_in_the_source_is_refused(imported):
    imported.destination.mkdir()
    (imported.destination / ".keep").touch()
    assert "is not empty" in imported.attempt({"myst.yml": ""}).output
    assert "is inside" in imported.run("mkcourse", "import", ".", "new").output
    assert [file.name for file in imported.source.iterdir()] == ["myst.yml"]


def test_init_points_to_import(imported):
    result = imported.write({"book/_toc.yml": "root: a"}).run("mkcourse", "init")
    assert "mkcourse import . NEW-FOLDER" in result.output
    assert not (imported.source / "mkdocs.yml").exists()
