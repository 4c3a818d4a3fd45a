import json
import random
import re
import subprocess
import sys

import pytest

from courses import notebook, page
from mkcourse.findings import Location
from mkcourse.markup.math.definitions import definitions
from mkcourse.markup.math.typesetting import typeset
from mkcourse.markup.nodes import Formula
from mkcourse.views.writers.tex import Macros


def typeset_page(*texs, display=True, macros=None):
    formulas = [Formula(tex, display, Location("a.md", 1)) for tex in texs]
    return formulas, list(typeset(formulas, macros or {}, None))


def texts(*texs, **options):
    formulas, findings = typeset_page(*texs, **options)
    assert findings == []
    return [formula.text.strip() for formula in formulas]


@pytest.mark.parametrize("display", [True, False])
@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\begin{eqnarray} a &=& b \nonumber \\ &=& c \tag{4} \end{eqnarray}", "a = b; = c"),
        (r"\begin{multline*} a \\ + b \end{multline*}", "a; +b"),
        (r"\begin{align*} a &= b \end{align*}", "a =b"),
        (r"\begin{aligned}[t] a \end{aligned} \begin{aligned}[x] \end{aligned}", "a[x]"),
        (r"\mbox{if $x^2$}", "if x²"),
        (r"\text{# of R&D_runs}", "# of R&D_runs"),
        (r"\text{\color{#0f0}go}", "go"),
        (r"x_\max + \nabla_\vec{a}", "xₘₐₓ+∇_(a⃗)"),
        (r"\ce{2H2 + O2 -> 2H2O}", "2 H₂+O₂→2 H₂O"),
        (r"\require{cancel}\mathds{1}\mathbbm{R}\unicode{x263a}", "𝟙ℝ☺"),
        (r"\pmatrix{1 & 2 \cr 3 & 4}", "(1 2; 3 4)"),
        ("a\n\n+ b", "a+b"),
        (r"\," * 2000 + "x", "x"),
    ],
)
def test_latex_and_mathjax_typeset(tex, text, display):
    assert texts(tex, display=display) == [text]


def test_eqnarray_has_three_columns_and_no_css_counter():
    (formula,), _ = typeset_page(r"\begin{eqnarray}a&=&b\\&=&c\nonumber\\&=&d\end{eqnarray}")
    assert re.findall(r"col-align-(\w)", formula.html) == ["r", "c", "l"]
    assert "eqn-num" not in formula.html


@pytest.mark.parametrize(
    ("definition", "use", "text"),
    [
        (r"\newcommand{\R}{Q}", r"\R", "Q"),
        (r"\newcommand{\own}{2}\newcommand{\own}{3}", r"\own", "3"),
        (r"\renewcommand{\new}{2}", r"\new", "2"),
        (r"\newcommand*\f[2][n]{#2_{#1}}", r"\f x + \f[k]{y}", "xₙ+yₖ"),
        (r"\begin{align}\newcommand{\f}{2}\end{align}", r"\f", "2"),
        (r"\providecommand{\own}{2}\providecommand{\pi}{2}", r"\own\pi", "1π"),
        (r"\providecommand{\R}{Q}\providecommand{\f}{2}", r"\R\f", "Q2"),
        (r"\DeclareMathOperator{\Tr}{Tr}", r"\Tr A", "Tr A"),
        (r"\DeclareMathOperator*{\argmax}{top}", r"\argmax_x f", "topₓ f"),
        (r"\let\old\sqrt \renewcommand{\sqrt}[1]{\old{2#1}}", r"\sqrt x", "√(2x)"),
        (r"\newenvironment{e}[1]{#1(}{)}", r"\begin{e}{f}x\end{e}", "f(x)"),
    ],
)
def test_a_definition_lasts_to_the_end_of_its_page(definition, use, text):
    assert texts(definition, use, macros={r"\own": "1"}) == ["", text]
    assert texts(r"\R\own", macros={r"\own": "1"}) == ["ℝ1"]


@pytest.mark.parametrize("seed", range(10))
def test_the_page_and_a_formula_alone_use_the_latest_definition(seed):
    chance, values, texs, expected = random.Random(seed), {r"\a": "0"}, [], []
    for value in map(str, range(1, 40)):
        name, other = chance.choice([r"\a", r"\bb", r"\cc"]), chance.choice(list(values))
        command = chance.choice(["newcommand", "renewcommand", "providecommand", "def", "let"])
        if command == "let":
            texs.append(rf"\let{name}{other}")
            values[name] = values[other]
        else:
            texs.append(rf"\{command}{name}{{{value}}}")
            values[name] = values.get(name, value) if command == "providecommand" else value
        texs.append(other)
        expected += ["", values[other]]
    assert texts(*texs, macros={r"\a": "0"}) == expected
    macros = Macros({r"\a": "0"})
    assert [texts(macros.standalone(tex))[0] for tex in texs] == expected


