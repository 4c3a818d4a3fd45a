"""The course model.

A course is its pages in reading order. A page of a numbered kind (such as a lesson or a week)
has a number, counted within its kind, unless it is a draft or opts out. A module is a folder's
index page, and owns that folder's lessons, decks and assignments. Pages name each other by id,
never by number, so that numbers can be derived.
"""

import datetime
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar
from unicodedata import normalize
from urllib.parse import unquote

from mkcourse.cache import digest
from mkcourse.course.documents import is_markdown
from mkcourse.course.front_matter import FrontMatter, LocatedName
from mkcourse.course.kinds import KINDS, ORDINARY, Kind
from mkcourse.course.listing import is_index
from mkcourse.course.outline import NavEntry, without_number
from mkcourse.course.semester import unless_never
from mkcourse.findings import Finding, Location

GENERATED = "<generated>/"  # starts the path of a page that has no source file

K = TypeVar("K")
State = Literal["published", "unreleased", "planned", "draft"]


@dataclass(frozen=True, eq=False, slots=True)
class Page:
    """A page's identity, number, title and state. Its content is in its `Document`."""

    path: str  # of the source file, from the course's root
    uri: str  # MkDocs's `src_uri`: the source's path from `docs/`, as if it were in there
    url: str
    id: str
    kind: str | None  # a key of `KINDS`, or None for an ordinary page
    position: int  # in reading order
    number: int | None
    label: str  # "Lesson 17"; empty where there is no number
    title: str  # plain text, without the label
    nav_title: str  # as typed in `nav:`, if it is
    state: State
    date: datetime.date | None  # like `release`, a `datetime` if a time of day was typed
    release: datetime.date | None  # its own, or else that of the nearest module around it
    deadline: datetime.date | None
    solutions: datetime.date | None  # from when its solutions are published
    publishes_solutions: bool  # by that date, or else by the course's `publish_solutions`
    module: "Page | None"
    front: FrontMatter

    @property
    def file(self) -> str:
        """The path of its HTML file in the built site."""
        return unquote(self.url) + ("" if self.url.endswith(".html") else "index.html")

    @property
    def traits(self) -> Kind:
        return KINDS.get(self.kind or "", ORDINARY)

    @property
    def is_index(self) -> bool:
        return is_index(self.uri)

    @property
    def is_notebook(self) -> bool:
        """Whether its source is a notebook, which may be of the kind `assignment` too."""
        return not is_markdown(self.uri)

    @property
    def handed_out(self) -> datetime.date | None:
        """When an assignment is out: its `date`, or else its release, unless that is "never"."""
        return self.date or unless_never(self.release)

    @property
    def is_generated(self) -> bool:
        return self.path.startswith(GENERATED)

    @property
    def full_title(self) -> str:
        return self.labelled(self.title)

    def labelled(self, title: str) -> str:
        """The title with the page's label before it: "Lesson 3. Title"."""
        return f"{self.label}. {title}" if self.label and self.label != title else title

    @property
    def short_title(self) -> str:
        """The text of a link to the page: its label, or else its title."""
        return self.label or self.title

    def locate(self, key: str) -> Location:
        """Where a key of the front matter is, or else the top of the page."""
        return self.front.locations.get(key, Location(self.path, 1))


