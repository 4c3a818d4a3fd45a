"""Stands in for Python-Markdown's `toc`, for the extensions of plugins that rely on it."""

from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor

from mkcourse.markup.passes.fragment import Fragment

_LABEL = "data-toc-label"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_COPIES = "course-headings"


class TocStandIn(Treeprocessor):
    """Notes headings' labels, and shows other extensions a copy of each heading that has no id yet.

    `passes/headings.py` gives the real ones their ids later. `describe` takes a heading's text,
    with placeholders in it, and gives its id and its text as typed.
    """

    def __init__(self, md: Markdown, describe: Callable[[str], tuple[str, str]]) -> None:
        super().__init__(md)
        self._describe = describe
        self._labels: dict[str, str] = {}  # by id
        vars(md)["toc_tokens"] = []
        md.treeprocessors.register(self, "course-toc", 5)  # the priority of `toc`
        md.treeprocessors.register(_CopyRemover(), "course-toc-end", -5)

    def run(self, root: Element) -> None:
        headings = [element for element in root.iter() if element.tag in _HEADINGS]
        self._labels = {h.attrib["id"]: h.get(_LABEL, "") for h in headings if "id" in h.attrib}
        copies = SubElement(root, _COPIES)
        for heading in (heading for heading in headings if "id" not in heading.attrib):
            anchor, text = self._describe("".join(heading.itertext()))
            SubElement(copies, heading.tag, id=anchor).text = text

    def label_headings(self, fragment: Fragment) -> None:
        """mkdocstrings writes its headings as raw HTML, and gives `toc` copies with the labels."""
        for heading in fragment.root.css(", ".join(_HEADINGS)):
            if label := self._labels.get(heading.id or ""):
                heading.attrs[_LABEL] = label
                for permalink in heading.css("a.headerlink"):  # every heading gets ours
                    permalink.decompose()


class _CopyRemover(Treeprocessor):
    def run(self, root: Element) -> None:
        for copies in root.findall(_COPIES):
            root.remove(copies)
