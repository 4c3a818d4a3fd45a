"""Files as reference managers write them."""

import pickle
import re
from html import unescape
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = {
    "arxiv": [
        "Yan Poplar and Zoe von Linden (2024). From r to Q*: Your Tree is Secretly an ℓ₁ Forest,"
        " 100% of the Time. arXiv:2404.00005.",
        "Abe Quince (1999). Strings of ivy in LaTeX. arXiv:hep-th/9901006.",
    ],
    "better-bibtex": [
        "Kim Larch Jr. (2018). Forestry: An Introduction. Edition 2. Root and Branch.",
        "Lou Maple (2015). Seeds in Acer. PhD thesis, Grove College.",
        "Pine Institute (2010). Needles. Report TR-7, Pine Institute.",
        "Ida van der Hazel and Birch and Sons (2021). Notes on the Canopy: A “Field” Guide to CO₂."
        " arXiv:2106.00002.",
    ],
    "dblp": [
        "María García and Jean-François Müller (2022). An 𝒪(n²) Bound for ϵ-Greedy Planting."
        " Advances in Tree Systems 35, TreeS 2022, New Orleans, LA, USA, November 28 - December 9,"
        " 2022, pp. 101–110. ACM.",
        "Sam Spruce and Łucja Wiąz (eds.) (2022). Advances in Tree Systems 35. ACM.",
        "Rowan Teak (2017). Proximal Pruning. arXiv:1707.00003.",
    ],
    "scholar": [
        "Xi Cedar (2021). ZeRO-Leaf: α-scale forests for $5 or $10."
        " 2021 Annual Tree Conference (ATC 21), pp. 551–564. PMLR.",
        "Uma Willow, Vera Šipka, Wyn O'Alder et al. (2020). Learning to weep: “why” and how—a"
        " survey. arXiv:2009.00004.",
    ],
    "zotero": [
        "Åsa Lindström and José de la Peña (1998). Bark, Sap & Roots: Is It Enough?"
        " Journal of Woodland Studies 12(3), pp. 45–67.",
        "Ann Oak, Bo Elm, Cy Fir, Di Yew, Ed Ash, Flo Box et al. (2023). β-Trees: Growing Forests"
        " with Dynamic β. arXiv:2301.00001. Accessed 2024-03-01.",
        "Pruning | A guide for the impatient (n.d.). Accessed 2024-03-01.",
    ],
}


@pytest.mark.parametrize("exporter", EXPECTED)
def test_every_entry_formats(load, style, exporter):
    text = (SAMPLES / f"{exporter}.bib").read_text(encoding="utf-8")
    bibliography = load(text)
    references = style(text).references(bibliography.entries)
    assert [unescape(re.sub("<.*?>", "", each.html)) for each in references] == EXPECTED[exporter]
    assert bibliography.findings == ()
    assert b"PRIVATE" not in pickle.dumps(bibliography)


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ("booktitle={Trees}, chapter=3, pages={1-9}", "Trees, chapter 3, pp. 1–9."),
        ("publisher={Grove}, chapter={Bark}", "Grove, Bark."),
        ("journal={J}, volume=621, eid={A11}, pages={A11}", "J 621, article A11."),
        ("journal={arXiv e-prints}, eid={arXiv:1901.00001}", "arXiv:1901.00001."),
        ("translator={Elm, Bo and Fir, Cy}", "Translated by Bo Elm and Cy Fir."),
        ("translator={O'Elm, Jr., Bo}", "Translated by Bo O'Elm Jr."),
        ("url={https://a.example}, urldate={2024-03-01}", "Accessed 2024-03-01."),
        ("note={Accessed: 2024-03-01}", "Accessed: 2024-03-01."),
        ("note={PMID: 1\nOriginal work: 1859\nevent-place: Rome}", "Original work: 1859."),
    ],
)
def test_fields_that_show(style, fields, shown):
    source = f"@misc{{a, author={{Oak}}, title={{T}}, year=2020, {fields}}}"
    [reference] = style(source).references(["a"])
    assert unescape(re.sub("<.*?>", "", reference.html)) == f"Oak (2020). T. {shown}"


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_byte_order_mark_and_other_newlines_change_nothing(load, newline):
    text = (SAMPLES / "zotero.bib").read_text(encoding="utf-8")
    assert load("\ufeff" + text.replace("\n", newline)) == load(text)


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"90% of \emph{all} R&D \& #1 a_b x^y", "90% of all R&D & #1 a_b x^y"),
        (r"From $5 to $10", "From $5 to $10"),
        (r"A \$5 tree_top for US\$", "A $5 tree_top for US$"),
        (r"$x_{t+1} \leq 2^{\Omega(n)}$", "xₜ₊₁ ≤ 2^(Ω(n))"),
        (r"$\pi_{\text{ref}}$ and $\mathbb{R}^d$", "πref and ℝᵈ"),
        (r"TD($\lambda$) in $1/\sqrt{T}$", "TD(λ) in 1/√(T)"),
        (r"{\em Old} {\bf style} \textsf{fonts} \mbox{too}", "Old style fonts too"),
        (r"\ours{} beats \unknown{them}", "ours beats them"),
        (r"Not \input{secret}\today read", "Not read"),
        (r"\href{https://example.org/a_b}{A post}", "A post"),
        (r"See \url{https://example.org/~a/b--c}", "See https://example.org/~a/b--c"),
        (r"Cut short \href", "Cut short"),
        ("Cafe\u0301", "Caf\u00e9"),
    ],
)
def test_tex_becomes_text(load, tex, text):
    assert load(f"@misc{{a, title={{{tex}}}}}").entries["a"].title == text