@dataclass(frozen=True)
class Course:
    """All pages, with look-ups by id and by their relations to each other."""

    pages: Mapping[str, Page]  # by path, in reading order
    outline: tuple[NavEntry, ...]
    findings: tuple[Finding, ...]
    now: float  # the Unix time as of which the pages have their states
    next_release: float  # the Unix time at which the next page or solution is published

    def of_kind(self, *kinds: str) -> list[Page]:
        return [page for page in self.pages.values() if page.kind in kinds]

    def candidates(self, name: str) -> list[Page]:
        """The pages with this id; failing that, with this file name or end of a path."""
        name = _normalised(name)
        return self._by_id.get(name) or self._by_path_end.get(name, [])

    def find(self, name: str) -> Page | None:
        """The one page that `name` means; None if there are none or several."""
        found = self.candidates(name)
        return found[0] if len(found) == 1 else None

    def find_all(self, names: Iterable[LocatedName]) -> list[Page]:
        return [page for name in names if (page := self.find(name.text))]

    def notebook_candidates(self, name: str) -> list[Page]:
        return [p for p in self._by_path_end.get(_normalised(name), []) if p.is_notebook]

    def notebooks_of(self, page: Page) -> list[Page]:
        """The notebooks that a page names under `notebook:`."""
        found = (self.notebook_candidates(name.text) for name in page.front.notebook)
        return [pages[0] for pages in found if len(pages) == 1]

    def decks_covering(self, page: Page) -> list[Page]:
        return self._decks_covering.get(page, [])

    def companions(self, page: Page) -> list[Page]:
        """A page's notebooks, and the decks that cover it."""
        return [*self.notebooks_of(page), *self.decks_covering(page)]

    def members(self, module: Page) -> list[Page]:
        """A module's lessons, decks and assignments."""
        return self._members.get(module, [])

    def dependants(self, page: Page) -> list[Page]:
        """The pages that have this one as a prerequisite."""
        return self._dependants.get(page, [])

    def thread(self, name: str) -> Page | None:
        """The page of the thread `name`, even if a lesson has the same id."""
        found = (*self.candidates(name), *self.candidates(thread_path(name)))
        return next((page for page in found if page.kind == "thread"), None)

    def on_thread(self, thread: Page) -> list[Page]:
        return self._on_thread.get(thread, [])

    def key(self, page: Page) -> str:
        """The page's id, qualified if others share it. Stored progress is looked up by this."""
        if len(self._by_id.get(_normalised(page.id), [])) <= 1:
            return page.id
        return next(name for name in _qualified_ids(page) if self._qualified_id_counts[name] == 1)

    def stored_name(self, page: Page) -> str:
        """The id that progress is saved under, qualified in case another page takes `key` later."""
        return max(self.key(page), _qualified_ids(page)[1], key=len)

    @cached_property
    def _qualified_id_counts(self) -> Counter[str]:
        alike = (page for pages in self._by_id.values() if len(pages) > 1 for page in pages)
        return Counter(name for page in alike for name in _qualified_ids(page))

    @cached_property
    def _by_id(self) -> dict[str, list[Page]]:
        """Pages by id. An author's page hides a generated page of the same id."""
        named = [(_normalised(page.id), page) for page in self.pages.values()]
        return _grouped(named) | _grouped(pair for pair in named if not pair[1].is_generated)

    @cached_property
    def _by_path_end(self) -> dict[str, list[Page]]:
        def ends(page: Page) -> set[str]:
            names = _normalised(page.uri).split("/")
            found = {"/".join(names[n:]) for n in range(len(names))}
            found |= {posixpath.splitext(end)[0] for end in found}
            return found | {_normalised(posixpath.join(folder_id(page.uri), page.id))}

        return _grouped((end, page) for page in self.pages.values() for end in ends(page))

    @cached_property
    def _members(self) -> dict[Page, list[Page]]:
        return _grouped((page.module, page) for page in self.pages.values() if page.module)

    @cached_property
    def _decks_covering(self) -> dict[Page, list[Page]]:
        decks = self.of_kind("deck")
        return _grouped((page, deck) for deck in decks for page in self.find_all(deck.front.covers))

    @cached_property
    def _on_thread(self) -> dict[Page, list[Page]]:
        named = ((self.thread(n.text), p) for p in self.pages.values() for n in p.front.threads)
        return _grouped(dict.fromkeys((thread, page) for thread, page in named if thread))

    @cached_property
    def _dependants(self) -> dict[Page, list[Page]]:
        pages = self.pages.values()
        return _grouped(
            (p, page) for page in pages for p in self.find_all(page.front.prerequisites)
        )


def _normalised(name: str) -> str:
    """The name for comparing: in NFC, in one letter case, and without a leading `../`."""
    return normalize("NFC", name).casefold().lstrip("./")


def thread_path(name: str) -> str:
    """The default path of a thread's page, without a suffix: `threads/NAME`."""
    return "threads/" + (re.sub(r"\W+", "-", name.casefold()).strip("-") or "thread")


def folder_id(uri: str) -> str:
    """The name, without its number, of the page's folder; for an index page, of the one above."""
    folder = posixpath.dirname(uri)
    folder = posixpath.dirname(folder) if is_index(uri) else folder
    return without_number(posixpath.basename(folder))


def _qualified_ids(page: Page) -> tuple[str, str, str]:
    """The page's id with more and more qualifiers, for telling apart pages that share it."""
    in_folder = f"{folder_id(page.uri)}/{page.id}"
    titled = f"{digest(page.title)[:6]}/{in_folder}"
    return in_folder, titled, f"{page.path}/{titled}"


def _grouped(pairs: Iterable[tuple[K, Page]]) -> dict[K, list[Page]]:
    groups = defaultdict(list)
    for key, page in pairs:
        groups[key].append(page)
    return dict(groups)
