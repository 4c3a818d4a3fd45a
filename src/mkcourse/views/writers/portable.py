"""Writes rendered parts as plain HTML that works away from the site."""

from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote

from markupsafe import Markup, escape

from mkcourse.cache import digest
from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.linking.urls import InternalUrl
from mkcourse.markup import nodes
from mkcourse.markup.math.definitions import DEFINES
from mkcourse.markup.nodes import strip_tags
from mkcourse.markup.placeholders import CLOSE, OPEN
from mkcourse.views.writers.base import TextWriter, Writer, join_url
from mkcourse.views.writers.tex import Macros, standalone_formulas, with_numbers

CELL_MARK = f"{OPEN}cell {{}}{CLOSE}"  # where a nested cell stood, with its number

WrittenChoice = tuple[Markup, bool, Markup]  # its text, whether it is right, and its feedback


# Jupyter shows only these as attachments. Other pictures go beside the notebook.
_ATTACHABLE = {".gif": "gif", ".jpeg": "jpeg", ".jpg": "jpeg", ".png": "png", ".webp": "webp"}


class PortableWriter(Writer):
    """Writes HTML with absolute links (plain text without a `site_url`) and math as TeX.

    `pictures` collects the pictures that it has written, each named by a digest of its content.
    """

    links_citations = False

    def __init__(self, site: Site, page: Page) -> None:
        super().__init__(site, page)
        self.html = site.templates.macros("downloads/portable.html")
        self.pictures: dict[str, bytes] = {}

    def url(self, url: str, anchor: str = "", query: str = "") -> str:
        path = self.site.project.absolute(url)
        return path and join_url(path, query, anchor)

    def link_to(self, page: Page, text: str = "", anchor: str = "") -> Markup:
        return self._linked(self.href(page, anchor), text or page.short_title)

    def write_link(self, node: nodes.Link) -> str:
        return self._linked(self._resolved(node.address), self.link_text(node))

    def _linked(self, href: str | None, text: str) -> Markup:
        return Markup(self.html.link(href, {}, text)) if href else escape(text)

    def tex(self, node: nodes.Formula) -> str:
        """A formula's TeX, with its numbers and the macro definitions that it needs."""
        macros = self.site.settings.macros
        tex = self._page_tex.get(node) or Macros(macros).standalone(node.tex.strip())
        text = TextWriter(self.site, self.page)
        return with_numbers(node, tex, lambda held: strip_tags(text.write_slot(held)))

    @cached_property
    def _page_tex(self) -> dict[nodes.Formula, str]:
        """The self-contained TeX of each formula; empty if the page defines no macros."""
        formulas = [formula for formula, _ in self.site.nodes(self.page, nodes.Formula)]
        if not any(DEFINES.search(formula.tex) for formula in formulas):
            return {}
        return standalone_formulas(formulas, self.site.settings.macros, self.kept_formulas())

    def kept_formulas(self) -> Container[nodes.Formula]:
        """The formulas whose definitions the target program remembers for later formulas."""
        return ()

    def write_url(self, node: nodes.Url) -> str:
        target = self.site.urls.resolve(node)
        if node.shown_width is None or not isinstance(target, InternalUrl):
            return super().write_url(node)
        uri, root = unquote(target.url), self.site.project.root
        data = (root / target.path).read_bytes() if target.path else self.site.figures.get(uri)
        if not isinstance(data, bytes):
            return super().write_url(node)
        name = digest(data)[:16] + PurePosixPath(uri).suffix.lower()
        self.pictures[name] = data
        return escape(self.picture_url(name))

    def picture_url(self, name: str) -> str:
        return name

    def write_heading(self, node: nodes.Heading) -> str:
        return str(self.html.heading(node, self.write(node.text)))

    def choices(self, choices: Iterable[nodes.Choice]) -> Sequence[WrittenChoice]:
        return [(self.write(c.text), c.correct, self.write(c.feedback)) for c in choices]

    def write_question(self, node: nodes.Question) -> str:
        prompt, choices = self.write(node.prompt), self.choices(node.choices)
        return str(self.html.question(prompt, choices, self.write(node.answer)))

    def write_task(self, node: nodes.Task) -> str:
        return str(self.html.task(self.write(node.text), node.checked))


class AnkiWriter(PortableWriter):
    def write_formula(self, node: nodes.Formula) -> str:
        tex = escape(self.tex(node))
        return rf"\[{tex}\]" if node.display else rf"\({tex}\)"


class JupyterWriter(PortableWriter):
    def __init__(self, site: Site, page: Page) -> None:
        super().__init__(site, page)
        self.visible = site.readers_see(page)
        self.set_apart: dict[int, str] = {}  # the HTML of cells that a subclass adds, by number

    def write_code_cell(self, node: nodes.CodeCell) -> str:
        return str(self.html.value(CELL_MARK.format(node.number), True))

    def write_formula(self, node: nodes.Formula) -> str:
        return str(self.html.tex(self.tex(node), node.display))

    def kept_formulas(self) -> Container[nodes.Formula]:
        cells = nodes.walk(self.site.rendered[self.page.path].body)
        shown = (part for part, visibility in cells if visibility in self.visible)
        return {part for part in shown if isinstance(part, nodes.Formula)}

    def picture_url(self, name: str) -> str:
        return f"attachment:{name}" if attachment_type(name) else f"pictures/{name}"


def attachment_type(name: str) -> str | None:
    """A picture's media type, or None if Jupyter cannot show it as an attachment."""
    kind = _ATTACHABLE.get(PurePosixPath(name).suffix)
    return kind and f"image/{kind}"
