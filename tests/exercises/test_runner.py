"""One attempt at an exercise, as both the build and the page run it."""

import json
import logging
import os
import subprocess
import sys

import pytest

from mkcourse.exercises import runner
from mkcourse.exercises.runner import run_attempt

WRONG = "def double(x):\n    return x + 2"


def failure(check, code=WRONG, setup="import numpy as np"):
    return run_attempt([setup], code, [check])["checks"][0]


def test_each_check_passes_or_fails_by_itself():
    result = run_attempt(
        [], WRONG, ['\nassert double(4) == 8, "Twice 4."', "assert double(2) == 4"]
    )
    first, second = json.loads(json.dumps(result))["checks"]
    assert (result["passed"], second) == (False, None)
    assert (first["line"], first["message"], first["error"]) == (2, "Twice 4.", "")
    assert first["source"] == "assert double(4) == 8"


@pytest.mark.parametrize(
    ("check", "values"),
    [
        ("assert double(4) == 8", {"double(4)": "6"}),
        ("assert np.isclose(double(1), np.sqrt(4))", {"double(1)": "3", "np.sqrt(4)": "2.0"}),
        ("assert abs(double(1) - 2) < 0.1", {"double(1)": "3", "abs(double(1) - 2)": "1"}),
        (
            "for n in (2, 3):\n  assert double(n) == 2 * n",
            {"n": "3", "double(n)": "5", "2 * n": "6"},
        ),
        ("assert (double(np.ones(1)) == 2).all()", {"double(np.ones(1))": "array([3.])"}),
        ("assert double(1) == 2 and 1 / 0", {"double(1)": "3"}),
        ("assert (\n  double(4)\n  == 8\n), 'Long.'", {"double(4)": "6"}),
        ("assert all(double(n) == 2 * n for n in [*range(3)])", None),
    ],
)
def test_a_failed_assertion_gives_the_values_that_it_compared(check, values):
    found = failure(check)
    assert found["error"] == ""
    assert values is None or dict(found["values"]) == values


def test_an_assertion_evaluates_nothing_twice():
    code = "calls = []\ndef f():\n    calls.append(1)\n    return 1"
    assert run_attempt([], code, ["assert f() == 2", "assert calls == [1]"])["checks"][1] is None


def test_an_assertion_in_a_helper_of_the_setup_is_blamed_on_the_check():
    found = failure("\n\nsame(double(4), 8)", setup="def same(got, want):\n  assert got == want")
    assert (found["line"], found["values"]) == (3, [("got", "6"), ("want", "8")])


def test_a_traceback_has_only_the_learners_lines():
    code = (
        "import json\ndef double(x):\n    return read(x)\ndef read(x):\n    return json.loads('')"
    )
    found = failure("assert double(4) == 8", code)
    assert found["error"] == "JSONDecodeError"
    assert [(f["line"], f["function"]) for f in found["traceback"]] == [(3, "double"), (5, "read")]


@pytest.mark.parametrize(
    ("code", "error", "line"),
    [
        ("x = 1\ndef f(:", "SyntaxError", 2),
        ("x = 1\r\nreturn x", "SyntaxError", 2),
        ("import sys\nsys.exit()", "SystemExit", 2),
        ("def f():\n    f()\nf()", "RecursionError", 2),
        ("assert False", "AssertionError", 1),
    ],
)
def test_an_error_in_the_code_stops_the_attempt(code, error, line):
    result = run_attempt([], code, ["pass"])
    assert (result["passed"], result["checks"]) == (False, [])
    assert (result["error"]["error"], result["error"]["traceback"][-1]["line"]) == (error, line)
    assert len(result["error"]["traceback"]) <= 2


def test_an_error_in_the_setup_says_where():
    error = run_attempt(["%matplotlib inline", "\n1 / 0"], "", [])["error"]
    assert (error["part"], error["index"], error["line"]) == ("setup", 1, 2)


def test_a_slip_does_not_outlast_its_attempt():
    run_attempt([], "import math\nmath.sqrt = 3\ndel math.pi\nexit()", [])
    assert run_attempt([], "import math\nmath.sqrt(math.pi) > 1", [])["value"] == "True"
    assert run_attempt([], "input()", [])["error"]["error"] == "EOFError"


def test_every_attempt_shows_what_it_logs(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    code = "import logging\nlogging.warning('Mind')"
    assert [run_attempt([], code, [])["printed"] for _ in "12"] == ["WARNING:root:Mind\n"] * 2
    setup = "import logging\nlogging.basicConfig(format='%(message)s')"
    assert run_attempt([setup], code, [])["printed"] == "Mind\n"


def test_the_code_is_the_main_module():
    code = """from dataclasses import dataclass
@dataclass
class Pair:
    '>>> Pair(1)\\nPair(left=2)'
    left: int"""
    checks = [
        "import pickle\nassert pickle.loads(pickle.dumps(Pair(1))) == Pair(1)",
        "import doctest\nassert doctest.testmod(verbose=False).failed == 1",
    ]
    before = sys.modules["__main__"]
    assert run_attempt([], code, checks)["checks"] == [None, None]
    assert sys.modules["__main__"] is before


def test_nothing_is_left_from_the_attempt_before():
    run_attempt([], "left = 1", [])
    assert run_attempt([], "left", [])["error"]["error"] == "NameError"


def test_output_is_the_learners_own_and_has_a_limit():
    heard = []
    result = run_attempt(["print('setup')"], "print('x' * 99_999)\n6 * 7", [], heard.append)
    assert result["printed"] == "".join(heard) == "x" * runner.MOST_PRINTED
    assert (result["is_cut"], result["value"]) == (True, "42")


def test_figures_are_kept_whether_shown_or_not():
    code = "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\nplt.plot([2]);"
    script = (
        "import json; from mkcourse.exercises.runner import run_attempt\n"
        f"print(json.dumps(run_attempt([], {code!r}, [])))"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script],
        env=os.environ | {"MPLBACKEND": "module://mkcourse.exercises.plot_backend"},
    )
    result = json.loads(output)
    assert [figure[:5] for figure in result["figures"]] == ["iVBOR"] * 2
    assert (result["printed"], result["value"]) == ("", None)
