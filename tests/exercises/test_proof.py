"""The build finds each exercise, and proves it in a real kernel."""

from textwrap import indent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courses import cell, exercise, line_of, notebook
from mkcourse.exercises.discovery import find_exercises
from mkcourse.exercises.proof import proof_findings
from mkcourse.notebooks.model import Run
from mkcourse.notebooks.reading import parse_ipynb

DOUBLE = "def double(x):\n    ### BEGIN SOLUTION\n    return {}\n    ### END SOLUTION"
RIGHT = DOUBLE.format("x + x  # twice over")
CHECK = '#| tags: [check]\nassert double(4) == 8, "Twice 4 is 8."'
HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"


FAULTY = {
    "wrong": (exercise(DOUBLE.format("x + 2"), CHECK), "solution-fails", "assert"),
    "raises": (exercise(DOUBLE.format("x / 0"), CHECK), "solution-fails", "assert"),
    "hidden": (
        exercise(DOUBLE.format("8"), CHECK + "\n" + HIDDEN.format("assert double(1) == 2")),
        "solution-fails",
        "double(1)",
    ),
    "leaning": (
        exercise(RIGHT, f"#| tags: [check]\n{HIDDEN.format('n = 4')}\nassert double(n) == 8"),
        "solution-fails",
        "double(n)",
    ),
    "not-alone": (
        cell("two = 2") + exercise(DOUBLE.format("two * x"), CHECK),
        "solution-fails",
        "assert",
    ),
    "private-setup": (
        "??? solution\n\n"
        + indent(cell("#| tags: [setup]\ntwo = 2"), "    ")
        + exercise(DOUBLE.format("two * x"), CHECK),
        "solution-fails",
        "assert",
    ),
    "broken": (exercise(DOUBLE.format("x +"), CHECK), "cell-failed", "return x +"),
    "idle": (exercise(RIGHT, "#| tags: [check]\nassert callable(double)"), "stub-passes", "assert"),
    "unmarked": (exercise("def double(x):\n    return 2 * x", CHECK), "stub-passes", "assert"),
    "unchecked": (exercise(RIGHT), "stub-passes", "!!! exercise"),
    "idle-in-page": (
        exercise(RIGHT, f"#| tags: [check]\nassert double\n{HIDDEN.format('assert double(1)')}"),
        "stub-passes",
        "assert double\n",
    ),
}


def test_each_fault_is_reported_once_at_its_line(course):
    pages = {f"docs/{name}.md": f"# A\n\n{text}" for name, (text, *_) in FAULTY.items()}
    findings = course.write(pages).findings()
    assert {f["path"]: (f["rule"], f["line"]) for f in findings} == {
        f"docs/{name}.md": (rule, line_of(text, words) + 2)
        for name, (text, rule, words) in FAULTY.items()
    }
    assert len(findings) == len(FAULTY)
    by_page = {f["path"][5:-3]: f"{f['message']} {f['hint']}" for f in findings}
    assert "Twice 4 is 8.\n  double(4) is 6" in by_page["wrong"]
    assert "docs/raises.md:8: return x / 0" in by_page["raises"]
    assert "tagged `setup`" in by_page["not-alone"]


def test_sound_exercises_build_and_publish_no_answer(course):
    endless = "def count(n):\n  while n < 3:\n    n += 0\n    n += 1  # SOLUTION\n  return n"
    apart = cell("def half(x):\n    return x / int(open('key.txt').read())  # twice over")
    course.write({
        "docs/a.md": "# A\n\n"
        + exercise("base = 2", DOUBLE.format("base * x * one  # twice over"),
                   CHECK + "\n" + HIDDEN.format("assert double(7391583) == 14783166"))
        + exercise(endless, "#| tags: [check]\nassert count(0) == 3")
        + exercise("def half(x):\n    pass", "#| tags: [check]\nassert half(4) == 2")
        + indent("??? solution\n\n" + indent(apart, "    "), "    ")
        + cell("#| tags: [setup]\none = 1")
        + cell("print('it gives', double(21))"),
        "docs/key.txt": "0_0_0_2",
        "notebooks/n.ipynb": notebook(
            ("markdown", "# N"), RIGHT, ("markdown", "Then:"),
            ("code", "eight = 8\nassert double(4) == eight", "check"), "print('so', eight)",
        ),
    })  # fmt: skip
    course.build()
    assert "it gives 42" in course.text("a")
    assert "so 8" in course.text("notebooks/n")
    assert course.files_holding("twice over") == course.files_holding("7391583") == []
    assert course.files_holding("0_0_0_2") == []


