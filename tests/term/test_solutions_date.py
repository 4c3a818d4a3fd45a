"""A page's solutions are published at its own moment, and no other page's with them."""

import json

import pytest

from courses import lesson, notebook, page
from mkcourse.hook.loading import load_site

MOMENT = "2027-03-29 07:00"  # in UTC: week 5 Mon 09:00 in Berlin, the day after the clocks change
DATES = {"kind": "assignment", "due": "week 4 Fri 17:00", "solutions": "week 5 Mon 09:00"}
BODY = """
??? question "Why do trees have rings?"

    ??? solution

        HUSH1 Wood grows faster in the spring than in the autumn.

??? solution

    See ![the rings](HUSH2.svg), and [the worked page](worked.md).

```python
rings = "HUSH3"  # SOLUTION
```

[The helper](helper.py)
"""


@pytest.fixture
def term(course):
    lab = json.loads(notebook(("markdown", "# Lab"), "print('HUSH' + '4')  # SOLUTION"))
    lab["metadata"] = {"mkcourse": DATES}
    return course.set(term_start="2027-03-01", timezone="Europe/Berlin").write(
        {
            "docs/hw.md": page(BODY, title="Rings", notebook="shared.ipynb", **DATES),
            "docs/HUSH2.svg": "<svg xmlns='http://www.w3.org/2000/svg'><!-- HUSH2 --></svg>",
            "docs/worked.md": "# Worked\n\nHUSH5",
            "docs/helper.py": "x = 'INHELPER'  # SOLUTION\n",
            "notebooks/lab.ipynb": json.dumps(lab),
            "notebooks/shared.ipynb": notebook(("markdown", "INHELPER", "solution")),
            "docs/other.md": lesson("Other", "??? solution\n\n    ELSEWHERE9"),
        }
    )


@pytest.mark.parametrize("publish_solutions", [False, True])
def test_solutions_come_out_at_their_moment_with_a_warm_cache(term, set_clock, publish_solutions):
    term.set(publish_solutions=publish_solutions)
    set_clock(MOMENT, -1)
    assert term.build().files_holding("HUSH") == term.files_holding("INHELPER") == []
    assert "Solutions Mon 29 March 2027, 09:00 CEST" in " ".join(
        term.article("hw").text(separator=" ").split()
    )
    assert bool(term.files_holding("ELSEWHERE9")) == publish_solutions
    waiting = load_site(term.root / "mkdocs.yml", "learner", execute=False).course
    assert waiting.next_release == set_clock(MOMENT)

    term.build()
    assert term.files_holding("HUSH1") == ["hw/index.html", "questions.apkg"]
    assert term.files_holding("HUSH2") == ["HUSH2.svg", "hw/index.html"]
    assert "HUSH3" in term.text("hw") and "HUSH5" in term.text("worked")
    assert "HUSH4" in term.text("notebooks/lab") and "Assignment 2" in term.text("notebooks/lab")
    assert "Not published" not in term.text("hw")
    assert bool(term.files_holding("ELSEWHERE9")) == publish_solutions
    assert bool(term.files_holding("INHELPER")) == publish_solutions


def test_the_audit_guards_solutions_until_their_moment(course, set_clock):
    course.set(term_start="2027-03-01", timezone="Europe/Berlin")
    answer = "Wood grows faster in the spring than in the autumn."
    course.write({"docs/hw.md": page(f"??? solution\n\n    {answer}", **DATES)})
    course.write({"docs/copy.txt": answer})
    set_clock(MOMENT, -1)
    assert "[leak]" in course.run("mkdocs", "build").output
    set_clock(MOMENT)
    course.build()


def test_an_open_solution_cannot_show_a_closed_one(course):
    cell = "#| label: answer\nprint('HID' + 'DEN')  # SOLUTION"
    course.write({"notebooks/lab.ipynb": notebook(cell)})
    course.write(
        {"docs/a.md": page("??? solution\n\n    ![[lab.ipynb#answer]]", solutions="2020-01-01")}
    )
    assert course.problems() == ["private-target docs/a.md:7"]
    assert course.set(rules={"private-target": "off"}).build().files_holding("HIDDEN") == []


@pytest.mark.parametrize(("typed", "rule"), [("soon", "bad-value"), ("week 2", "no-term-start")])
def test_solutions_with_a_date_that_is_not_known_stay_private(course, typed, rule):
    course.write({"docs/a.md": page("??? solution\n\n    HIDDEN", solutions=typed)})
    assert course.set(publish_solutions=True).problems() == [f"{rule} docs/a.md:2"]
    assert course.set(rules={rule: "off"}).build().files_holding("HIDDEN") == []


def test_a_notebook_that_is_an_assignment_still_waits_for_its_lesson(course):
    course.set(kinds={"notebooks/*": "assignment"})
    course.write({"notebooks/lab.ipynb": notebook(("markdown", "# Lab"), ("markdown", "HIDDEN"))})
    assert "Assignment 1" in course.build().text("notebooks/lab")
    course.write({"docs/a.md": lesson("A", notebook="lab.ipynb", release="2999-01-01")})
    assert course.build().files_holding("HIDDEN") == []
