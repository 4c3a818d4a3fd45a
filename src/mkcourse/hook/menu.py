"""The part of the navigation that one page shows. Its size does not grow with the course."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

from markupsafe import escape

SHOWN_WHOLE = 24  # a longer list shows its ends, and the entries around the reader's
AT_EACH_END, ON_EACH_SIDE = 3, 5


@dataclass(eq=False, slots=True)
class Item:
    """A page, an outside link or a section. With `skipped`, a link for that many hidden entries."""

    source: Any  # MkDocs's page, link or section
    url: str  # from the site's root, unless `is_outside`
    title: str  # HTML
    label: str = ""  # "Lesson 17"
    number: int | None = None
    kind: str | None = None
    index: Any = None  # the page that a section's title leads to
    is_outside: bool = False
    skipped: int = 0
    children: "list[Item]" = field(default_factory=list)


class Menu:
    """One page's view of the tree."""

    def __init__(self, navigation: Any, page: Any) -> None:
        tree = _read_once(navigation)
        self._places, self.top = tree.places, tree.top
        self.trail: list[Item] = []  # from the top down to the page
        item = tree.by_page.get(id(page))
        while item:
            self.trail.insert(0, item)
            item = tree.places[item][0]

    @staticmethod
    def is_whole(items: Sequence[Item]) -> bool:
        return len(items) <= SHOWN_WHOLE

    def window(self, items: Sequence[Item], depth: int) -> Iterator[Item]:
        """The entries to show: all of a short list, or a long one's ends and the page's part."""
        if self.is_whole(items):
            yield from items
            return
        here = self._places[self.trail[depth]][1] if depth < len(self.trail) else 0
        if here >= len(items) or (here and items[here] is not self.trail[depth]):
            here = 0
        ends = [*range(AT_EACH_END), *range(len(items) - AT_EACH_END, len(items))]
        near = range(max(here - ON_EACH_SIDE, 0), min(here + ON_EACH_SIDE + 1, len(items)))
        yield items[0]
        for before, place in pairwise(sorted({*ends, *near})):
            middle, skipped = items[(before + place) // 2], place - before - 1
            if skipped > 1:
                yield Item(None, middle.url, "", is_outside=middle.is_outside, skipped=skipped)
            elif skipped:
                yield middle
            yield items[place]


class Tree:
    """MkDocs's navigation, in the form that a menu needs."""

    def __init__(self, navigation: Any) -> None:
        self.by_page: dict[int, Item] = {}
        self.places: dict[Item, tuple[Item | None, int]] = {}  # each one's parent and position
        self.top = self._read(navigation.items, None)

    def _read(self, sources: Sequence[Any], parent: Item | None) -> list[Item]:
        items = list(map(self._item, sources))
        self.places |= {item: (parent, place) for place, item in enumerate(items)}
        return items

    def _item(self, source: Any) -> Item:
        page, rest, first = source, source.children or [], source
        while first.children:
            first = first.children[0]
        item = Item(source, getattr(first, "url", ""), source.title or "", is_outside=first.is_link)
        if rest and _heads(rest[0], source):
            page = item.index = rest[0]
            rest = rest[1:]
        ours = getattr(page, "course_page", None)
        if ours and ours.label and item.title.startswith(prefix := f"{escape(ours.label)}. "):
            item.label, item.number, item.kind = prefix.strip(), ours.number, ours.kind
            item.title = item.title.removeprefix(prefix)
        self.by_page[id(page)] = item
        item.children = self._read(rest, item)
        return item


def _heads(page: Any, section: Any) -> bool:
    """Whether the section's title leads to it: an index, or a module or lesson of that name."""
    ours = getattr(page, "course_page", None)
    is_namesake = ours and ours.kind and section.title == escape(ours.full_title)
    return bool(is_namesake or getattr(page, "is_index", False))


_read_once = lru_cache(maxsize=1)(Tree)