@pytest.mark.parametrize(
    ("field", "names", "has_more"),
    [
        ("Oak, Ann AND Bo Elm", ["Ann Oak", "Bo Elm"], False),
        ("Ann Oak, Bo Elm, Cy Fir, and Di Yew", ["Ann Oak", "Bo Elm", "Cy Fir", "Di Yew"], False),
        ("Ann Oak, Bo Elm and Cy Fir", ["Bo Elm Ann Oak", "Cy Fir"], False),  # as BibTeX reads it
        ("Ann Oak et al.", ["Ann Oak"], True),
        ("OpenAI and : and Ann Oak", ["OpenAI", "Ann Oak"], False),
        ("{Oak, Elm, Fir, Yew and Co.}", ["Oak, Elm, Fir, Yew and Co."], False),
        (" and ".join(["Oak, Ann"] * 5000), ["Ann Oak"] * 6, True),
    ],
    ids=lambda value: str(value)[:30],
)
def test_names(load, field, names, has_more):
    authors = load(f"@misc{{a, author={{{field}}}}}").entries["a"].authors
    assert ([str(name) for name in authors.first], authors.has_more) == (names, has_more)


@pytest.mark.parametrize(
    ("fields", "url"),
    [
        (r"doi={10.1000/a\_b}, eprint={2401.00001}", "https://doi.org/10.1000/a_b"),
        ("doi={https://dx.doi.org/10.1000/a<1>#}", "https://doi.org/10.1000/a%3C1%3E%23"),
        ("doi={10.48550/ARXIV.2401.00001}", "https://arxiv.org/abs/2401.00001"),
        ("url={https://arxiv.org/pdf/2401.00001v2.pdf}", "https://arxiv.org/abs/2401.00001"),
        ("eprint={2401.00001}, eprinttype={hal}", None),
        ("note={Replies to arXiv:2401.00001}", None),
        (r"url={https://example.org/a{\_}b\%20c\#d}", "https://example.org/a_b%20c#d"),
        (r"howpublished={\url{https://example.org/~a}}", "https://example.org/~a"),
        ("note={Seen at https://example.org/a.}", "https://example.org/a"),
        ("url={javascript:alert('https://example.org')}", None),
        ("url={file:///home/ann/paper.pdf}", None),
    ],
)
def test_the_link_of_an_entry(load, fields, url):
    assert load(f"@misc{{a, {fields}}}").entries["a"].url == url
