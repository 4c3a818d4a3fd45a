"""A site's coding exercises, and what each needs to run in a browser: wheels and course files."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from mkcourse.course.model import Page
from mkcourse.course.project import NOTEBOOKS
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
_UNPROVED = "Learners do not run this code, but `mkcourse check --browser` will fail on it."
_TRY_AGAIN = "Check the connection and pip's settings. `MKCOURSE_PYODIDE_URL` can name a mirror."


@dataclass
class Needs:
    """Files go by their paths from the root."""

    files: list[str]  # the helpers and data that learners get
    private_files: list[str]  # those that only the solution or a hidden test reads
    wheels: "dict[str, Wheel]" = field(default_factory=dict)  # by package
    at_start: set[str] = field(default_factory=set)  # the packages that every attempt loads
    findings: dict[Location, Finding] = field(default_factory=dict)
    is_runnable: bool = True  # or else it gets no editor


def import_folders(page: Page) -> list[str]:
    """Where its code finds the course's own modules. It runs in the first."""
    return [posixpath.dirname(page.path), NOTEBOOKS]


def needs_of(site: Site, page: Page, exercise: Exercise) -> Needs:
    """The first call downloads the wheels that are not in the cache."""
    known = site.derived(_known_needs)
    if (page, exercise) not in known:
        known[page, exercise] = _needs(site, page, exercise)
    return known[page, exercise]


def runnable_on(site: Site, page: Page) -> list[Exercise]:
    """Those that get an editor."""
    exercises = site.documents[page.path].exercises
    return [each for each in exercises if needs_of(site, page, each).is_runnable]


def runs_exercises(site: Site) -> bool:
    return any(runnable_on(site, page) for page in site.pages)


def progress_keys(site: Site, page: Page) -> list[str]:
    """For each exercise that can be passed in the page, the key of its stored progress."""
    exercises = runnable_on(site, page) if site.privacy.is_shown(page) else []
    return [f"{site.course.key(page)}/{each.id}" for each in exercises if each.visible_checks]


def _known_needs(site: Site) -> dict[tuple[Page, Exercise], Needs]:
    return {}


def _needs(site: Site, page: Page, exercise: Exercise) -> Needs:
    from mkcourse.exercises.imports import imports_in
    from mkcourse.exercises.packages import NotForBrowser, packages_for
    from mkcourse.exercises.wheels import DownloadFailed, wheels_for

    shown = [*exercise.setup, exercise.stub, *exercise.visible_checks]
    private = [exercise.solution, *exercise.checks]
    modules = _modules_imported(site, page, [*shown, *private])
    needs = Needs(*_files(site, page, exercise, _modules_imported(site, page, shown), modules))
    for finding in _too_large(site, exercise, needs.files):
        needs.findings[finding.location], needs.is_runnable = finding, False
    own = {part for path in modules for part in PurePosixPath(path).with_suffix("").parts}
    helpers = [_read(site, path) for path in sorted(modules)]
    shown += [helper for helper in helpers if helper.at().path in needs.files]
    for code in dict.fromkeys([*shown, *private, *helpers]):
        is_needed = code in shown or code is exercise.solution
        for each in imports_in(code.text):
            at = code.at(each.line)
            try:
                names = [] if each.module in own else packages_for(each.module)
                wheels = wheels_for(names, site.project.cache / "wheels")
            except NotForBrowser as reason:
                # A helper may have functions that no exercise calls.
                if each.is_guarded or (each.is_in_function and code in helpers):
                    continue
                message = f"`{each.module}` cannot be imported in a browser. {reason}"
                hint = _WITHOUT_EDITOR if is_needed else _UNPROVED
                needs.findings.setdefault(at, NOT_FOR_BROWSER.at(at, message, hint))
                needs.is_runnable &= not is_needed
            except DownloadFailed as reason:
                needs.findings[at] = DOWNLOAD_FAILED.at(at, str(reason), _TRY_AGAIN)
                needs.is_runnable &= not is_needed
            else:
                needs.wheels |= wheels
                needs.at_start.update(wheels if code in shown else ())
    return needs


def _modules_imported(site: Site, page: Page, codes: list[Code]) -> frozenset[str]:
    """The course's own: of those that the page's run read, or failing a run those in its reach."""
    run, folders = site.documents[page.path].run, import_folders(page)
    candidates = set[str]().union(*run.inputs.values())
    if run.state != "ran":
        tops = {path: posixpath.dirname(path) for path in site.files if path.endswith(".py")}
        packages = {top for top in tops.values() if f"{top}/__init__.py" in tops}
        folders += [package for package in packages if posixpath.dirname(package) in folders]
        candidates |= {path for path, top in tops.items() if top in folders}
    found = imported(site.project.root, "\n".join(code.text for code in codes), candidates)
    return frozenset(path for path in found if (site.project.root / path).is_file())


def _files(
    site: Site, page: Page, exercise: Exercise, shown: frozenset[str], modules: frozenset[str]
) -> tuple[list[str], list[str]]:
    """Those for learners, and the rest. `shown` has the modules that public code imports."""
    document, cells = site.documents[page.path], {0, *exercise.setup_cells, *exercise.cells}
    read = set(modules)
    for cell, paths in document.run.inputs.items():
        # A module reads its data once, in whichever cell imports it first.
        read |= paths if cell in cells or paths & modules else set()
    read = {path for path in read if (site.project.root / path).is_file()}
    if not read:
        return [], []
    public = read & (site.inputs(document, site.readers_see(page)) | shown)
    public -= site.privacy.withheld if site.project.audience == "learner" else set()
    return sorted(public), sorted(read - public)


def _read(site: Site, path: str) -> Code:
    text = (site.project.root / path).read_text(encoding="utf-8-sig", errors="replace")
    return Code(text, tuple(Location(path, n + 1) for n in range(text.count("\n") + 1)))


def _too_large(site: Site, exercise: Exercise, inputs: list[str]) -> Iterator[Finding]:
    sizes = {path: (site.project.root / path).stat().st_size / 1e6 for path in inputs}
    if (total := sum(sizes.values())) > MOST_INPUT_MEGABYTES:
        message = (
            f"This exercise reads {total:.0f} MB of files, and the limit is "
            f"{MOST_INPUT_MEGABYTES}. The largest is `{max(sizes, key=sizes.__getitem__)}`."
        )
        yield NOT_FOR_BROWSER.at(exercise.stub.at(), message, _WITHOUT_EDITOR)
