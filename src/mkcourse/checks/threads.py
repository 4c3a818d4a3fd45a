"""Checks that threads are spelt one way, and that a linked calendar or Anki deck exists."""

import re
from collections import Counter
from collections.abc import Iterator

from mkcourse.checks import Checks
from mkcourse.course.model import Page, thread_path
from mkcourse.findings import Finding, Rule, near_miss
from mkcourse.linking.site import Site
from mkcourse.linking.urls import BROKEN_LINK, InternalUrl
from mkcourse.markup.nodes import Url
from mkcourse.views.outputs import FEEDS, feeds

MISSPELT_THREAD = Rule("misspelt-thread", "warning", "A thread's name is nearly another's.")
UNMARKED_THREAD = Rule("unmarked-thread", "warning", "A thread's page lacks `kind: thread`.")


def _misspellings(site: Site) -> dict[str, str]:
    """Maps each misspelt thread to the one meant: one with its own page, or else the more used."""
    course = site.course
    known = [page.id for page in course.of_kind("thread") if not page.is_generated]
    uses = Counter(n.text.casefold() for page in course.pages.values() for n in page.front.threads)
    misspellings = {}
    for name, _ in uses.most_common():
        if (thread := course.thread(name)) and not thread.is_generated:
            continue
        others = [other for other in known if _unnumbered(other) != _unnumbered(name)]
        if meant := near_miss(name, others):
            misspellings[name] = meant
        else:
            known.append(name)
    return misspellings


def _unnumbered(name: str) -> str:
    """The name with all numbers alike, since `project-1` is no misspelling of `project-2`."""
    return re.sub(r"[0-9]+", "0", name)


def threads(site: Site, page: Page) -> Iterator[Finding]:
    for name in page.front.threads:
        if meant := site.derived(_misspellings).get(name.text.casefold()):
            message = f"`{name.text}` would be a thread of its own, beside `{meant}`."
            hint = f"Did you mean `{meant}`? If not, give it a page with `kind: thread`."
            yield MISSPELT_THREAD.at(name.location, message, hint)
        elif not site.course.thread(name.text) and (
            other := site.course.find(thread_path(name.text))
        ):
            message = f"`{other.path}` is no thread's page, so it will not list this one."
            yield UNMARKED_THREAD.at(name.location, message, "Give it `kind: thread`.")


def feed_links(site: Site, page: Page) -> Iterator[Finding]:
    for link in site.visible_nodes(page, Url) if site.privacy.is_shown(page) else ():
        target = site.urls.resolve(link)
        uri = target.url if isinstance(target, InternalUrl) and not target.path else ""
        if uri in FEEDS and uri not in site.derived(feeds):
            message = f"This site has no `{uri}`."
            yield BROKEN_LINK.at(link.location, message, FEEDS[uri].condition)


CHECKS = Checks(page=[threads, feed_links])
