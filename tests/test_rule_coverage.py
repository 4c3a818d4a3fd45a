"""The plugin that fails the suite when a rule is never fired, run on a suite of two rules."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CONFTEST = """
from pathlib import Path
from rule_coverage import RuleCoverage

def pytest_configure(config):
    rules = ["unreadable-file", "over-limit"]
    config.pluginmanager.register(RuleCoverage(Path(__file__).parent, lambda: rules))
"""
TEST = """
import pytest
from mkcourse.files import OVER_LIMIT, read_text
from mkcourse.findings import InputError, Location

def test_reading(tmp_path):
    (tmp_path / "large").write_text("text")
    {first}
    with pytest.raises(InputError):
        read_text(tmp_path, "{name}", megabytes=0)
"""
IN_PARALLEL = ("--numprocesses", "2", "--dist", "loadfile")


def run_suite(folder, *arguments, before_over_limit=""):
    (folder / "conftest.py").write_text(CONFTEST)
    (folder / "test_a.py").write_text(TEST.format(name="missing", first=""))
    (folder / "test_b.py").write_text(TEST.format(name="large", first=before_over_limit))
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    return subprocess.run(
        [sys.executable, "-m", "pytest", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )


def test_rules_fired_in_different_workers_add_up(tmp_path):
    result = run_suite(tmp_path, *IN_PARALLEL)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("arguments", [(), IN_PARALLEL])
def test_a_rule_that_only_a_test_names_fails_the_run(tmp_path, arguments):
    faked = "OVER_LIMIT.at(Location('a'), 'Too large.'); pytest.skip()"
    result = run_suite(tmp_path, *arguments, before_over_limit=faked)
    assert result.returncode == 1
    assert "\nover-limit\n" in result.stdout
    assert "unreadable-file" not in result.stdout


@pytest.mark.parametrize("arguments", [("test_a.py",), ("-k", "test_a")])
def test_part_of_the_suite_need_not_fire_every_rule(tmp_path, arguments):
    result = run_suite(tmp_path, *arguments)
    assert result.returncode == 0, result.stdout
