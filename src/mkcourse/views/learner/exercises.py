"""Writes a coding exercise: its stub, and all that `<course-exercise>` needs to run it."""

import posixpath
from typing import Any

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.course.project import NOTEBOOKS
from mkcourse.exercises.model import Exercise
from mkcourse.linking.exercises import needs_of, visible_checks
from mkcourse.linking.site import Site
from mkcourse.notebooks.display.jupyter_template import highlighted
from mkcourse.views.learner.python_files import RUNTIME, download, input_files
from mkcourse.views.writers.base import Writer


def exercise_html(writer: Writer, exercise: Exercise) -> Markup:
    """With an editor, if it can run in a browser. Only the solution's own HTML is ever private."""
    site, page = writer.site, writer.page
    html = site.templates.macros("exercise.html")
    stub, solution = _code(writer, exercise.stub.text), Markup()
    if "solution" in site.readers_see(page):
        is_published = "solution" in site.learners_see(page)
        code = _code(writer, exercise.solution.text)
        solution = Markup(writer.html.solution(writer.words["solution"], code, is_published))
    if needs_of(site, page, exercise).findings:
        return stub + solution
    data = context(site, page, exercise) | {
        "id": exercise.id,
        "stub": exercise.stub.text,
        "checks": [check.text for check in visible_checks(exercise)],
    }
    return Markup(html.exercise(data, stub, writer.url(RUNTIME))) + solution


def context(site: Site, page: Page, exercise: Exercise) -> dict[str, Any]:
    """What the worker prepares before it runs an attempt."""
    return {
        "setup": [code.text for code in exercise.setup],
        "packages": sorted(needs_of(site, page, exercise).at_start),
        "files": {path: download(*file) for path, file in input_files(site, page).items()},
        "folders": [posixpath.dirname(page.path), NOTEBOOKS],  # to work in, and to import from
    }


def _code(writer: Writer, text: str) -> Markup:
    html = writer.site.templates.macros("exercise.html")
    return Markup(html.code(highlighted(text, {"language": "python"})))
