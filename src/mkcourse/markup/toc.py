"""Stands in for Python-Markdown's `toc`, for the extensions of plugins that rely on it."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor

from mkcourse.markup.passes.fragment import Fragment

LABEL = "data-toc-label"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class TocStandIn(Treeprocessor):
    """Gives headings their ids while other extensions look, and notes the headings' labels.

    The ids are taken away again, since `passes/headings.py` makes them unique across the page.
    """

    def __init__(self, md: Markdown, slugify: Callable[[str], str]) -> None:
        super().__init__(md)
        self._slugify = slugify
        self._labels: dict[str, str] = {}  # by id
        vars(md)["toc_tokens"] = []
        remover = _IdRemover()
        self._unnamed = remover.headings
        md.treeprocessors.register(self, "course-toc", 5)  # the priority of `toc`
        md.treeprocessors.register(remover, "course-toc-end", -5)

    def run(self, root: Element) -> None:
        headings = [element for element in root.iter() if element.tag in _HEADINGS]
        self._labels = {
            h.attrib["id"]: h.attrib[LABEL] for h in headings if {"id", LABEL} <= {*h.attrib}
        }
        self._unnamed[:] = [heading for heading in headings if "id" not in heading.attrib]
        for heading in self._unnamed:
            heading.set("id", self._slugify("".join(heading.itertext())))

    def label_headings(self, fragment: Fragment) -> None:
        """mkdocstrings writes its headings as raw HTML, and gives `toc` copies with the labels."""
        for heading in fragment.root.css(", ".join(_HEADINGS)):
            if label := self._labels.get(heading.id or ""):
                heading.attrs[LABEL] = label
                for permalink in heading.css("a.headerlink"):  # every heading gets ours
                    permalink.decompose()


class _IdRemover(Treeprocessor):
    def __init__(self) -> None:
        super().__init__()
        self.headings: list[Element] = []

    def run(self, root: Element) -> None:
        for heading in self.headings:
            del heading.attrib["id"]
