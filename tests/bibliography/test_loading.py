import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mkcourse.bibliography import parsing

BEFORE, AFTER = "@misc{a, title={One}}\n", "\n@misc{c, title={Three}}\n"
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=80,
    suppress_health_check=list(HealthCheck),
)


def found(bibliography):
    return [(finding.rule, str(finding.location)) for finding in bibliography.findings]


def test_keys_are_found_in_any_letter_case(load):
    bibliography = load("@misc{Oak:20, title={One}}")
    assert bibliography.find("oAK:20").key == "Oak:20"
    assert bibliography.find("oak") is None


def test_habits_of_hand_kept_files(load):
    bibliography = load(
        """% kept by staff@example.org
        Free text, and ann@example.org (who reads it).
        % @misc{old, title={Gone}}
        @comment{
        @misc{older, title={Gone}}
        }
        @preamble{"\\newcommand{\\x}{y}"}
        @STRING{Jt = "Journal of " # {Trees}}
        @ARTICLE (a, Title="A {"}study{"}", Journal=jT, month=June, year=2020, pages=1-9,
          % note = {Not yet},
          keywords={x}, keywords={y}, annote={Cite as
        @misc{inner, title={Inner}}},),
        @misc{b}"""
    )
    a, b = bibliography.entries.values()
    assert (a.title, a.venue, a.pages, a.note) == ('A "study"', "Journal of Trees", "1–9", "")
    assert (a.location.line, b.location.line, bibliography.findings) == (9, 13, ())


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("@misc{B, title={Two, year={2021}}", "never closed"),
        ("@misc{B, title={Two}", "never closed"),
        ('@misc{B, title="Two, year=2021}', "brace"),
        ("@misc{B, title={Two}}, year={2021}}", "closed before its last field"),
        ("@misc{B, title={Two} year={2021}}", "comma is missing before `year"),
        ("@misc{B title={Two}}", "a key and a comma expected"),
        ("@misc{B, title {Two}}", "`=` expected"),
        ("@misc B,\n title={Two}}", "`{` expected"),
    ],
)
def test_a_broken_entry_is_reported_and_loses_no_other(load, entry, cause):
    bibliography = load(BEFORE + entry + AFTER)
    assert found(bibliography) == [("bib-syntax", "1.bib:2")]
    assert cause in bibliography.findings[0].message
    assert (list(bibliography.entries), bibliography.broken_keys) == (["a", "c"], {"b"})


@pytest.mark.parametrize("entry", ["@misc{title={Two}}", "@misc{, title={Two}}"])
def test_an_entry_needs_a_key(load, entry):
    [finding] = load(entry).findings
    assert "a key and a comma expected" in finding.message


def test_a_spare_brace_further_on_does_not_hide_an_entry(load):
    bibliography = load("@misc{b, title={Two, year={2021}}" + AFTER + "}")
    assert (found(bibliography), list(bibliography.entries)) == ([("bib-syntax", "1.bib:1")], ["c"])


@pytest.mark.parametrize(
    "fields",
    [
        "title=" + "{" * 5000 + "}" * 5000,
        "title={" + "x" * (parsing.MAX_TEXT + 1) + "}",
        "abstract={" + "x" * parsing.MAX_ENTRY + "}",
    ],
    ids=["nesting", "field", "entry"],
)
def test_limits(load, fields):
    bibliography = load(f"{BEFORE}@misc{{b, {fields}}}{AFTER}")
    assert found(bibliography) == [("over-limit", "1.bib:2")]
    assert list(bibliography.entries) == ["a", "c"]


def test_strings_cannot_grow_without_end(load):
    bibliography = load("@string{s = {ha}}\n" + "@string{s = s # s}\n" * 60)
    assert {finding.rule for finding in bibliography.findings} == {"over-limit"}


def test_an_unreadable_file_loses_no_other(load):
    bibliography = load("\n@misc{b, title={Café}}".encode("cp1252"), BEFORE)
    assert found(bibliography) == [("unreadable-file", "1.bib:2")]
    assert list(bibliography.entries) == ["a"]


def test_an_undefined_string(load):
    assert found(load("@article{a, journal=jmlr}")) == [("bib-undefined-string", "1.bib:1")]
    assert found(load("@string{jmlr={J}}", "@article{a, journal=jmlr}")) == []


def test_crossref(load):
    child = "@incollection{a, title={Bark}, pages={3}, crossref={BOOK}}"
    assert found(load(child)) == [("bib-unknown-crossref", "1.bib:1")]
    parents = "@book{book, title={Trees}, xdata={x}, crossref={a}} @xdata{x, date={2015}}"
    bibliography = load(child, parents)
    entry = bibliography.entries["a"]
    assert (entry.title, entry.venue, entry.year, found(bibliography)) == (
        "Bark",
        "Trees",
        "2015",
        [],
    )
    assert "book" in bibliography.containers and "x" not in bibliography.entries


