"""Equations, figures, tables and theorems become nodes with labels."""

import pytest

from mkcourse.markup.nodes import Heading, Private, Question, Statement, plain


@pytest.mark.parametrize(
    ("opener", "expected"),
    [
        ('!!! theorem "Rank" {#thm:Rang-ü}', ("theorem", "Rank", "thm:Rang-ü", "", True)),
        ('!!! Lemma {#a} "Rank"', ("lemma", "Rank", "a", "", True)),
        ("!!! exercise{ #a } <!-- why -->", ("exercise", "", "a", "", True)),
        ('!!! theorem "Theorem 2.1 (Rank)"', ("theorem", "Rank", "", "2.1", True)),
        ('!!! definition "Definition: Rank"', ("definition", "Rank", "", "", True)),
        ('!!! theorem "Theorems of Euler"', ("theorem", "Theorems of Euler", "", "", True)),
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
