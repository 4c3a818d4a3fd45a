"""The nodes of a deck. Numbers, footers and reference slides are added when it is written."""

from collections.abc import Mapping
from dataclasses import dataclass

from mkcourse.findings import Location
from mkcourse.markup.nodes import Node, Parts

ZONES = ("left", "center", "right")  # of the footer


@dataclass(eq=False)
class Slide(Node):
    location: Location
    layout: str
    head: Parts
    body: Parts
    eyebrow: Parts = ()
    classes: tuple[str, ...] = ()
    style: str = ""
    is_appendix: bool = False  # it comes after the references

    def children(self) -> Parts:
        return self.eyebrow + self.head + self.body


@dataclass(eq=False)
class Deck(Node):
    slides: tuple[Slide, ...]
    footer: Mapping[str, Parts]  # by zone; `{n}` and `{N}` are yet to be filled in
    section_footer: Mapping[str, Parts]  # the zones that differ on a section break
    author: str
    styles: Parts

    def children(self) -> Parts:
        zones = (*self.footer.values(), *self.section_footer.values())
        return (*self.slides, *(part for zone in zones for part in zone), *self.styles)
