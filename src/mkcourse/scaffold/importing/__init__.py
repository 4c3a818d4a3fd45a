"""`mkcourse import`: a Jupyter Book, MyST or Quarto project as a new course.

`projects/` reads the configuration, `outline.py` plans the pages, `sources.py` converts each with
`markup/`, and `destination.py` writes the result. None of the project's code is run.
"""

from collections import Counter
from pathlib import Path

from mkcourse.findings import CannotRun, InputError
from mkcourse.scaffold.importing.course import Course
from mkcourse.scaffold.importing.destination import check_destination, write_course
from mkcourse.scaffold.importing.outline import number_pages, plan_pages
from mkcourse.scaffold.importing.projects import read_project
from mkcourse.scaffold.importing.report import Report
from mkcourse.scaffold.importing.sources import convert_page


def import_course(source: Path, destination: Path) -> list[str]:
    """Writes the course, and returns the messages for the author. Raises `CannotRun`."""
    try:
        check_destination(source, destination)
        course = _convert(source)
        write_course(course, destination)
    except OSError as error:
        raise CannotRun(
            f"{error.filename or destination}: {error.strerror}. Nothing was written."
        ) from None
    except InputError as error:
        found = error.finding
        raise CannotRun(f"{found.location}: {found.message} {found.hint}") from None
    kinds = Counter(page.kind or "other page" for page in course.pages)
    counts = ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in kinds.most_common())
    return [
        f"Imported a {course.project.tool} project into {destination.resolve()}: {counts}.",
        *course.tree.report.summary(),
        "\nNext: in that folder, `mkcourse check --no-execute`. `mkdocs serve` runs the code.",
    ]


def _convert(source: Path) -> Course:
    """Pages are converted twice: the first time finds the labels that any page may refer to."""
    report = Report()
    tree, project = read_project(source, report)
    course = Course(tree, project)
    plan_pages(course)
    pages = [page for page in course.pages if page.source]
    tree.report = Report()
    for page in pages:
        convert_page(course, page)
    number_pages(course)
    tree.report, course.is_surveyed = report, True
    course.snippets.clear()
    for page in pages:
        page.text = convert_page(course, page)
    return course
