import shutil

import pytest
from selectolax.lexbor import LexborHTMLParser

from courses import lesson, page
from mkcourse.views.writers.tex import Macros

TITLE = 'Roots, "stems" and <b>leaves</b>'
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg"/>'
QUESTIONS = r"""
??? question "Is $a < \KL{p}{q}$?"

    Yes [@oak], as in [[bark]]: ![A ring](ring.svg)

    $$x^2$$

??? question "Which is a tree?"

    - [ ] Moss

        Too small.

    - [x] Oak

??? question "For class only?"

    ??? solution

        Kept back.
"""


@pytest.fixture
def trees(course):
    course.configure(site_name=TITLE, site_url="https://trees.example/course")
    return course.set(macros={"KL": r"D(#1 \| #2)"}).write(
        {
            "refs.bib": "@book{oak, title={Oaks}, author={Ann Oak}, year=2020}",
            "docs/ring.svg": PICTURE,
            "docs/1-roots.md": lesson(TITLE, QUESTIONS),
            "docs/2-bark.md": lesson("Bark"),
        }
    )


def text(html):
    return " ".join(LexborHTMLParser(html).body.text(separator=" ").split())


def test_cards_have_math_pictures_choices_citations_and_their_lesson(trees, read_deck):
    deck = read_deck(trees.build())
    (front, back, source), (choices, marked, _) = deck.notes.values()
    assert TITLE in deck.names

    assert r"Is \(\def\KL#1#2{D(#1 \| #2)}a &lt; \KL{p}{q}\)?" in front
    assert r"\[x^2\]" in back and "katex" not in front + back
    assert "Yes (Oak 2020), as in" in back
    assert '<a href="https://trees.example/course/2-bark/">Lesson 2</a>' in back
    assert deck.media == {LexborHTMLParser(back).css_first("img").attrs["src"]: PICTURE}

    link = LexborHTMLParser(source).css_first("a")
    address, anchor = link.attrs["href"].split("#")
    assert (link.text(), address) == (f"Lesson 1. {TITLE}", "https://trees.example/course/1-roots/")
    assert trees.article("1-roots").css_first(f"#{anchor}")

    assert text(choices).endswith("Which is a tree? Moss Oak")
    assert text(marked) == "✗ Moss Too small. ✓ Oak"


def test_without_a_site_url_links_are_text(trees, read_deck):
    notes = read_deck(trees.configure(site_url=None).build()).notes
    everything = "".join(field for fields in notes.values() for field in fields)
    assert "as in Lesson 2:" in everything and "<a " not in everything


def test_ids_survive_renumbering_moving_and_editing(trees, read_deck):
    before = read_deck(trees.build())
    (trees.root / "docs/1-roots.md").unlink()
    edited = '??? question "New?"\n\n    New.\n' + QUESTIONS.replace("Yes", "Indeed")
    trees.write({"docs/x/9-roots.md": lesson("Renamed", edited.replace("ring.svg", "/ring.svg"))})
    after = read_deck(trees.build())
    assert list(after.notes)[1:] == list(before.notes)
    assert "Indeed" in list(after.notes.values())[1][1]
    assert after.modified != before.modified  # or Anki would not take the edit


def test_the_deck_follows_what_its_cards_only_refer_to(trees, read_deck):
    trees.build().write({"docs/0-seed.md": lesson("Seed"), "docs/ring.svg": PICTURE + b"\n"})
    deck = read_deck(trees.build())
    assert "Lesson 3" in next(iter(deck.notes.values()))[1]
    assert list(deck.media.values()) == [PICTURE + b"\n"]


def test_the_same_sources_give_the_same_deck_and_feed(trees, monkeypatch):
    trees.write({"docs/w.md": page(kind="week", title="W", date="2020-03-02")})
    first = trees.build().published()
    shutil.rmtree(trees.root / ".cache")
    monkeypatch.setattr("time.time", lambda: 2e9)
    second = trees.build().published()
    for name in ("questions.apkg", "calendar.ics"):
        assert first[name] == second[name]


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\a", r"\def\a{\b+\a}\def\b{1}\a"),
        (r"\ab \\b", r"\ab \\b"),
        (r"\R", r"\def\R{R}\R"),
        (r"\bm x", r"\def\bm#1{\boldsymbol{#1}}\bm x"),
    ],
)
def test_a_formula_brings_the_macros_that_it_uses(tex, expected):
    assert Macros({r"\a": r"\b+\a", r"\b": "1", r"\R": "R"}).standalone(tex) == expected


@pytest.mark.parametrize(
    ("earlier", "tex", "expected"),
    [
        (r"\newcommand*\f[2][n]{#1#2} x", r"\f y", r"\newcommand{\f}[2][n]{#1#2}\f y"),
        (r"\providecommand{\a}{2}\providecommand{\alpha}{2}", r"\a\alpha", r"\def\a{1}\a\alpha"),
        (r"\providecommand{\R}{Q}", r"\R", r"\newcommand{\R}{Q}\R"),
        (r"\DeclareMathOperator*{\m}{m}", r"\m", r"\DeclareMathOperator*{\m}{m}\m"),
        (r"\gdef\f(#1){#1\a}", r"\f(x)", r"\def\a{1}\def\f(#1){#1\a}\f(x)"),
        (r"\let\b\a \def\a{2}", r"\b", r"\def\a{1}\let\b\a \def\a{2}\b"),
        (r"\let\o\vec \def\vec{\o}", r"\vec x", r"\let\o\vec \def\vec{\o}\vec x \let\vec\o"),
        ("% \\def\\a{2}\n", r"\a", r"\def\a{1}\a"),
        (
            r"\newenvironment{e}{(}{)}",
            r"\begin{e}x\end{e}",
            r"\newenvironment{e}{(}{)}\begin{e}x\end{e}",
        ),
    ],
)
def test_a_formula_brings_the_definitions_of_earlier_ones(earlier, tex, expected):
    macros = Macros({r"\a": "1"})
    macros.standalone(earlier)
    assert macros.standalone(tex) == expected


def test_each_card_has_the_definition_in_force_at_its_place(course, read_deck):
    def asking(name):
        return f'\n\n??? question "{name} $\\vv$?"\n\n    So.\n\n'

    first, second = r"$\newcommand{\vv}{202}$", r"$\renewcommand{\vv}{303}$"
    body = asking("A") + first + asking("B") + second + asking("C")
    course.set(macros={"vv": "101"}).write({"docs/a.md": lesson("A", body)})
    assert [text(front) for front, _, _ in read_deck(course.build()).notes.values()] == [
        r"A \(\def\vv{101}\vv\)?",
        r"B \(\newcommand{\vv}{202}\vv\)?",
        r"C \(\renewcommand{\vv}{303}\vv\)?",
    ]
