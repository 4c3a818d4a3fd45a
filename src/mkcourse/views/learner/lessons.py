"""The pages that count towards a learner's progress."""

from mkcourse.course.model import Page
from mkcourse.linking.site import Site


def lessons(site: Site) -> list[Page]:
    """The published lessons, and the modules that have no lessons or decks of their own."""
    return [
        page
        for page in site.pages
        if page.traits.is_lesson or (page.kind == "module" and not site.course.members(page))
    ]
