import pytest

from mkcourse.findings import Location
from mkcourse.solution_regions import learner_code, learner_prose

STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


def locate(line):
    return Location("a.py", line)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a\n### BEGIN SOLUTION\nkey\n### END SOLUTION\nb", f"a\n{STUB}\nb"),
        ("#begin solution\nkey\n# End Solution ##", STUB),
        ("# BEGIN SOLUTION (3 points)\nkey  # END SOLUTION", STUB),
        (
            "def f():\n\t# BEGIN SOLUTION\n\tkey\n\t# END SOLUTION",
            "def f():\n\t# YOUR CODE HERE\n\traise NotImplementedError()",
        ),
        ("a\n### BEGIN HIDDEN TESTS\nkey\n### END HIDDEN TESTS", "a"),
        ("a\n# BEGIN IGNORE\nkey\n# END IGNORE\nkey  # IGNORE\nseed(4)  # SEED", "a"),
        (
            '# BEGIN SOLUTION NO PROMPT\nkey\n# END SOLUTION\n""" # BEGIN PROMPT\nx = ...\n'
            '"""; # END PROMPT\nkey # SOLUTION NO PROMPT',
            "x = ...",
        ),
        ("a, b['c'] = key  # SOLUTION\nx: int = key # solution", "a, b['c'] = ...\nx: int = ..."),
        ("  f(key, k=2)  # SOLUTION\nx == key  # Solution", "  ...\n..."),
        ("x = f(\n    key,\n)  # SOLUTION\ny = [  # SOLUTION\n    key]", "x = ...\ny = ..."),
        ("# SOLUTION START\nkey\n# SOLUTION END", STUB),
        ("# START SOLUTION\nkey\n# END SOLUTION", STUB),
        ('# %%\na\n# %% tags=["Solution"]\nkey\n# %%\nb', "# %%\na\n# %%\nb"),
        ("# %%\n#| tags:\n#|   - solution\nkey\n# %%\nb", "# %%\nb"),
        ("# %% [markdown]\n# ??? solution\n#\n#     key\n# %%\nb", "# %%\nb"),
        ('# %% nbgrader={"solution": true}\nkey', f'# %% nbgrader={{"solution": true}}\n{STUB}'),
    ],
)
def test_a_learner_gets_a_stub(code, expected):
    found = learner_code(code, "python", locate)
    assert (found.text, found.findings) == (expected, ())


def test_a_stub_is_a_comment_of_the_codes_language():
    code = "// BEGIN SOLUTION\nkey\n// END SOLUTION"
    assert learner_code(code, "java", locate).text == "// YOUR CODE HERE"
    assert learner_code("x <- key # SOLUTION", "R", locate).text == "x <- NULL  # YOUR CODE HERE"


@pytest.mark.parametrize(
    "code",
    [
        "x = solve(a, b)  # solution of the system",
        "# Begin solution of the equation",
        "print('### BEGIN SOLUTION')",
        "seed(0)  # seed\nf()  # type: ignore\npass  # ignore",
        "x = f(); // solution\nfind('#SOLUTION')",
        "# We need a back-end solution",
        "# Put your code between BEGIN SOLUTION and END SOLUTION",
        "# start solution",
        '# %% tags=["buffer-solution"]\nph = 7',
    ],
)
def test_code_that_only_uses_the_words_is_left_alone(code):
    found = learner_code(code, "python", locate)
    assert (found.text, found.withheld, found.findings) == (code, frozenset(), ())


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("a\n### BEGIN SOLUTION\nkey", [2]),
        ("### BEGN SOLUTION\nkey\n### END SOLUTION", [3]),
        ("# BEGIN SOLUTION\nkey\n# BEGIN SOLUTION\nkey\n# END SOLUTION\nkey", [1]),
        ("# BEGIN HIDDEN TESTS\nkey\n# END SOLUTION\nkey", [3, 1]),
    ],
)
def test_a_region_that_lacks_a_marker_is_an_error_and_is_withheld(code, lines):
    found = learner_code(code, "python", locate)
    assert [(f.rule, f.location.line) for f in found.findings] == [
        ("unclosed-region", line) for line in lines
    ]
    assert "key" not in found.text


@pytest.mark.parametrize("code", ["x = solve(a, b)  # solution", "y = f(t)  # SOLUTION of the ODE"])
def test_a_marker_that_may_be_a_comment_withholds_its_line_and_says_so(code):
    found = learner_code(code, "python", locate)
    assert (found.text[2:], [f.rule for f in found.findings]) == ("= ...", ["ambiguous-marker"])


def test_prose_has_regions_but_no_marked_lines():
    text = (
        "Why? # Solution\n=== BEGIN SOLUTION ===\nkey\n=== END SOLUTION ===\n"
        "=== BEGIN MARK SCHEME ===\nkey\n=== END MARK SCHEME ===\nType `### BEGIN SOLUTION`."
    )
    expected = "Why? # Solution\nYOUR ANSWER HERE\nType `### BEGIN SOLUTION`."
    assert learner_prose(text, locate).text == expected
