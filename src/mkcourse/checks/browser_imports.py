"""Reports what keeps an exercise from running in the page."""

from collections.abc import Iterator

from mkcourse.checks import Checks
from mkcourse.course.model import Page
from mkcourse.findings import Finding
from mkcourse.linking.exercises import needs_of
from mkcourse.linking.site import Site


def unmet_needs(site: Site, page: Page) -> Iterator[Finding]:
    for exercise in site.documents[page.path].exercises:
        yield from needs_of(site, page, exercise).findings.values()


CHECKS = Checks(page=[unmet_needs])
