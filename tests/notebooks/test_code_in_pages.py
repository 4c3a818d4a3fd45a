"""`{python}` cells and inline values in Markdown."""

import pytest


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("```{python}\nx = 1\ny = x / 0\n```", "cell-failed docs/a.md:5"),
        ("- One\n- Two: `{python} print()`", "no-inline-value docs/a.md:4"),
        ("```{r setup, echo=FALSE}\n1\n```", "bad-cell docs/a.md:3"),
        ("```box\ntitle: It is `{python} 1`\n```", "code-not-run docs/a.md:4"),
    ],
)
def test_a_fault_is_reported_at_its_line(course, text, problem):
    assert course.write({"docs/a.md": f"# A\n\n{text}\n"}).problems() == [problem]
