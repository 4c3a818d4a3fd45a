"""What a teacher gets wrong in a first course is reported, with the cure."""

import pytest

from courses import lesson, notebook, page


def said(course):
    (found,) = [finding for finding in course.findings() if finding["severity"] != "note"]
    return f"{found['rule']}:{found['line']} {found['message']} {found['hint']}"


@pytest.mark.parametrize(
    ("wrong", "finding", "cure", "right"),
    [
        (page(time="5 min"), "missing-kind:1", "`kind: lesson`", page(title="Further reading")),
        (page(covers="a"), "missing-kind:1", "`kind: week`", page(kind="week", covers="a")),
        ("# A\n\n<!-- notes: Hi. -->", "missing-kind:1", "`kind: deck`", "`<!-- notes: Hi. -->`"),
        (page(kind="leson", time="5 min"), "bad-value:2", "`lesson`", lesson("B")),
        ("---\nkind:lesson\ntitle: B\n---", "bad-yaml:2", "after `kind:`", lesson("B")),
        ("---\nog:type: a\nb: c: d\n---", "bad-yaml:3", "quotes", "---\nog:type: a\n---"),
        ('??? questoin "Q"\n    A', "misspelt-block:1", "`question`", '??? quotation "Q"\n    A'),
        (r"\citep[p. 3]{a, b}", "latex-citation:1", "`[@a; @b]`", r"`\cite{a}`"),
        (r"$\eqref{a}$", "unknown-label:1", r"\label{name}", r"$$a \label{a}$$ $\eqref{a}$"),
        (r"$\alpah$", "bad-math:1", "extra.course.macros", r"$\alpha$"),
        (r"$\frac{a}{b$", "bad-math:1", "braces", r"$\frac{a}{b}$"),
        ("![[tide.png]]", "broken-embed:1", "![description](path)", "x"),
        ("![[harbour.ipynb]]", "broken-embed:1", "`[[harbour.ipynb]]`", "[[harbour.ipynb]]"),
        ("![[harbor.ipynb#a]]", "broken-embed:1", "mean `harbour.ipynb`", "x"),
        (lesson("B", notebook="sea.ipynb"), "unknown-id:4", "in `notebooks/`", lesson("B")),
    ],
)
def test_a_slip_in_a_page(course, wrong, finding, cure, right):
    course.write({"docs/m/a.md": lesson("A"), "notebooks/harbour.ipynb": notebook()})
    report = said(course.write({"docs/m/b.md": wrong}))
    assert report.startswith(f"{finding} ")
    assert cure in report
    assert course.write({"docs/m/b.md": right}).problems() == []


def test_a_page_away_from_lessons_needs_no_kind(course):
    setup = page(time="5 min")
    course.write({"docs/a.md": lesson("A"), "docs/setup.md": setup, "docs/help/setup.md": setup})
    assert course.problems() == []


def test_a_lesson_outside_the_docs_folder(course):
    course.set(kinds={"*.md": "lesson"}).write({"README.md": "# Trees", "a.md": lesson("A")})
    assert course.write({"notebooks/b.md": lesson("B")}).problems() == [
        "misplaced-page a.md:2",
        "misplaced-page notebooks/b.md:2",
    ]
    included = '--8<-- "a.md"\n\n--8<-- "notebooks/b.md"'
    assert course.write({"docs/index.md": included}).problems() == []


@pytest.mark.parametrize("path", ["My Library.bib", "docs/refs.bib"])
def test_a_bibliography_under_another_name(course, path):
    course.write({path: "@misc{oak20, title={Oak}}", "docs/a.md": "[@oak20]"})
    assert f"list `{path}` under" in said(course)
    assert course.set(bib_file=path).problems() == []
    assert "bib_file" not in said(course.write({"docs/a.md": "[@zzz]"}))


def test_a_setting_that_is_not_indented(course):
    assert "Indent it" in said(course.configure(extra={"course": None, "timeout": 3}))
    assert course.configure(extra={"course": None, "social": []}).problems() == []
    assert course.configure(extra={"id": "of-the-theme"}).problems() == []


def test_a_misspelt_folder_in_nav(course):
    course.write({"docs/1-tides/a-long-name.md": ""}).configure(nav=["1-tide/"])
    assert "Did you mean `1-tides`?" in said(course)


def test_a_failed_cell_shows_the_authors_lines_and_not_a_librarys(course):
    cell = "import numpy\ndef load():\n    numpy.loadtxt('no.csv')\nload()"
    course.write({"notebooks/a.ipynb": notebook(cell), "notebooks/b.ipynb": notebook("import no")})
    missing_file, missing_package, _ = course.run("mkcourse", "check").stdout.split("\n\n")
    headline, *frames, _, hint = missing_file.splitlines()
    assert headline.endswith("[cell-failed]")
    assert frames == ["  |   line 4: load()", "  |   line 3: numpy.loadtxt('no.csv')"]
    assert "the folder of its page or notebook" in hint
    assert missing_package.count("import no") == 1
    assert "requirements.txt" in missing_package


def test_a_private_solution_offers_no_printing_with_answers(course):
    course.write({"docs/a.md": "??? solution\n\n    Oak."})
    assert not course.build().html("a").css("course-print")
    assert course.set(publish_solutions=True).build().html("a").css("course-print")
