"""The table of targets: all that a link can lead to in a page, with its id, number and visibility.

It is the same for every audience. Links, checks and writers only read it.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from mkcourse.course.model import Page
from mkcourse.course.source import Visibility
from mkcourse.findings import Vocabulary
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Embed, Figure, Heading, Node, Numbered, anchors_in, walk

TOP = "top"  # browsers know it without an element
_SCROLL_TO = re.compile(r"(?:^|&)scrollTo=([^&]*)")  # Colab's link to a cell


@dataclass(frozen=True, slots=True)
class Target:
    id: str
    visibility: Visibility = "public"
    name: str = ""  # "Figure 2"


def reference_anchor(key: str) -> str:
    return f"ref-{key}"


def targets_of(site: Site, page: Page) -> "Targets":
    tables = site.derived(_tables)
    if page not in tables:
        tables[page] = Targets(site, page)
    return tables[page]


def _tables(site: Site) -> "dict[Page, Targets]":
    return {}


class Targets:
    def __init__(self, site: Site, page: Page) -> None:
        self._site, self._page, self._rendered = site, page, site.rendered[page.path]

    def find(self, typed: str) -> Target | None:
        """By its id, or by the anchor that GitHub, MkDocs, Jupyter or Colab would give it."""
        if cell := _SCROLL_TO.search(typed):
            return Target(self._cell_anchors.get(cell[1], ""))
        name = self._rendered.aliases.get(typed, typed)
        if visibility := self._rendered.anchors.get(name):
            return Target(name, visibility)
        return self._added.get(name)

    def of(self, node: Embed | Figure | Numbered) -> Target:
        """A figure or a table. One that is shown again has a number of its own, but no id."""
        return self._numbered.get(node, Target(""))

    @cached_property
    def names(self) -> Vocabulary:
        return Vocabulary([*self._rendered.anchors, *self._added])

    @cached_property
    def _added(self) -> dict[str, Target]:
        """The targets that get ids after rendering: the top, references, figures and tables."""
        site, citations = self._site, self._site.citations
        is_full = site.has_directive(self._page, "full_bibliography")
        keys = citations.listed_keys if is_full else citations.keys_on(self._page)
        references = map(Target, map(reference_anchor, keys))
        return {t.id: t for t in (Target(TOP), *references, *self._numbered.values()) if t.id}

    @cached_property
    def _numbered(self) -> dict[Node, Target]:
        """What learners do not see is counted apart, as S1, S2, so that it shifts no number."""
        site, counts = self._site, Counter[tuple[str, str]]()
        found = [
            (n, v) for n, v in self._rendered.all_nodes if isinstance(n, Embed | Figure | Numbered)
        ]
        targets, ids = dict[Node, Target](), set(self._rendered.anchors)
        # Public ones first, so that an output which a solution shows too keeps its id.
        for node, visibility in sorted(
            found, key=lambda pair: pair[1] not in site.learners_see(self._page)
        ):
            kind, name = "figure", ""
            if isinstance(node, Numbered):
                kind = node.kind
                if not node.is_counted:
                    word = site.words[kind].format(number="").strip()
                    targets[node] = Target(node.label, visibility, word)
                    continue
                name = node.label
                ids.discard(name)
            if isinstance(node, Embed):
                embedded = site.embedded(node, self._page)
                if not embedded or embedded.source.kind == "value":
                    continue
                kind, name = embedded.source.kind, f"{embedded.source.kind}-{node.label}"
            series = "" if visibility in site.learners_see(self._page) else "S"
            counts[kind, series] += 1
            label = site.words[kind].format(number=f"{series}{counts[kind, series]}")
            targets[node] = Target("" if name in ids else name, visibility, label)
            ids.add(name)
        return targets

    @cached_property
    def _cell_anchors(self) -> dict[str, str]:
        """For each cell's id, its first public heading or label, or else the last one before it."""
        anchors, last = dict[str, str](), ""
        cells = self._site.documents[self._page.path].outer_cells
        for cell, (stub, parts) in zip(cells, self._rendered.cells, strict=False):
            own = [name for name, seen in anchors_in(walk(stub + parts)) if seen == "public"]
            anchors |= dict.fromkeys(cell.ids, own[0] if own else last)
            last = own[-1] if own else last
        # Colab's link to a section has the heading's words for an id.
        headings = (n for n, seen in self._site.nodes(self._page, Heading) if seen == "public")
        return {re.sub(r"\W+", "_", heading.plain()): heading.id for heading in headings} | anchors
