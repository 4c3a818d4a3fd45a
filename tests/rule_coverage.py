"""A pytest plugin that fails a run of the whole suite if some rule never produced a finding.

Only findings that mkcourse makes in a test's own process count: not those of a subprocess, nor
those read from a cache. A rule whose only test was skipped has not fired.
"""

import sys

import pytest

from mkcourse.findings import Rule

_SELECTING_OPTIONS = ("keyword", "markexpr", "deselect", "ignore", "ignore_glob", "lf", "stepwise")
_DRY_RUN_OPTIONS = ("collectonly", "setuponly", "showfixtures", "show_fixtures_per_test")


class RuleCoverage:
    def __init__(self, suite, list_rules):
        """`suite` is the folder of all tests; `list_rules()` gives the ids that must fire."""
        self.suite, self.list_rules = suite, list_rules
        self.fired, self.unfired = set(), []

    def pytest_configure(self, config):
        make_finding = Rule.at

        def record(rule, *arguments, **keywords):
            # A test that calls `Rule.at` itself proves nothing about the rule.
            if sys._getframe(1).f_globals["__name__"].startswith("mkcourse."):
                self.fired.add(rule.id)
            return make_finding(rule, *arguments, **keywords)

        patch = pytest.MonkeyPatch()
        patch.setattr(Rule, "at", record)
        config.add_cleanup(patch.undo)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node):
        """Collects what an xdist worker recorded. One that crashed sends nothing."""
        self.fired.update(getattr(node, "workeroutput", {}).get("fired_rules", ()))

    def pytest_sessionfinish(self, session):
        if hasattr(session.config, "workeroutput"):
            session.config.workeroutput["fired_rules"] = sorted(self.fired)
        elif self._ran_whole_suite(session):
            self.unfired = sorted(set(self.list_rules()) - self.fired)
            if self.unfired:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        if self.unfired:
            terminalreporter.section("FAILED: no test fired these rules", red=True)
            terminalreporter.line("\n".join(self.unfired))

    def _ran_whole_suite(self, session):
        config = session.config
        paths = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
        return (
            any(self.suite.resolve().is_relative_to(path) for path in paths)
            and not any(config.getoption(name, None) for name in _SELECTING_OPTIONS)
            and not any(config.getoption(name, None) for name in _DRY_RUN_OPTIONS)
            and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
            and not (session.shouldfail or session.shouldstop)
        )