def test_the_proof_follows_its_data_and_not_the_prose(course):
    text = exercise(DOUBLE.format("x * int(open('d.txt').read())"), CHECK)
    course.write({"docs/a.md": f"# A\n\n{text}", "docs/d.txt": "2"}).build()
    course.write({"docs/a.md": f"# A\n\nMore words.\n\n{text}"})
    assert "Running" not in course.run("mkcourse", "check").output
    assert course.write({"docs/d.txt": "3"}).problems() == ["solution-fails docs/a.md:16"]


def exercises_in(*cells):
    return find_exercises(parse_ipynb("notebooks/n.ipynb", notebook(*cells)))


def test_a_notebooks_exercise_is_a_solution_and_the_checks_after_it():
    check = ("code", "assert double(1)", "check")
    (found,) = exercises_in(
        ("code", "import math", "setup"), RIGHT, "x = 1", check, RIGHT, check, check
    )
    assert (found.setup_cells, found.editor_cells, found.check_cells) == ((1,), (5,), (6, 7))
    assert found.solution.text == "def double(x):\n    return x + x  # twice over"
    assert found.solution.at(2).line == 3


def faults_in(*cells):
    read = parse_ipynb("notebooks/n.ipynb", notebook(*cells))
    found = proof_findings(read, find_exercises(read), Run())
    return [(each.rule, each.location.cell, each.location.line) for each in found]


@pytest.mark.parametrize(
    ("test", "is_idle"),
    [
        ("double(1) == 3", True),
        ("double(1) == 3, 'Twice.'", True),
        ("np.isclose(double(1), 3)", True),
        ("(double(v) == 3).all()", True),
        ("assert (double(1) == 3, 'Twice.')", True),
        ("def test_double():\n    assert double(1) == 3", True),
        ("unittest.main(argv=[''], exit=False)", True),
        ("def test_double():\n    assert double(1) == 2\ntest_double()", False),
        ("assert (double(1), double(2)) == (2, 4)", False),
        ("np.testing.assert_allclose(double(1), 2)", False),
        ("print(double(1) == 2)", False),
        ("with pytest.raises(TypeError):\n    double(1) < None", False),
    ],
)
def test_a_test_that_cannot_fail_is_reported(test, is_idle):
    check = ("code", f"assert double(0) == 0\n{test}", "check")
    assert faults_in(RIGHT, check) == [("idle-check", 2, 2)] * is_idle


def test_a_check_may_not_lean_on_the_solutions_import():
    check = ("code", "assert math.isclose(root, 2)", "check")
    hidden = "import math  # SOLUTION"
    assert faults_in(f"{hidden}\nroot = 2", check) == [("hidden-import", 2, 1)]
    assert faults_in(("code", "import math", "setup"), f"{hidden}\nroot = 2", check) == []
    assert faults_in(hidden, check) == []


def test_a_check_that_other_code_parts_from_its_stub_is_noted():
    check = ("code", "assert double(1)", "check")
    assert faults_in(RIGHT, "double(3)", check) == [("stray-check", 3, 1)]


@given(st.permutations(range(4)))
def test_ids_do_not_depend_on_the_order_of_exercises(order):
    sources = [RIGHT, RIGHT, "a = 1  # SOLUTION", "print(1)  # SOLUTION"]

    def ids(numbers):
        cells = [c for n in numbers for c in (sources[n], ("code", f"assert {n}", "check"))]
        return {each.checks[0].text: each.id for each in exercises_in(*cells)}

    assert ids(order) == ids(range(4))
    assert len(set(ids(order).values())) == 4
