"""An assignment's two notebooks, and the real nbgrader grading the one against the other."""

import json
import os
import re
import sys
import sysconfig

import nbformat
import pytest

from courses import Course, notebook, page

STUB = "# YOUR CODE HERE\n    raise NotImplementedError()"
PAGE = """
!!! exercise "Doubling" {#doubling}

    ```{python}
    def double(x):
        ### BEGIN SOLUTION
        return x + x  # HUSHED
        ### END SOLUTION
    ```

    ```{python}
    #| tags: [check]
    assert double(2) == 4
    ```

    ```{python}
    #| tags: [check]
    assert double(0) == 0
    # begin hidden tests
    assert double(5) == 10, "HUSHED"
    # end hidden tests
    ```

    ??? solution

        HUSHED: add it to itself.

        ```{python}
        #| tags: [check]
        #| points: 4
        assert double(-1) == -2, "HUSHED"
        ```

Why is it even?

??? solution

    HUSHED, since

    ```python
    ### BEGIN SOLUTION
    2 * x
    ### END SOLUTION
    ```
"""


def lab():
    """With otter's mark in one cell, and nbgrader's own metadata in two."""
    cells = json.loads(
        notebook(
            ("raw", "---\nkind: assignment\npoints: 10\n---"),
            ("markdown", "# Halving"),
            "def half(x):\n    result = x / 2  # SOLUTION HUSHED\n    return result",
            ("code", "assert half(4) == 2", "check"),
            "### BEGIN HIDDEN TESTS\nassert half(1) == 0.5, 'HUSHED'\n### END HIDDEN TESTS",
            ("markdown", "HUSHED: it is not whole."),
        )
    )
    test, answer = (cell["metadata"] for cell in cells["cells"][4:])
    test["nbgrader"] = {"grade": True, "solution": False, "grade_id": "odd", "points": 3}
    answer["nbgrader"] = {"grade": True, "solution": True, "grade_id": "why", "points": 2}
    return json.dumps(cells)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("graded"))
    course.set(site_repository="https://github.com/ann/trees/tree/gh-pages/")
    course.write({"docs/ps.md": page(PAGE, kind="assignment", title="Doubling", points=20)})
    course.write({"notebooks/lab.ipynb": lab()})
    return course.build().build(env={"MKCOURSE_AUDIENCE": "instructor"})


def learners(course, url):
    return (course.site / url / f"{url.rpartition('/')[2]}.ipynb").read_text()


def instructors(course, url):
    name = f"{url.rpartition('/')[2]}.ipynb"
    return (course.root / "site-instructor" / url / "solutions" / name).read_text()


def filled_in(text, *replacements):
    filled = nbformat.reads(text, 4)
    for old, new in replacements:
        (cell,) = [cell for cell in filled.cells if old in cell.source]
        cell.source = cell.source.replace(old, new)
    return nbformat.writes(filled)


