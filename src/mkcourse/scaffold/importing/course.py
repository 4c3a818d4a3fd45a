"""The course that is being made: its pages, their labels, and what converting them has found."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from mkcourse.scaffold.importing.projects.model import PAGE_SUFFIXES, SourceProject
from mkcourse.scaffold.importing.source_tree import SourceTree


@dataclass(eq=False)
class Page:
    source: str  # empty for a page that the import adds
    path: str  # from the docs folder
    kind: str = ""
    id: str = ""
    title: str = ""
    has_own_id: bool = False  # the id that its name would give is taken
    is_numbered: bool = True
    number: int | None = None
    is_draft: bool = False
    lowers_headings: bool = False  # by one level, to put them below its title
    has_saved_outputs: bool = False
    text: str = ""
    cell_labels: dict[str, str] = field(default_factory=dict)  # and each one's code


@dataclass(frozen=True)
class Target:
    """What a label names. With no `anchor`, it is the page."""

    page: Page
    anchor: str = ""
    kind: str = ""  # "figure", "equation" and the like, if the build numbers it
    title: str = ""


class Labels:
    """The source's labels. They are global there, and belong to a page here."""

    def __init__(self) -> None:
        self._labels: dict[str, dict[Page, Target]] = defaultdict(dict)
        self._headings: dict[str, dict[Page, Target]] = defaultdict(dict)
        self._anchors: dict[str, dict[Page, Target]] = defaultdict(dict)
        self._names: dict[tuple[Page, str], str] = {}

    def anchor(self, page: Page, name: str) -> str:
        """The label as a plain name, which no other label of the page has."""
        anchor = re.sub(r"[^\w-]+", "-", name).strip("-") or "label"
        while self._names.setdefault((page, anchor), name) != name:
            anchor += "-2"
        return anchor

    def add(self, name: str, target: Target) -> None:
        self._labels[name.lower()][target.page] = target
        self._anchors[_loosely(name)].setdefault(target.page, target)

    def add_heading(self, target: Target) -> None:
        self._headings[_loosely(target.title)].setdefault(target.page, target)

    def find(self, name: str, page: Page) -> Target | None:
        """The label in this page, or else in any."""
        return _nearest(self._labels.get(" ".join(name.lower().split()), {}), page)

    def find_anchor(self, anchor: str, page: Page) -> Target | None:
        """The label that the source's build made this anchor of."""
        return self._anchors.get(_loosely(anchor.removeprefix("equation-")), {}).get(page)

    def find_heading(self, slug: str, page: Page) -> Target | None:
        return _nearest(self._headings.get(_loosely(slug), {}), page)


def _nearest(targets: dict[Page, Target], page: Page) -> Target | None:
    return targets.get(page) or next(iter(targets.values()), None)


def _loosely(text: str) -> str:
    """What a heading and each tool's anchor for it have in common."""
    return re.sub(r"^[\W\d_]+(?=\w)|[\W_]", "", text.lower())


@dataclass
class Course:
    tree: SourceTree
    project: SourceProject
    pages: list[Page] = field(default_factory=list)
    labels: Labels = field(default_factory=Labels)
    glued: dict[str, Page] = field(default_factory=dict)  # where each name is given to `glue`
    embedded: set[str] = field(default_factory=set)  # glued names that an earlier place shows
    snippets: dict[str, str] = field(default_factory=dict)  # converted includes, by their new path
    included: set[str] = field(default_factory=set)
    words: dict[str, str] = field(default_factory=dict)  # what each kind of page is called
    publishes_solutions: bool = False
    has_typed_dashes: bool = False  # `--`, which Sphinx and Pandoc set as a dash
    uses_glue: bool = False
    is_surveyed: bool = False  # every page has been read once, so all of the above is known
    _by_stem: dict[str, Page] = field(default_factory=dict)

    @property
    def docs(self) -> str:
        """A project in a folder of the source keeps that folder, so that `../data` still holds."""
        return "docs" if self.tree.folder == "." else self.tree.folder

    def add(self, page: Page) -> Page:
        self.pages.append(page)
        self._by_stem[stem(page.source or page.path)] = page
        return page

    def has_page(self, name: str) -> bool:
        return name in self._by_stem

    def page_at(self, path: str) -> Page | None:
        """The page with this source or address, with any suffix or none."""
        index = posixpath.normpath(f"{path}/index")
        return self._by_stem.get(stem(path)) or self._by_stem.get(index)

    def defaults(self, page: Page) -> list[dict[str, Any]]:
        """The front matter that the project gives this page, from the top folder down."""
        names = page.source.split("/")
        folders = ("/".join(names[:end]) for end in range(len(names)))
        return [self.project.defaults[f] for f in folders if f in self.project.defaults]


def stem(path: str) -> str:
    name, suffix = posixpath.splitext(path)
    return name if suffix in (*PAGE_SUFFIXES, ".html") else path
