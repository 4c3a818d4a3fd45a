"""Checks the points of an assignment's cells."""

from collections.abc import Iterator

from mkcourse.checks import Checks
from mkcourse.course.model import Page
from mkcourse.course.yaml_tree import BAD_VALUE
from mkcourse.findings import Finding, Rule
from mkcourse.linking.site import Site
from mkcourse.views.downloads.grading import stated_points, valid_points

TOO_MANY_POINTS = Rule(
    "too-many-points", "error", "An assignment's cells are worth more than its `points`."
)


def points(site: Site, page: Page) -> Iterator[Finding]:
    cells = site.documents[page.path].cells if page.kind == "assignment" else ()
    for cell in cells:
        if stated_points(cell) is not None and valid_points(cell) is None:
            message = f"`{stated_points(cell)}` is not a number of points."
            yield BAD_VALUE.at(cell.at(), message, "Write `#| points: 5`.")
    total = round(sum(valid_points(cell) or 0 for cell in cells), 2)
    if page.front.points is not None and total > page.front.points:
        message = f"The cells are worth {total:g} points, but the whole only {page.front.points:g}."
        yield TOO_MANY_POINTS.at(page.locate("points"), message, "Correct one or the other.")


CHECKS = Checks(page=[points])
