"""A site's coding exercises, and what each needs to run in a browser: wheels and course files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from mkcourse.course.model import Page
from mkcourse.exercises.model import Code, Exercise
from mkcourse.findings import Finding, Location, Rule
from mkcourse.linking.site import Site
from mkcourse.notebooks.imports import imported

if TYPE_CHECKING:
    from mkcourse.exercises.wheels import Wheel

NOT_FOR_BROWSER = Rule(
    "not-for-browser", "warning", "An exercise needs something that a browser cannot run or load."
)
DOWNLOAD_FAILED = Rule(
    "download-failed", "error", "A package that an exercise imports could not be downloaded."
)

MOST_INPUT_MEGABYTES = 50
_WITHOUT_EDITOR = "Do without it, or learners get this exercise as plain code, with no editor."
_TRY_AGAIN = "Check the connection and pip's settings. `MKCOURSE_PYODIDE_URL` can name a mirror."


@dataclass
class Needs:
    wheels: "dict[str, Wheel]" = field(default_factory=dict)  # by package
    at_start: set[str] = field(default_factory=set)  # the packages that every attempt loads
    findings: list[Finding] = field(default_factory=list)  # with any, it does not run in the page


def exercises_on(site: Site, page: Page) -> list[Exercise]:
    """Those that this build's audience sees there."""
    return list(getattr(site.documents[page.path], "exercises", ()))


def inputs_of(site: Site, page: Page) -> list[str]:
    """The paths of the helpers and data that the page's exercises may read in the browser."""
    paths: frozenset[str] = getattr(site.documents[page.path], "exercise_inputs", frozenset())
    is_public = site.project.audience == "learner"
    withheld = site.privacy.withheld if paths and is_public else frozenset()
    return sorted(path for path in paths - withheld if (site.project.root / path).is_file())


def needs_of(site: Site, page: Page, exercise: Exercise) -> Needs:
    """The first call downloads the wheels that are not in the cache."""
    known = site.derived(_known_needs)
    if (page, exercise) not in known:
        known[page, exercise] = _needs(site, page, exercise)
    return known[page, exercise]


def runnable_on(site: Site, page: Page) -> list[Exercise]:
    """Those that get an editor."""
    return [each for each in exercises_on(site, page) if not needs_of(site, page, each).findings]


def runs_exercises(site: Site) -> bool:
    return any(runnable_on(site, page) for page in site.pages)


def progress_keys(site: Site, page: Page) -> list[str]:
    """For each exercise that can be passed in the page, the key of its stored progress."""
    exercises = runnable_on(site, page) if site.privacy.is_shown(page) else []
    return [f"{site.course.key(page)}/{each.id}" for each in exercises if visible_checks(each)]


def visible_checks(exercise: Exercise) -> list[Code]:
    """Less those that are nothing but hidden tests."""
    return [
        check
        for check in exercise.visible_checks
        if any(line.partition("#")[0].strip() for line in check.text.split("\n"))
    ]


def _known_needs(site: Site) -> dict[tuple[Page, Exercise], Needs]:
    return {}


def _needs(site: Site, page: Page, exercise: Exercise) -> Needs:
    from mkcourse.exercises.imports import imports_in
    from mkcourse.exercises.packages import NotForBrowser, packages_for
    from mkcourse.exercises.wheels import DownloadFailed, wheels_for

    inputs = inputs_of(site, page)
    needs = Needs(findings=list(_too_large(site, exercise, inputs)))
    own = {part for path in inputs for part in PurePosixPath(path).with_suffix("").parts}
    shown = [*exercise.setup, exercise.stub, *exercise.visible_checks]
    private = [exercise.solution, *exercise.checks]
    helpers = _helpers(site, [*shown, *private], inputs)
    for code in (*shown, *helpers, *private):
        for each in imports_in(code.text):
            try:
                names = [] if each.module in own else packages_for(each.module)
                wheels = wheels_for(names, site.project.cache / "wheels")
            except NotForBrowser as reason:
                # A helper may have functions that no exercise calls.
                if not each.is_guarded and not (each.is_in_function and code in helpers):
                    message = f"`{each.module}` cannot be imported in a browser. {reason}"
                    at = code.at(each.line)
                    needs.findings.append(NOT_FOR_BROWSER.at(at, message, _WITHOUT_EDITOR))
            except DownloadFailed as reason:
                at = code.at(each.line)
                needs.findings.append(DOWNLOAD_FAILED.at(at, str(reason), _TRY_AGAIN))
            else:
                needs.wheels |= wheels
                needs.at_start.update(wheels if code in shown or code in helpers else ())
    return needs


def _helpers(site: Site, codes: list[Code], inputs: list[str]) -> list[Code]:
    """The course's own modules that the codes import."""
    root, helpers = site.project.root, []
    for path in sorted(imported(root, "\n".join(code.text for code in codes), inputs)):
        text = (root / path).read_text(encoding="utf-8-sig", errors="replace")
        lines = (Location(path, number + 1) for number in range(text.count("\n") + 1))
        helpers.append(Code(text, tuple(lines)))
    return helpers


def _too_large(site: Site, exercise: Exercise, inputs: list[str]) -> Iterator[Finding]:
    sizes = {path: (site.project.root / path).stat().st_size / 1e6 for path in inputs}
    if (total := sum(sizes.values())) > MOST_INPUT_MEGABYTES:
        message = (
            f"This page's exercises read {total:.0f} MB of files, and the limit is "
            f"{MOST_INPUT_MEGABYTES}. The largest is `{max(sizes, key=sizes.__getitem__)}`."
        )
        yield NOT_FOR_BROWSER.at(exercise.stub.at(), message, _WITHOUT_EDITOR)
