"""A manuscript in, a rendered page out: a pure function of it and of the `Dialect`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import unescape
from itertools import chain

from mkcourse.cache import Cache
from mkcourse.course.passages import Manuscript, Passage
from mkcourse.files import OVER_LIMIT
from mkcourse.findings import Finding, Location, Refused
from mkcourse.markup import nodes
from mkcourse.markup.converter import Converter
from mkcourse.markup.dialect import Dialect, short_name
from mkcourse.markup.draft import Draft
from mkcourse.markup.nodes import Node, Parts, Rendered, Secrecy, walk
from mkcourse.markup.passes.headings import anchor_for
from mkcourse.markup.typesetting import start_katex, typeset
from mkcourse.markup.unmarked import UNMARKED_NOTES, UNMARKED_SOLUTION
from mkcourse.web.templating import Templates

Layout = Callable[[Draft, Passage], str]  # for a kind of page that is more than Markdown

_ANCHOR = re.compile(r"<(?:[^<>\s]+[^<>]*? id|a(?: [^<>]*?)? name)=\"([^\"]*)\"")


class Renderer:
    def __init__(
        self, dialect: Dialect, layouts: Mapping[str, Layout], cache: Cache | None = None
    ) -> None:
        self._cache = cache
        self._dialect = dialect
        self._layouts = layouts
        options = {short_name(name): config for name, config in dialect.configs.items()}
        self._toc = options.get("toc", {})
        self._converter = Converter(dialect.extensions, dialect.configs, dialect.words)
        self._templates = Templates(dialect.templates, dialect.words)

    def render(self, manuscript: Manuscript) -> Rendered:
        settings = self._dialect.directives, self._dialect.publish_solutions
        draft = Draft(manuscript, self._converter, self._templates, self._slugify, *settings)
        # A cell's label is its id, so a heading of the same name gives way, even an earlier one.
        cells = (passage.text for passage in manuscript.body if passage.form == "html")
        draft.ids.update(unescape(anchor) for html in cells for anchor in _ANCHOR.findall(html))
        layout = self._layouts.get(manuscript.kind or "")
        passages = tuple(_render(draft, passage, layout) for passage in manuscript.body)
        fields = {
            name: tuple(_render(draft, item) for item in items)
            for name, items in manuscript.fields.items()
        }
        embeds = {
            label: (_render(draft, output), _render(draft, caption))
            for label, (output, caption) in manuscript.embeds.items()
        }

        found = [pair for parts in chain(*fields.values(), passages) for pair in walk(parts)]
        # These are among the facts of the pages that embed them, and not of this one.
        embedded = [pair for parts in chain(*embeds.values()) for pair in walk(parts)]
        formulas = [part for part, _ in found + embedded if isinstance(part, nodes.Formula)]
        draft.findings += typeset(formulas, self._dialect.macros, self._cache)

        facts = [(part, secrecy) for part, secrecy in found if isinstance(part, Node)]
        facts += [(address, "comment") for address in draft.commented_out]
        headings = (
            n for n, secrecy in facts if isinstance(n, nodes.Heading) and secrecy == "public"
        )
        anchors = dict(sorted(_anchors(found), key=lambda pair: pair[1] == "public"))
        return Rendered(
            title=next((heading for heading in headings if heading.level == 1), None),
            passages=passages,
            fields=fields,
            embeds=embeds,
            facts=tuple(facts),
            anchors=anchors,
            aliases={name: to for name, to in draft.aliases.items() if name not in anchors},
            private_lines=draft.private_lines,
            findings=tuple(f for f in dict.fromkeys(draft.findings) if not self._is_moot(f, draft)),
        )

    def _is_moot(self, finding: Finding, draft: Draft) -> bool:
        """What looks private is no fault where it is private, or where solutions are public."""
        if finding.rule == UNMARKED_SOLUTION.id and self._dialect.publish_solutions:
            return True
        is_unmarked = finding.rule in (UNMARKED_SOLUTION.id, UNMARKED_NOTES.id)
        return is_unmarked and finding.location in draft.private_lines

    def warm_up(self) -> None:
        start_katex()
        sample = Passage("$x$\n\n```python\nx\n```", Location(""))
        self.render(Manuscript("", None, (sample,)))

    def _slugify(self, text: str) -> str:
        slugify = self._toc.get("slugify", anchor_for)
        return str(slugify(text, self._toc.get("separator", "-")))


def _render(draft: Draft, passage: Passage, layout: Layout | None = None) -> Parts:
    if passage.is_solution and passage.form == "markdown":
        draft.private_lines |= {line.location: "solution" for line in passage.lines()}
    try:
        if passage.form == "html":
            html: str = draft.html(passage.text, passage.start)
        elif passage.form == "inline":
            html = draft.inline(passage.text, passage.start)
        else:
            html = layout(draft, passage) if layout else draft.markdown(passage.lines())
        parts = draft.parts(html)
    except Refused as refusal:
        return draft.report(refusal.finding)
    except RecursionError:
        return draft.report(
            OVER_LIMIT.at(passage.start, "This is nested too deeply.", "Flatten it.")
        )
    return (nodes.Private("solution", parts),) if passage.is_solution else parts


def _anchors(found: Sequence[tuple[str | Node, Secrecy]]) -> Iterator[tuple[str, Secrecy]]:
    for part, secrecy in found:
        if isinstance(part, str):
            yield from ((unescape(anchor), secrecy) for anchor in _ANCHOR.findall(part))
        elif isinstance(part, nodes.Link):
            yield from (
                (part.attributes[n], secrecy) for n in ("id", "name") if n in part.attributes
            )
        elif isinstance(part, nodes.Heading | nodes.Question | nodes.Task | nodes.Term):
            yield part.id, secrecy
