"""Proves each exercise again for `--browser`: in Chromium, with the site's Pyodide and wheels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from mkcourse.course.model import Page
from mkcourse.exercises import pyodide
from mkcourse.exercises.model import Code, Exercise
from mkcourse.exercises.proof import failure_finding
from mkcourse.exercises.wheels import sha256_of
from mkcourse.export.chromium import viewer
from mkcourse.findings import Finding, Rule
from mkcourse.linking.exercises import needs_of, runnable_on
from mkcourse.linking.site import Site
from mkcourse.views.learner.exercises import surroundings
from mkcourse.views.learner.python_files import RUNTIME, download

if TYPE_CHECKING:
    from playwright.sync_api import Page as Tab

FAILS_IN_BROWSER = Rule(
    "fails-in-browser", "error", "An exercise's solution does not pass its checks in a browser."
)

_PRIVATE = "private-inputs"
_ATTEMPT = """async ([script, job, seconds]) => {
  const python = await import(script);
  let timer;
  const startClock = ({ isRunning }) => {
    if (isRunning) timer = setTimeout(python.stop, 1000 * seconds);
  };
  try {
    const result = await python.attempt(job, startClock);
    return result ?? { problem: `It was still running after ${seconds} s.` };
  } catch (error) {
    return { problem: String(error.cause ?? error).trim().split("\\n").at(-1) };
  } finally {
    clearTimeout(timer);
  }
}"""


def browser_findings(site: Site) -> list[Finding]:
    """Published pages as learners get them, and then drafts and the rest. Raises `CannotRun`."""
    preview = replace(site, project=replace(site.project, audience="preview"))
    unpublished = [page for page in preview.pages if not site.privacy.is_shown(page)]
    return [*_findings(site, site.pages), *_findings(preview, unpublished)]


def _findings(site: Site, pages: Sequence[Page]) -> Iterator[Finding]:
    # Exercises share a Python only if they load the same packages, or one would lend them.
    groups = defaultdict(list)
    for page in pages:
        for exercise in runnable_on(site, page):
            groups[frozenset(needs_of(site, page, exercise).at_start)].append((page, exercise))
    with viewer(site, online=False) as chromium:
        for group in groups.values():
            tab = chromium.open("", "<!doctype html><body>", "body")
            for page, exercise in group:
                known = {finding.location for finding in site.documents[page.path].findings}
                found = _proof(tab, site, page, exercise)
                yield from (finding for finding in found if finding.location not in known)


def _proof(tab: "Tab", site: Site, page: Page, exercise: Exercise) -> list[Finding]:
    """With the hidden tests and their files, and then with only what a learner gets."""
    needs, job = needs_of(site, page, exercise), surroundings(site, page, exercise)
    versions = [f"{name} {wheel.version}" for name, wheel in sorted(needs.wheels.items())]
    python = ", ".join([f"Python {pyodide.lock()['info']['python']}", *versions])
    hint = f"Learners have {python}, 32-bit default integers, and no threads or network."

    def attempt(checks: Sequence[Code], files: dict[str, Any], hint: str) -> list[Finding]:
        codes = {"code": exercise.solution.text, "checks": [check.text for check in checks]}
        values = [f"/{RUNTIME}/python.js", job | codes | {"files": files}, site.settings.timeout]
        result = tab.evaluate(_ATTEMPT, values)
        if "problem" in result:
            message = f"The solution gives no result in a browser. {result['problem']}"
            return [FAILS_IN_BROWSER.at(exercise.solution.at(), message, hint)]
        failures = filter(None, [result["error"], *result["checks"]])
        found = (failure_finding(FAILS_IN_BROWSER, exercise, each, checks) for each in failures)
        return [replace(finding, hint=hint) for finding in found]

    private = {}
    for path in needs.private_files:
        file = site.project.root / path
        uri = f"{_PRIVATE}/{sha256_of(file)}"
        private[path] = download(uri, file)
        tab.route(f"**/{uri}*", _fulfilling(file.read_bytes()))
    if found := attempt(exercise.checks, job["files"] | private, hint):
        return found
    if private:
        names = ", ".join(f"`{path}`" for path in private)
        hint = f"Learners do not get {names}: only private code uses it. Name it in the stub."
    is_same = not private and exercise.visible_checks == exercise.checks
    return [] if is_same else attempt(exercise.visible_checks, job["files"], hint)


def _fulfilling(body: bytes) -> Any:
    return lambda route: route.fulfill(body=body)