def test_nbgrader_autogrades_the_learners_download(built, tmp_path, monkeypatch):
    # nbgrader runs `alembic` by name, and adds to `sys.path`, which the cache of runs follows.
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setattr(sys, "path", list(sys.path))
    from nbgrader.apps import NbGraderAPI  # slow to import
    from nbgrader.coursedir import CourseDirectory

    ps, lab = learners(built, "ps"), learners(built, "notebooks/lab")
    files = {
        "source/hw/ps.ipynb": instructors(built, "ps"),
        "source/hw/lab.ipynb": instructors(built, "notebooks/lab"),
        "submitted/right/hw/ps.ipynb": filled_in(ps, (STUB, "return 2 * x")),
        "submitted/right/hw/lab.ipynb": filled_in(
            lab, ("...", "x / 2"), ("YOUR ANSWER HERE", "It is odd.")
        ),
        # It passes every check that its learner can see.
        "submitted/wrong/hw/ps.ipynb": filled_in(ps, (STUB, "return x * x")),
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    grader = NbGraderAPI(CourseDirectory(root=str(tmp_path), course_id="trees"))
    steps = [grader.generate_assignment("hw")]
    steps += [grader.autograde("hw", who) for who in ("right", "wrong")]
    assert all(step["success"] for step in steps), steps

    with grader.gradebook as book:
        graded = [("ps", "right"), ("ps", "wrong"), ("lab", "right")]
        found = [book.find_submission_notebook(name, "hw", who) for name, who in graded]
        assert [(each.score, each.max_score, each.needs_manual_grade) for each in found] == [
            (20, 20, False),
            (8, 20, False),
            (8, 10, True),  # the written answer is for a person to mark
        ]
        assert {grade.name for grade in found[2].grades} >= {"odd", "why"}
    # An instructor may hand out nbgrader's own release instead.
    released = [file.read_text() for file in (tmp_path / "release/hw").iterdir()]
    assert len(released) == 2 and "HUSHED" not in "".join(released)


def test_only_the_instructors_notebook_has_solutions(built):
    assert built.files_holding("HUSHED") == []
    assert "with solutions" not in built.text("ps")
    for url, secrets in [("ps", 5), ("notebooks/lab", 3)]:
        nbformat.validate(nbformat.reads(instructors(built, url), 4))
        assert instructors(built, url).count("HUSHED") == secrets
        name = f"{url}/{url.rpartition('/')[2]}.ipynb"
        assert (built.root / "site-instructor" / name).read_text() == learners(built, url)


def test_the_learners_notebook_has_stubs_checks_and_a_cell_to_answer_in(built):
    cells = nbformat.reads(learners(built, "ps"), 4).cells
    graded = [(c.metadata.nbgrader, c.source) for c in cells if "nbgrader" in c.metadata]
    assert [(each.grade_id, each.get("points"), source) for each, source in graded] == [
        ("doubling-answer-1", None, f"def double(x):\n    {STUB}"),
        ("doubling-check-1", 8, "assert double(2) == 4"),
        ("doubling-check-2", 8, "assert double(0) == 0"),
        ("doubling-check-3", 4, "# Hidden tests run here when this is graded."),
        ("answer-1", 0, "YOUR ANSWER HERE"),
    ]


def test_colab_opens_the_learners_notebook_where_the_site_is_on_github(built):
    for url in ("ps", "notebooks/lab"):
        href = built.article(url).css_first("a[href*=colab]").attrs["href"]
        path = href.removeprefix(
            "https://colab.research.google.com/github/ann/trees/blob/gh-pages/"
        )
        assert (built.site / path).read_text() == learners(built, url)


def test_colab_gets_a_notebook_without_its_styles_but_not_without_its_data(course):
    course.set(site_repository="https://github.com/ann/trees/tree/main/docs")
    for name, needs in [("a", "matplotlibrc"), ("b", "data.csv")]:
        cells = notebook(f"open('{needs}').close()", "x = 'HUSHED'  # SOLUTION")
        course.write({f"notebooks/{name}.ipynb": cells, f"notebooks/{needs}": ""})
    html = course.build().article("notebooks/a").html + course.article("notebooks/b").html
    assert re.findall(r"blob/main/docs/([^\"]+)", html) == ["notebooks/a/a.ipynb"]
    assert {"notebooks/a/a.ipynb", "notebooks/a/a.zip"} <= course.published().keys()
    assert course.files_holding("HUSHED") == []


def test_open_solutions_are_a_second_download_and_points_add_up(course):
    checks = [("code", f"assert x > {n}", "check") for n in range(3)]
    front = ("raw", "---\nkind: assignment\npoints: 10\nsolutions: 2020-01-01\nexecute: false\n---")
    course.write({"notebooks/a.ipynb": notebook(front, "x = 4242  # SOLUTION", *checks)}).build()
    mine, solved = (
        json.loads((course.site / "notebooks/a" / link.attrs["href"]).read_text())["cells"]
        for link in course.article("notebooks/a").css("a[download]")
    )
    assert "4242" not in str(mine) and "4242" in str(solved)
    assert [cell["metadata"]["nbgrader"]["points"] for cell in mine[1:]] == [3.33, 3.34, 3.33]


@pytest.mark.parametrize(("points", "problem"), [("lots", "bad-value"), (11, "too-many-points")])
def test_points_that_cannot_be_meant(course, points, problem):
    cell = f"```{{python}}\n#| points: {points}\n#| eval: false\n1\n```"
    course.write({"docs/a.md": page(cell, kind="assignment", points=10)})
    assert [each.split()[0] for each in course.problems()] == [problem]
