"""What a source held back is in no page's text, and what it showed still is."""

import json
import re

from courses import notebook

BOOK = {
    "book/_toc.yml": "root: a\nchapters: [{file: held}, {glob: more/*}, {file: pair}]",
    "book/_config.yml": """
exclude_patterns: [held.md, pair.md, "**/*-key.md", b.md]
sphinx: {config: {exclude_patterns: [marks.md]}}
""",
    ".gitignore": "book/exam.md\n*.mine.md",
    "book/more/.gitignore": "todo.md\n!kept.mine.md",
    "book/pair.ipynb": notebook(("markdown", "# Pair")),
    **{f"book/{name}.md": "# A" for name in ("a", "held", "pair", "marks", "exam", "loose")},
    **{f"book/more/{name}.md": "# A" for name in ("b", "a-key", "todo", "x.mine", "kept.mine")},
}
MYST = """
```{admonition} A secret
:class: hidden
```

```{note}
:class: staff
A secret
```

```{note}
:class: d-none d-md-block
shown1
```

{.hidden}
A secret

{.hidden}
- A secret
- A secret

shown2 [secret]{.hidden}

```{eval-rst}
.. A secret
```

```{eval-rst}
.. _label:
.. note:: shown3
```
"""
QUARTO = r"""
::: {.content-visible when-format="html"
     when-profile="staff"}
A secret
:::

::: callout-tip
::: {.callout-note
  title="shown1"}
:::
:::

shown2 `secret`{.hidden}

\begin{comment}
A secret
\end{comment}

\begin{align} shown3 \end{align}

## A secret {.hidden}

### A secret

## shown4
"""


def words(text):
    return re.findall(r"secret|shown\d|:::", re.sub(r"(?s)<!--.*?-->", "", text))


def test_an_excluded_page_is_not_published_though_the_contents_name_it(imported):
    settings = imported.of(BOOK).read("mkdocs.yml")
    pages = re.findall(r"(?m)^ +\S+\.html: (\S+)", settings)
    assert pages == ["index.md", "more/b.md", "more/kept.mine.md", "pair.ipynb", "loose.md"]
    assert "`status: draft`.\n\n- book/loose.md\n\n" in imported.read("import-report.md")


def test_a_sidebar_does_not_publish_what_quarto_does_not_render(imported):
    names = ["held.qmd", "_part.qmd", "hw/one.qmd", "a.qmd"]
    config = f"""
project: {{render: ["*.qmd", "!held.qmd", "!hw/"]}}
website: {{sidebar: {{contents: {names}}}}}
"""
    imported.of({"_quarto.yml": config} | dict.fromkeys(names, "# A"))
    assert {file.name for file in imported.root.glob("docs/**/*.md")} == {"a.md", "index.md"}


def test_myst_classes_and_comments_hide(imported):
    imported.pages("book", MYST, **{"_static/own.css": ".staff { display: none }"})
    assert words(imported.body()) == ["shown1", "shown2", "shown3"]


def test_quarto_sections_and_raw_tex_hide(imported):
    assert words(imported.pages("quarto", QUARTO).body()) == [f"shown{n}" for n in (1, 2, 3, 4)]


def test_what_a_quarto_notebook_hides_may_span_cells(imported):
    cells = [
        ("raw", "---\nformat: revealjs\n---"),
        ("markdown", "::: content-hidden\n::: callout-tip"),
        "secret",
        ("markdown", "secret\n:::\nsecret"),
        ("markdown", "secret\n:::\n\nshown1\n\n::: notes"),
        "secret",
        ("markdown", ":::\n\n## A secret {visibility=hidden}"),
        "secret",
        ("markdown", "secret\n\n## shown2"),
        "shown3",
    ]
    imported.of({"_quarto.yml": "", "a.ipynb": notebook(*cells)})
    new = json.loads(imported.read("docs/a.ipynb"))["cells"]
    assert words("\n".join("".join(cell["source"]) for cell in new)) == [
        f"shown{n}" for n in (1, 2, 3)
    ]


def test_quarto_tags_become_options_that_keep_code_out_of_downloads(imported):
    cells = [("code", "1", "remove_cell"), "#| tags: [remove-input]\n2", "#| classes: hidden\n3"]
    imported.of({"_quarto.yml": "", "a.ipynb": notebook(*cells)})
    new = json.loads(imported.read("docs/a.ipynb"))["cells"]
    assert [cell["source"][-2] for cell in new if cell["cell_type"] == "code"] == [
        f"#| {key}: false\n" for key in ("include", "echo", "include")
    ]
