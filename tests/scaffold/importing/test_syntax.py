"""What each piece of MyST's and Quarto's syntax becomes. A ´ stands for a backtick."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

OTHER_MYST = """(far)=
# Second

(part)=
## A part

$$ y $$ (eq:far)

´´´{glossary}
Big word
  A long one.
´´´
"""
MYST = {
    "´´´{note} One\ntwo\n´´´\nAfter": "!!! note\n\n    One\n    two\n\nAfter",
    ":::{admonition} Why\n:class: tip, dropdown\nSo.\n:::": '??? tip "Why"\n\n    So.',
    ":::{dropdown} More\n:open:\nSo.\n:::": '???+ note "More"\n\n    So.',
    "- Item\n  ´´´{tip}\n  So.\n  ´´´\n- Next": "- Item\n\n  !!! tip\n\n      So.\n\n- Next",
    "> ´´´{tip}\n> So.\n> ´´´": "> !!! tip\n>\n>     So.",
    "´´´{tip}\nSo.\n´´´\n\n  - Apart": (
        "!!! tip\n\n    So.\n\n[//]: # (ends the block above)\n\n  - Apart"
    ),
    "´´´{margin} T\nSo.\n´´´": '!!! note inline end "T"\n\n    So.',
    "::::{tab-set}\n:::{tab-item} A\nx\n:::\n:::{tab-item} B\ny\n:::\n::::": (
        '=== "A"\n\n    x\n\n=== "B"\n\n    y'
    ),
    "´´´{code-cell} ipython3\n:tags: [hide-input, remove-cell]\n\nx = 1\n´´´": (
        "´´´{python}\n#| include: false\n#| tags: [hide-input]\nx = 1\n´´´"
    ),
    "´´´{code-cell}\n---\nmystnb: {figure: {name: 'f:1', caption: 'A: b'}}\n---\nf()\n´´´": (
        "´´´{python}\n#| label: f-1\n#| fig-cap: 'A: b'\nf()\n´´´"
    ),
    "{eval}´x + 1´": "´{python} x + 1´",
    ":::{code-block} c\n:caption: ´main.c´\n:linenos:\nint x;\n:::": (
        '´´´c title="main.c" linenums="1"\nint x;\n´´´'
    ),
    "´´´{math}\n:label: e\na &= b\n´´´\n\n{eq}´e´ [](e)": (
        "$$\n\\begin{aligned}\na &= b\n\\end{aligned}\n$$ {#e}\n\n\\eqref{e} \\eqref{e}"
    ),
    "$$\na\n- b\n$$ (e)": "$$\na\n- b\n$$ {#e}",
    "$ 2x $ and $ \\$ $50": "$2x$ and \\(\\$\\)50",
    "´´´{figure} p.png\n:name: f\n:alt: Dots\n:width: 50%\nA plot\n´´´\n\n"
    "{numref}´f´ {numref}´Fig. %s <f>´": (
        '![A plot](p.png){#f width="50%" alt="Dots"}\n\n[[#f]] Fig. \\ref{f}'
    ),
    "´´´{list-table} T\n:header-rows: 1\n:name: t\n* - a\n  - b\n* -\n  - x|y\n´´´": (
        "| a | b |\n| --- | --- |\n|  | x\\|y |\n\nTable: T {#t}"
    ),
    '´´´{csv-table}\n:header: a, b\n1, "2, 3"\n´´´': "| a | b |\n| --- | --- |\n| 1 | 2, 3 |",
    "´´´{prf:theorem} Big\n:label: t\nSo.\n´´´\n\n{prf:ref}´t´": (
        '!!! theorem "Big" {#t}\n\n    So.\n\n[[#t]]'
    ),
    "´´´{prf:axiom}\nSo.\n´´´": '!!! note "Axiom"\n\n    So.',
    "´´´{exercise-start}\n:label: e\n´´´\nDo.\n´´´{exercise-end}\n´´´\n\n"
    "´´´{solution-start} e\n:class: dropdown\n´´´\nSo.\n´´´{solution-end}\n´´´\nAfter": (
        "!!! exercise {#e}\n\n    Do.\n\n??? solution\n\n    So.\n\nAfter"
    ),
    "{doc}´b´ {ref}´far´ {ref}´it <part>´ {numref}´Chapter %s <far>´": (
        "[[b|Second]] [[b|Second]] [[b#part|it]] [[b]]"
    ),
    "{eq}´eq:far´ [x](b.html#a-part) {term}´big word´": (
        "\\eqref{b#eq-far} [x](b.md#part) [[b#term-Big-word|big word]]"
    ),
    "[x](b.html#equation-eq-far) [y](nothing)": "[x](b.md#eq-far) y",
    "[x][1]\n\n[1]: b.html": "[x][1]\n\n[1]: b.md",
    "{cite}´a,b´ {cite:t}´a´ {cite:p}´{see}a{p. 3}´": "[@a; @b] @a [see @a, p. 3]",
    "(here)=\nText": '<a id="here"></a>\n\nText',
    "% A remark\n\n+++\n\nH{sub}´2´O": "<!-- A remark -->\n\nH<sub>2</sub>O",
    "´´´{only} html and not (latex or epub)\nSo.\n´´´": "So.",
    "´´´{only} not 1 +\nSo.\n´´´": (
        "<!--\nHidden in the source (only not 1 +):\n´´´{only} not 1 +\nSo.\n´´´\n-->"
    ),
    "´´´{iframe} https://youtu.be/abc\n´´´": '´´´iframe\nsrc: "https://www.youtube.com/embed/abc"\n´´´',
    "´{doc}´ x[[a]] [[a]] [^a-z]": "´{doc}´ x[[a]] \\[[a]] \\[^a-z]",
    "´´´´md\n´´´{note}\n´´´\n´´´´": "´´´´md\n´´´{note}\n´´´\n´´´´",
}
QUARTO = {
    '::: {.callout-tip collapse="true"}\n## Why\n- So.\n:::\nAfter': (
        '??? tip "Why"\n\n    - So.\n\nAfter'
    ),
    "::: callout-note\n´´´\n:::\n´´´\n:::": "!!! note\n\n    ´´´\n    :::\n    ´´´",
    "::: panel-tabset\n## A\nx\n\n## B\ny\n:::": '=== "A"\n\n    x\n\n=== "B"\n\n    y',
    "::: columns\n::: column\nx\n:::\n::: column\ny\n:::\n:::": (
        '<div class="grid" markdown>\n\n<div markdown>\n\nx\n\n</div>\n\n'
        "<div markdown>\n\ny\n\n</div>\n\n</div>"
    ),
    "::: {#thm-big}\n## Big\nSo.\n:::\n\n@thm-big, [-@thm-big], [see @key]": (
        '!!! theorem "Big" {#thm-big}\n\n    So.\n\n[[#thm-big]], \\ref{thm-big}, [see @key]'
    ),
    "@sec-far and @eq-far.": "[[b]] and [[b#eq-far]].",
    "[x](b.qmd) [y](/b.html#eq-far)": "[x](b.md) [y](b.md#eq-far)",
    '![A plot](p.png){#fig-p fig-alt="Dots" width=50%}': (
        '![A plot](p.png){#fig-p width="50%" alt="Dots"}'
    ),
    "| a |\n|---|\n| 1 |\n\n: T {#tbl-t}": "| a |\n|---|\n| 1 |\n\nTable: T {#tbl-t}",
    "+---+----+\n| a | b  |\n+===+===:+\n| 1 | 2  |\n|   | 3  |\n+---+----+": (
        "| a | b |\n| --- | ---: |\n| 1 | 2 3 |"
    ),
    "  a  b\n---  ---\n  1  2": "| a | b |\n| --- | --- |\n| 1 | 2 |",
    '´´´{r one two, echo=FALSE, fig.cap="A, b"}\nx <- 1\n´´´': (
        "´´´{r}\n#| label: one-two\n#| echo: false\n#| fig-cap: A, b\nx <- 1\n´´´"
    ),
    "´´´{r}\n#| echo: !expr shown\n#| results: hide\nx\n´´´": (
        "´´´{r}\n#| echo: false\n#| output: false\nx\n´´´"
    ),
    "´´´{python}\n#| code-fold:  true\n\nx\n´´´": "´´´{python}\n#| code-fold:  true\n\nx\n´´´",
    '´´´{.c filename="m.c"}\nint x;\n´´´': '´´´c title="m.c"\nint x;\n´´´',
    "´´´{r}\n#| messages: false\n#| fig-cap: A\n#| fig-subcap: [B]\nx\n´´´": (
        "´´´{r}\n#| fig-cap: A (a) B\nx\n´´´"
    ),
    "::: list-table\n- - a\n\n- - b\n:::": "| a |\n| --- |\n| b |",
    "´´´{mermaid}\ngraph LR\n´´´": "´´´mermaid\ngraph LR\n´´´",
    "´´´{=html}\n<b>x</b>\n´´´": "<b>x</b>",
    "´r 1 + 1´ H~2~O 2^10^ [x]{.underline}": "´{r} 1 + 1´ H<sub>2</sub>O 2<sup>10</sup> <u>x</u>",
    "So.^[A note.]": "So.[^inline-note]\n\n[^inline-note]: A note.",
    "a. One\nb. Two": "-   a. One\n-   b. Two",
    "{{< video v.mp4 >}}": '<video src="v.mp4" controls></video>',
    "<center>**x**</center>": "<center markdown>**x**</center>",
    "::: hidden\n$$\\newcommand{\\R}{r}$$\n:::": "$$\\newcommand{\\R}{r}$$",
    "## Title {#sec-t .unnumbered}": "## Title {#sec-t}",
}


def ticked(text):
    return text.replace("´", "`")


@pytest.mark.parametrize("source", MYST, ids=lambda text: text[:30])
def test_myst(imported, source):
    assert imported.pages("book", ticked(source), ticked(OTHER_MYST)).body() == ticked(MYST[source])


@pytest.mark.parametrize("source", QUARTO, ids=lambda text: text[:30])
def test_quarto(imported, source):
    other = "# Second {#sec-far}\n\n$$ y $$ {#eq-far}\n"
    assert imported.pages("quarto", ticked(source), other).body() == ticked(QUARTO[source])


def test_what_only_mystmd_has(imported):
    source = (
        ":::{tip .dropdown #t} Title\nSo.\n:::\n\n@far, @key and [](#t) [@far] @10.1/x ![](#part)"
    )
    assert imported.pages("myst", source, ticked(OTHER_MYST)).body() == (
        '<a id="t"></a>\n\n??? tip "Title"\n\n    So.\n\n[[b|Second]], @key and [[#t|Title]] '
        "[[b|Second]] [doi:10.1/x](https://doi.org/10.1/x) [[b#part|A part]]"
    )


def test_an_admonition_that_is_not_open_is_folded(imported):
    assert imported.pages("myst", ":::{tip}\n:open: false\nSo.\n:::").body() == "??? tip\n\n    So."


def test_headings_go_below_a_title_from_the_front_matter(imported):
    imported.pages("quarto", "---\ntitle: T\n---\n\n## Before\n\n# One\n\n## Two\n")
    assert imported.body() == "### Before\n\n## One\n\n### Two"


def test_includes_stay_includes_unless_they_hold_cells_or_labels(imported):
    page = "{{< include _plain.qmd >}}\n\n{{< include _cell.qmd >}}\n\n{{< var who >}}"
    files = {
        "_plain.qmd": "::: callout-tip\nShared.\n:::\n",
        "_cell.qmd": "```{python}\n1\n```\n",
        "_variables.yml": "who: Ada",
    }
    imported.pages("quarto", page, **files)
    assert imported.body() == '--8<-- "docs/_plain.md"\n\n```{python}\n1\n```\n\nAda'
    assert imported.read("docs/_plain.md") == "!!! tip\n\n    Shared.\n"


def test_part_of_a_file_is_included_without_the_rest(imported):
    page = "```{literalinclude} x.py\n:start-after: begin\n:end-before: stop\n```"
    imported.pages("book", page, **{"x.py": "a\n# begin\nb\n# stop\nc\n"})
    assert imported.body() == "```python\nb\n```"


def test_what_has_no_equivalent_is_kept_and_reported_at_its_line(imported):
    page = (
        "# A\n\n:::{note}\n```{odd} Title\nKept {strange}`words`\nand {ref}`this <lost>`.\n```\n:::"
    )
    imported.pages("book", page)
    assert "Kept `words`\n        and this." in imported.body()
    report = imported.read("import-report.md")
    for place in ("a.md:4: `{odd} Title`", "a.md:5: `{strange}words`", "a.md:6: `lost`"):
        assert place in report
        assert place in imported.output


WRAPPERS = {
    "book": ["{f}{{note}}\n{x}\n{f}", "{f}{{dropdown}} T\n{x}\n{f}", "{f}{{exercise}}\n{x}\n{f}"],
    "quarto": ["::: callout-note\n{x}\n:::", "::: {{#exr-e}}\n{x}\n:::", "::: own\n{x}\n:::"],
}
HIDING = {"book": "{f}{{only}} latex\n{x}\n{f}", "quarto": "::: content-hidden\n{x}\n:::"}
CODE = "if x:\n\n    y = '{doc}`a` @fig-a -->'  # $ [[a]]"
TREES = st.recursive(
    st.sampled_from(["prose", "cell", "math"]),
    lambda inner: st.tuples(
        st.sampled_from([0, 1, 2, "hidden", "- ", "> "]), st.lists(inner, min_size=1, max_size=3)
    ),
    max_leaves=8,
)


@settings(max_examples=6)
@given(tool=st.sampled_from(list(WRAPPERS)), trees=st.lists(TREES, min_size=4, max_size=8))
def test_any_nesting_keeps_words_and_code_and_hides_what_was_hidden(new_import, tool, trees):
    shown, cells = [], []

    def written(tree, is_hidden):
        if isinstance(tree, str):
            word = "secret" if is_hidden else f"word{len(shown)}x"
            shown.extend([word] * (not is_hidden))
            cells.extend([word] * (tree == "cell" and not is_hidden))
            header = "{code-cell}" if tool == "book" else "{python}"
            cell = f"```{header}\n{CODE}\n{word}\n```"
            return {"prose": f"{word}\nruns on", "cell": cell, "math": f"$$a\n+ b$$\n\n{word}"}[
                tree
            ]
        kind, children = tree
        inside = "\n\n".join(written(each, is_hidden or kind == "hidden") for each in children)
        if kind in ("- ", "> "):
            return kind + inside.replace("\n", "\n" + kind.replace("-", " "))
        wrapper = HIDING[tool] if kind == "hidden" else WRAPPERS[tool][kind]
        return wrapper.format(x=inside, f=max(["``", *re.findall("`+", inside)], key=len) + "``")

    page = "---\nmystnb: {execution_mode: 'off'}\neval: false\n---\n\n# A\n\n"
    course = new_import().pages(tool, page + "\n\n".join(written(t, False) for t in trees))
    article = course.build().article("a")
    assert re.findall(r"word\d+x", article.text()) == shown
    assert [pre.text().strip() for pre in article.css("pre")] == [f"{CODE}\n{w}" for w in cells]
    assert not course.files_holding("secret")
