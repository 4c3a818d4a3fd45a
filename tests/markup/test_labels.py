"""Equations, figures, tables and theorems become nodes with labels."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkcourse.linking.numbers import count
from mkcourse.markup.nodes import (
    Figure,
    Formula,
    Heading,
    Numbered,
    Private,
    Question,
    Statement,
    plain,
)


@pytest.mark.parametrize(
    ("opener", "expected"),
    [
        ('!!! theorem "Rank" {#thm:Rang-ü}', ("theorem", "Rank", "thm:Rang-ü", "", True)),
        ('!!! Lemma {#a} "Rank"', ("lemma", "Rank", "a", "", True)),
        ("!!! exercise{ #a } <!-- why -->", ("exercise", "", "a", "", True)),
        ('!!! theorem "Theorem 2.1 (Rank)"', ("theorem", "Rank", "", "2.1", True)),
        ('!!! definition "Definition: Rank"', ("definition", "Rank", "", "", True)),
        ('!!! theorem "Theorems of Euler"', ("theorem", "Theorems of Euler", "", "", True)),
        ('!!! lemma "Type `{#a}`"', ("lemma", "Type {#a}", "", "", True)),
        ("!!! example {#a}", ("example", "", "a", "", True)),
        ("!!! remark", ("remark", "", "", "", False)),
        ("??? proof {#a}", ("proof", "", "a", "", False)),
    ],
)
def test_a_statements_opener(render, opener, expected):
    result = render(f"Text.\n\n{opener}\n\n    Body.")
    (node,) = result.of(Statement)
    number = plain(node.typed_number)
    assert (node.kind, plain(node.title), node.label, number, node.is_counted) == expected
    assert (plain(node.body), node.location.line, result.problems) == ("Body.", 3, [])


def test_statements_questions_and_solutions_hold_each_other(render):
    openers = ["!!! exercise", '??? question "Why?" {#why}', "??? solution", "!!! lemma {#a}", "x"]
    result = render("\n\n".join("    " * n + line for n, line in enumerate(openers)))
    kinds = [(type(node), seen) for node, seen in result.rendered.all_nodes]
    public = [(Statement, "public"), (Question, "public"), (Private, "public")]
    assert kinds == [*public, (Statement, "solution")]
    assert (result.rendered.anchors["why"], result.rendered.anchors["a"]) == ("public", "solution")


def test_a_heading_gives_way_to_a_label_but_a_typed_id_does_not(render):
    lemma = "!!! lemma {#rank}\n\n    x"
    assert render(f"## Rank\n\n{lemma}").of(Heading)[0].id == "rank_1"
    assert render(f"## A {{#rank}}\n\n{lemma}").problems == ["repeated-label:3"]
    assert render(f"{lemma}\n\n{lemma}").problems == ["repeated-label:5"]


def test_a_label_outside_any_formula_is_an_error(render):
    assert render("## A\n\n\\label{a} and `\\label{b}`").problems == ["stray-label:3"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("$$ a $$\n\n{#x}", [3]),
        ('!!! theorem "A"\n    {#x}\n\n    B\n\n!!! lemma "A {#y}"\n\n    B', [2, 6]),
        ("Text.\n\nTable: With no table { #x }", [3]),
        ("`{#x}` \\{#x} {# note #} {#x#} $\\def\\a#1{#1}$\n\n    {#x}\n\n## A {#y}", []),
    ],
)
def test_a_label_that_nothing_takes_is_an_error(render, text, lines):
    assert render(text).problems == [f"stray-label:{line}" for line in lines]


def test_a_tilde_on_either_side_of_a_reference_is_a_space(render):
    html = render(r"A~\ref{x}~\ref{y}~b, ~~\ref{x}~~").html.replace("{CrossReference}", "1")
    assert html == "<p>A&nbsp;1&nbsp;1&nbsp;b, <del>1</del></p>"


def numbers(result):
    """Each equation, figure and table as "label=number"."""
    found = [(n, n.kind, seen) for n, seen in result.rendered.all_nodes if isinstance(n, Numbered)]
    counted = count(found, {})
    return " ".join(f"{node.label}={counted.get(node, '')}" for node, _, _ in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$$a$$ $$b \label{x}$$ $$c$$ {#y} $$d$$\label{z}", "x=1 y=2 z=3"),
        ("\\[ a \\] {#x}\n\n```math {#y}\nb\n```\n\n$$\nc\n$$\n{: #z }", "x=1 y=2 z=3"),
        ("$$a \\label{ Größe 1}$$ $$b \\label{e\u0301:_.2}$$", "Größe-1=1 é:_.2=2"),
        (
            r"\begin{align} a \\ b \nonumber \\[1em] c \notag \\ d \label{x} \\ \end{align}",
            "=1 x=2",
        ),
        (r"\begin{align} \label{x} a \nonumber \\ b \label{y} \end{align}", "x=1 y=1"),
        (r"\begin{gather} \substack{a\\b} \begin{matrix} a \\ b \end{matrix} \end{gather}", "=1"),
        (r"\begin{equation}\begin{split} a \\ b \label{x} \end{split}\end{equation}", "x=1"),
        (r"\begin{equation}\begin{align} a \\ b \end{align}\end{equation}", "=1"),
        (r"\begin{multline} a \\ b \label{x} \end{multline}", "x=1"),
        (r"$\begin{eqnarray} a &=& b \\ c &=& d \label{x} \end{eqnarray}$", "=1 x=2"),
        (r"\begin{align*} a \label{x} \\ b \end{align*}", "x="),
        (r"$$\begin{align*} a \\ b \end{align*}$$ {#x}", "x=1"),
        (r"$$\begin{align} a \\ b \end{align}$$ {#x}", "x=1 =2"),
        (r"$$\begin{equation} a \end{equation} \tag{A.1}$$ {#x}", "x=A.1"),
        (r"\begin{align} a \\ b \tag{A} \label{x} \\ c \end{align}", "=1 x=A =2"),
        (r"$$a \label{x}$$ $$b \tag{1}$$ $$c \tag*{$\star$} \label{y}$$", "x=2 =1 y=⋆"),
        (r"$$a \tag{\ref{y}b} \label{x}$$ $$b \label{y}$$", "x=1b y=1"),
        ("$$a%\\label{no}\n\\label{x} b%c$$", "x=1"),
        (r"$\def\nn{\nonumber}\begin{align} a \nn \\ b \label{x} \end{align}$", "= x=1"),
        (r"$$\def\b{\begin{align}}\def\e{\end{align}} \b a \\ b \label{x} \e$$", "x=1"),
        (
            r"$$\begin{subequations}\label{x}\begin{align}a\\b\label{y}\end{align}"
            r"\end{subequations}$$ $$c \label{z}$$",
            "x=1 =1a y=1b z=2",
        ),
        ("![A](a.png)\n\n![B](b.png){width=9 #x}\n\n[![C](c.png){#y}](big.png)", "x=1 y=2"),
        ('![A](a.png){title="a #b"}\n\nSee ![B](b.png){#x}\n\n![C](c) ![D](d){#y}', ""),
        ("a | b\n- | -\nTable: A {#x}\n\nTable: B\n\na | b\n- | -\n\nText.\n\nTable: C", "x=1 =2"),
        ("![A](a.png)\n{#x}", "x=1"),
        ("a | b\n- | -\n\n: A {#x}\n\n    code\n/// table-caption | #t:y\nB\n///", "x=1 t:y=2"),
        ("![A](a){#x}\n/// caption\nB\n///\n\n![A](a)\n/// caption\nB\n///", "x=1"),
        ("//// caption\n\n!!! lemma {#x}\n\n    ![A](a){#y}\n\nB\n////", "x=1 y=1"),
        ("- a\n- !!! lemma {#x}\n    b\n- ![A](a){#y}", "x=1 y=1"),
        ("![A](a)\n/// figure-caption\n    attrs: {id: x}\nB\n///", "x=1"),
        (
            "![A](a)\n/// figure-caption | 7\n///\n\n![A](a)\n/// figure-caption | ^1\n///",
            "=7 =7.1",
        ),
        ("![A](a)\n/// figure-caption\nB\n///\n/// figure-caption | < #x\nC\n///", "x=1 =1.1"),
    ],
)
def test_what_is_numbered(render, text, expected):
    result = render(text)
    assert (numbers(result), result.problems) == (expected, [])
    assert not any("eqn-num" in formula.html for formula in result.of(Formula))


def test_a_caption_takes_the_whole_element_above_it(course):
    grid = "<div markdown>\n\n<div>\n\nOne\n\n</div>\n\nTwo\n\n</div>"
    course.write({"docs/a.md": f"Before\n\n{grid}\n\n/// figure-caption\nBoth\n///\n"}).build()
    assert course.article("a").css_first("figure").text().split() == [
        *("One", "Two", "Figure", "1.", "Both")
    ]


@pytest.mark.parametrize("name", ["alt", "fig-alt"])
def test_a_pictures_description_is_its_caption(render, name):
    text = f'![A *b* `c` $[0,1)$ [d](e.md)](a.png "T"){{#x {name}="Other"}}'
    (figure,) = render(text).of(Figure)
    assert plain(figure.caption) == "A b c [0,1) d"
    assert "<em>" in figure.caption[0] and ' alt="Other"' in figure.content[0]


@pytest.mark.parametrize("opener", ["/// figure-caption | A dog", "/// table-caption\n    id: ["])
def test_a_caption_that_pymdown_refuses(render, opener):
    assert render(f"![A](a.png)\n\n{opener}\nB\n///").problems == ["bad-caption:3"]


def test_an_error_in_a_numbered_formula_keeps_its_line(render):
    text = "\\begin{align}\na \\label{x} \\\\\nb \\eqref{x} \\label{x} \\\\\n\\oops\n\\end{align}"
    assert render(text).problems == ["repeated-label:3", "bad-math:4"]


TEX = st.sampled_from(
    [
        *("a", "&", "\\\\", "{", "}", "%", "\n", r"\nonumber ", r"\tag{1}", r"\tag", r"\text{"),
        *(r"\label{x}", r"\label{}", r"\eqref{x}", r"\ref{#}", r"\def\a", "\U000f0000"),
        *(rf"\{edge}{{{name}}}" for edge in ("begin", "end") for name in ("align", "subequations")),
    ]
)


@given(st.lists(TEX, max_size=12))
def test_no_tex_breaks_the_numbering(render, pieces):
    result = render(f"$$x {''.join(pieces)} $$")
    assert numbers(result).count("x=") <= 1
    assert result.problems or not any("eqn-num" in f.html for f in result.of(Formula))