@pytest.mark.parametrize(
    ("first", "second", "rule"),
    [
        ("a, title={One}", "A, title={Two}", "bib-duplicate-key"),
        ("a, title={One}, author={Oak, Ann}", "A, author={Ann Oak}, title={One}", None),
        ("a, doi={10.1000/X}", "b, url={https://doi.org/10.1000/x}", "bib-duplicate-work"),
        ("a, eprint={2401.00001v2}", "b, journal={arXiv:2401.00001}", "bib-duplicate-work"),
        ("a, title={{KL}}, author={Öz, A}", "b, title={kl.}, author={A Oz}", "bib-duplicate-work"),
        ("a, title={On KL}, author={Oak}", "b, title={On KL}, author={Elm}", None),
        ("a, title={On C}, author={Oak}", "b, title={On C++}, author={Oak}", None),
        ("a, title={T}, author={Oak}", "b, title={T}, author={Oak}, edition=2", None),
    ],
)
def test_duplicates(load, first, second, rule):
    bibliography = load(f"@book{{{first}}}", f"\n@book{{{second}}}")
    assert found(bibliography) == ([(rule, "2.bib:2")] if rule else [])


def test_a_copy_in_the_same_file_is_a_warning(load):
    assert found(load(BEFORE + BEFORE)) == [("bib-duplicate-work", "1.bib:2")]


def test_a_crossref_may_name_an_alias(load):
    bibliography = load("@inbook{a, crossref={old}} @book{b, ids={old}, year=2015}")
    assert (bibliography.entries["a"].year, bibliography.findings) == ("2015", ())


@pytest.mark.parametrize(
    ("fields", "macro"),
    [
        (r"journal={\aap}", r"\aap"),
        (r"title={On $\myset$}", r"\myset"),
        (r"author={\me{Ann} Oak}", r"\me"),
        (r"note={\toappear}", r"\toappear"),
        (r"title={\texttt{a} \LaTeX{} \"o \S 2 $\left(\det \bm{A}\right)$}", None),
        (r"abstract={\ours}, file={C:\Users\ann}, url={https://a.example/\~b}", None),
    ],
)
def test_an_unknown_macro(load, fields, macro):
    bibliography = load(f"\n@misc{{a, {fields}}}")
    assert found(bibliography) == ([("bib-unknown-macro", "1.bib:2")] if macro else [])
    assert all(f"`{macro}`" in finding.message for finding in bibliography.findings)


def test_an_edit_parses_only_what_it_can_change(load, monkeypatch):
    text = "@string{j={Trees}}\n@article{a, journal=j}\n@misc{b, title={One}}\n@misc{broken, x}"
    load(text)
    parsed, parse = [], parsing.parse_block
    monkeypatch.setattr(parsing, "parse_block", lambda *a: parsed.append(a[0].key) or parse(*a))
    edited = load("\n" + text.replace("One", "Two"))
    assert parsed == ["b"]
    assert (edited.entries["a"].location.line, edited.findings[0].location.line) == (3, 5)
    assert load(text.replace("Trees", "Woods")).entries["a"].venue == "Woods"


def test_a_cached_bibliography_imports_no_parser(load, tmp_path):
    script = (
        "import sys, pathlib, mkcourse.bibliography as b, mkcourse.cache as c; p = pathlib.Path()\n"
        "assert b.load_bibliography(p, ['1.bib'], c.Cache(p / 'other')).find('a')\n"
        "print(*sorted({'pybtex', 'pylatexenc', 'mkdocs_bibtex'} & sys.modules.keys()))"
    )
    load(BEFORE)
    cold, warm = (
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split() for _ in "12"
    )
    assert (cold, warm) == ([b"pybtex", b"pylatexenc"], [])


@seeded
@given(st.integers(0, 4), st.data())
def test_losing_a_delimiter_is_reported_at_that_entry_alone(load, broken, data):
    entries = [
        f'@book{{k{n},\n  title = {{On {{KL}} {n}}},\n  author = "Oak, Ann",\n  year = 2020\n}}\n'
        for n in range(5)
    ]
    text = entries[broken]
    places = [i for i, mark in enumerate(text) if mark in '{}"=' or text.startswith(",\n", i)]
    place = data.draw(st.sampled_from(places))
    entries[broken] = text[:place] + text[place + 1 :]
    bibliography = load("".join(entries))
    assert found(bibliography) == [("bib-syntax", f"1.bib:{5 * broken + 1}")]
    assert list(bibliography.entries) == [f"k{n}" for n in range(5) if n != broken]


TEX = [
    *',$^_~%&" =',
    " and ",
    "\\ ",
    "{}",
    "{,}",
    r"\'",
    r"\frac",
    r"\href",
    "von",
    "<script>",
    "é",
]


@seeded
@given(st.lists(st.sampled_from(TEX), max_size=12).map("".join))
def test_any_text_in_any_field_formats_and_stays_text(style, text):
    names = ["author", "editor", "title", "journal", "year", "pages", "note", "edition", "type"]
    fields = "".join(f"{name}={{{text}}}," for name in names)
    source = f"@misc{{a, {fields} url={{https://example.org/{text}}}}}"
    [reference] = style(source).references(["a"])
    assert "<script" not in reference.html and reference.html.count("<a ") == 1
