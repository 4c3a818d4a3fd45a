"""The table of outputs: every file of the site but its pages and its theme, by its path there.

A build writes them all. The preview and Chromium ask for one at a time, so a lookup makes nothing
but the file that is asked for.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from mkcourse.course.project import NOTEBOOKS
from mkcourse.linking.site import Site
from mkcourse.linking.urls import LINKED_FILES
from mkcourse.notebooks.learner_copies import learner_copy
from mkcourse.views.assets import asset_files, optional_file_at, optional_files
from mkcourse.views.downloads.anki import ANKI_DECK, anki_deck, has_anki_deck
from mkcourse.views.downloads.notebooks import download_at, download_uris
from mkcourse.views.learner.python_files import input_at, input_uris, runtime_at, runtime_uris
from mkcourse.views.learner.questions import index_at, index_uris
from mkcourse.views.redirects import redirect_at, redirects
from mkcourse.views.schedule.calendar import CALENDAR, calendar, has_calendar

Source = Path | bytes


class Feed(NamedTuple):
    """A file that is generated for the whole course: the calendar or the Anki deck."""

    exists: Callable[[Site], bool]
    content: Callable[[Site], bytes]
    condition: str  # when it exists, as the hint for a broken link to it


FEEDS = {
    CALENDAR: Feed(has_calendar, calendar, "It is made once a week, class or deadline has a date."),
    ANKI_DECK: Feed(
        has_anki_deck, anki_deck, "It is made once a published page has a question and its answer."
    ),
}


def feeds(site: Site) -> list[str]:
    """The paths of the feeds that this build generates. An author's file at the same path wins."""
    free = (uri for uri in FEEDS if site.project.in_docs(uri) not in site.files)
    return [uri for uri in free if FEEDS[uri].exists(site)]


def _feed_at(site: Site, uri: str) -> bytes | None:
    return FEEDS[uri].content(site) if uri in FEEDS and uri in site.derived(feeds) else None


def _without_solutions(site: Site, path: str) -> Source:
    """One of the author's files, less any solutions that this audience does not get."""
    file = site.project.root / path
    copy = None if site.privacy.shows_solutions_in(path) else learner_copy(path, file)[0]
    return file if copy is None else copy


def _linked(site: Site) -> dict[str, Source]:
    """The figures, and the files outside the docs folder, that visible content links to."""
    files: dict[str, Source] = {}
    for page in site.pages:
        for target in site.linked_files(page):
            uri = unquote(target.url)
            if target.path and target.path != site.project.in_docs(uri):
                files[uri] = _without_solutions(site, target.path)
            elif uri in site.figures:
                files[uri] = site.figures[uri]
    return files


def _linked_at(site: Site, uri: str) -> Source | None:
    if uri in site.figures:  # without a search of every page for what shows it
        return site.figures[uri]
    is_outside_docs = uri.startswith((f"{NOTEBOOKS}/", f"{LINKED_FILES}/"))
    return site.derived(_linked).get(uri) if is_outside_docs else None


def _in_docs(site: Site) -> list[str]:
    return [uri for uri in site.files.values() if _docs_path(site, uri)]


def _docs_path(site: Site, uri: str) -> str | None:
    path = site.project.in_docs(uri)
    is_withheld = site.project.audience == "learner" and path in site.privacy.withheld
    return path if site.files.get(path) == uri and not is_withheld else None


def _in_docs_at(site: Site, uri: str) -> Source | None:
    return _without_solutions(site, path) if (path := _docs_path(site, uri)) else None


class OutputKind(NamedTuple):
    """One kind of output file: how to list them all, and how to get one by its path."""

    uris: Callable[[Site], Iterable[str]]  # all that a build publishes
    at: Callable[[Site, str], Source | None]  # must be quick for a path that is not its own


# Where two have a file at one path, the earlier wins.
OUTPUTS = (
    OutputKind(lambda site: asset_files(), lambda site, uri: asset_files().get(uri)),
    OutputKind(lambda site: site.derived(optional_files), optional_file_at),
    OutputKind(runtime_uris, runtime_at),
    OutputKind(input_uris, input_at),
    OutputKind(feeds, _feed_at),
    OutputKind(download_uris, download_at),
    OutputKind(index_uris, index_at),
    OutputKind(lambda site: site.derived(_linked), _linked_at),
    OutputKind(_in_docs, _in_docs_at),
    OutputKind(lambda site: site.derived(redirects), redirect_at),
)


def output_uris(site: Site) -> list[str]:
    return list(dict.fromkeys(uri for kind in reversed(OUTPUTS) for uri in kind.uris(site)))


def output_at(site: Site, uri: str) -> Source | None:
    found = (kind.at(site, uri) for kind in OUTPUTS)
    return next((source for source in found if source is not None), None)