@pytest.mark.parametrize("seed", range(5))
def test_any_tex_is_typeset_or_explained(seed):
    chance = random.Random(seed)
    pieces = r"""\newcommand \def \let \a \frac \sqrt \text \begin \end {align} {eqnarray} \ce \hat
        { } [ ] _ ^ & # % $ 1 x \\ \ \char \left \right ( \href \over \operatorname \not""".split()  # noqa: SIM905
    texs = [" ".join(chance.choices(pieces, k=chance.randint(1, 7))) for _ in range(300)]
    formulas, findings = typeset_page(*texs)
    assert len(findings) == sum("<math" not in formula.html for formula in formulas)
    assert all(finding.hint for finding in findings)
    for tex in texs:
        places = [place for found in definitions(tex) for place in (found.start, found.end)]
        assert places == sorted(places) and Macros({}).standalone(tex)


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"10^3", "10³"),
        (r"\frac12", "½"),
        (r"\sqrt n", "√n"),
        (r"\sqrt n x", "√n x"),
        (r"\sqrt[3]{n+1}", "∛(n+1)"),
        (r"\frac{a+b}{2c}", "(a+b)/(2c)"),
        (r"\frac1n \sum_{i=1}^n x_i", "(1/n)∑ᵢ₌₁ⁿxᵢ"),
        (r"2^{n/2}", "2^(n/2)"),
        (r"x_b y", "x_b y"),
        (r"{x^2}^3", "(x²)³"),
        (r"\binom nk", "(n choose k)"),
        (r"\hat y \in \mathbb R^n", "ŷ∈ℝⁿ"),
        (r"O(n \log n)", "O(n log n)"),
        (r"a \ne b\phantom{c}", "a≠b"),
    ],
)
def test_plain_text_keeps_the_meaning(tex, text):
    assert texts(tex) == [text]


@pytest.mark.parametrize(
    ("tex", "hint"),
    [
        (r"a \label{a}", "between `$$`"),
        (r"\alpah", "spelling"),
        (r"\text{\alpha}", "between dollar signs"),
        (r"\broken", "that macro's definition"),
        (r"a & b", "aligned"),
        (r"\frac{50%}{2}", "starts a comment"),
        (r"\left( a", r"`\right.`"),
        (r"\left{ a \right}", "a brace is"),
        (r"a^b^c", "Group with braces"),
        (r"\begin{align} a", "Close each"),
        (r"\begin{tabular}{c} a \end{tabular}", "Markdown table"),
        (r"a $ b", "math already"),
        (r"\newcommand{x1}{a}", "letters only"),
        (r"\def\a#1{\a{#1#1}}\a x", "uses itself"),
        (r"\href{javascript:alert(1)}{x}", "https://"),
        (r"\href{a b:c}{x}", "https://"),
        (r"\includegraphics{a.png}", "outside the formula"),
        (r'\char"D800', "invisible"),
    ],
)
def test_a_hint_names_the_cause(tex, hint):
    _, (finding,) = typeset_page(tex, macros={r"\broken": r"\nosuch"})
    assert finding.rule == "bad-math" and hint in finding.hint


def test_links_titles_and_search_on_a_built_page(course):
    body = r"""# Sums to $10^3$

$\newcommand{\secretly}{1}$ See $\href{https://trees.example/a_b#c}{x}$.

## Odds of $\frac{1}{2}$
"""
    course.write({"docs/a.md": page(body, kind="lesson")}).build()
    assert "Sums to 10³" in course.html("a").css_first("title").text()
    assert course.article("a").css_first(".katex a").attrs["href"] == "https://trees.example/a_b#c"
    assert course.article("a").css_first("h2").id == "odds-of-frac12"
    index = json.loads((course.site / "search/search_index.json").read_text(encoding="utf-8"))
    assert "Odds of ½" in [entry["title"] for entry in index["docs"]]
    assert "secretly" not in repr(index)


def test_a_downloaded_notebook_has_the_definitions_in_force(course):
    cells = [
        ("markdown", r"A $\vv$"),
        ("markdown", r"$\renewcommand{\vv}{202}\providecommand{\w}{4}$ B $\vv$"),
        ("markdown", r"$\renewcommand{\vv}{303}$", "solution"),
        ("markdown", r"C $\vv$"),
    ]
    course.set(macros={"vv": "101"}).write({"notebooks/n.ipynb": notebook(*cells)}).build()
    downloaded = json.loads(course.published()["notebooks/n/n.ipynb"])
    prose = " ".join("".join(cell["source"]) for cell in downloaded["cells"])
    assert r"A $\def\vv{101}\vv$" in prose
    assert r"$\renewcommand{\vv}{202}\newcommand{\w}{4}$ B $\vv$" in prose
    assert r"C $\renewcommand{\vv}{303}\vv$" in prose


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the address space")
def test_math_builds_the_same_within_4_gb_of_address_space(course):
    course.write({"docs/a.md": r"$\ce{H2O}$ and $\frac{a}{\sqrt b}$"})
    limited = 'ulimit -v 4000000 && exec "$0" -m mkdocs build --strict --site-dir limited'
    subprocess.run(["sh", "-c", limited, sys.executable], cwd=course.root, check=True)
    built = (course.root / "limited/a/index.html").read_text(encoding="utf-8")
    (formula,), _ = typeset_page(r"\frac{a}{\sqrt b}", display=False)
    assert formula.html in built


@pytest.mark.parametrize(
    ("tex", "reasons"),
    [
        (r"\begin{aligned} a &= b && c \\ &= d \\ &= e && f \end{aligned}", ["0", "2"]),
        (r"\begin{alignat*}{2} a &= b &\quad& c \tag{1} \\ \end{alignat*}", ["0"]),
        (r"\color{red} \begin{aligned} \\ &= b & \rule{1em}{1em} \\ \\ \end{aligned}", ["1"]),
        (r"\begin{aligned} a &= b & c &= d \end{aligned}", []),
        (r"\left\{ \begin{aligned} a &= b && c \end{aligned} \right.", []),
        (r"\begin{array}{rl|rl} a & b && c \\ \hline d \end{array}", []),
        (r"\begin{array}{rlrl} a & b \end{array}", []),
        (r"\begin{aligned} \end{aligned}", []),
        (r"\tag{1}", []),
    ],
)
def test_a_derivations_reasons_are_marked_with_their_rows(tex, reasons):
    [formula], findings = typeset_page(tex)
    assert findings == []
    assert re.findall(r'"course-reason"[^>]*--row:(\d+)', formula.html) == reasons
