"""Finds pages that the course would leave out: those with no `kind`, or outside `docs/`."""

import posixpath
import re
from collections.abc import Iterator

from mkcourse.checks import Checks
from mkcourse.course.kinds import MEMBER_KINDS
from mkcourse.course.model import Page
from mkcourse.course.project import NOTEBOOKS
from mkcourse.course.readers import read_markdown
from mkcourse.findings import Finding, Location, Rule
from mkcourse.linking.site import Site

MISSING_KIND = Rule("missing-kind", "warning", "A page among lessons or weeks lacks its `kind`.")
MISPLACED_PAGE = Rule("misplaced-page", "warning", "A page with a `kind` is outside `docs/`.")

_TYPICAL_KEYS = {"week": {"covers", "due"}, "lesson": {"outcomes", "prerequisites", "time"}}
_SLIDE_DIRECTIVE = re.compile(r"^<!-- *(?:notes|layout|columns):", re.MULTILINE)


def _course_folders(site: Site) -> set[str]:
    """The folders that hold lessons, weeks or decks, except the top one, which holds anything."""
    pages = site.course.of_kind("week", *MEMBER_KINDS)
    modules = (page for page in site.course.of_kind("module") if page.is_index)
    return {posixpath.dirname(page.uri) for page in (*pages, *modules)} - {""}


def missing_kind(site: Site, page: Page) -> Iterator[Finding]:
    if page.kind or posixpath.dirname(page.uri) not in site.derived(_course_folders):
        return
    meant = [kind for kind, keys in _TYPICAL_KEYS.items() if keys & page.front.locations.keys()]
    if any(_SLIDE_DIRECTIVE.search(p.text) for p in site.documents[page.path].page_source.body):
        meant = ["deck"]
    if meant and "kind" not in page.front.locations and not page.front.findings:
        kind = "module" if page.is_index else meant[0]
        message = f"This reads like a {kind}, but with no `kind` it gets no number and no card."
        hint = f"Add `kind: {kind}` to its front matter."
        yield MISSING_KIND.at(Location(page.path, 1), message, hint)


def misplaced_pages(site: Site) -> Iterator[Finding]:
    project = site.project
    if project.docs == ".":
        return
    for file in [*project.root.glob("*.md"), *project.root.glob(f"{NOTEBOOKS}/*.md")]:
        path = project.path_of(file)
        front = read_markdown(project, site.settings, path, path).front
        is_stated = front.kind and "kind" in front.locations
        if is_stated and not any(path in d.includes for d in site.documents.values()):
            message = f"This {front.kind} is outside `{project.docs}/`, so it is not in the course."
            yield MISPLACED_PAGE.at(front.locations["kind"], message, "Move it there.")


CHECKS = Checks(page=[missing_kind], course=[misplaced_pages])
