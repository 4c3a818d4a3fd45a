"""A manuscript in, a rendered page out: a pure function of it and of the `Dialect`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import unescape
from itertools import chain

from mkcourse.cache import Cache
from mkcourse.course.source import PageSource, SourceSpan
from mkcourse.files import OVER_LIMIT
from mkcourse.findings import Finding, InputError, Location
from mkcourse.markup import nodes
from mkcourse.markup.context import ParseContext
from mkcourse.markup.converter import Converter
from mkcourse.markup.dialect import Dialect, short_name
from mkcourse.markup.math.typesetting import start_katex, typeset
from mkcourse.markup.nodes import Node, Parts, RenderedPage, Visibility, walk
from mkcourse.markup.passes.headings import anchor_for
from mkcourse.markup.unmarked import UNMARKED_NOTES, UNMARKED_SOLUTION
from mkcourse.web.templating import Templates

Layout = Callable[[ParseContext, SourceSpan], str]  # for a kind of page that is more than Markdown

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

    def render(self, page_source: PageSource) -> RenderedPage:
        settings = self._dialect.directives, self._dialect.publish_solutions
        context = ParseContext(
            page_source, self._converter, self._templates, self._slugify, *settings
        )
        # A cell's label is its id, so a heading of the same name gives way, even an earlier one.
        cells = (span.text for span in page_source.body if span.form == "html")
        context.ids.update(unescape(anchor) for html in cells for anchor in _ANCHOR.findall(html))
        layout = self._layouts.get(page_source.kind or "")
        spans = tuple(_render(context, span, layout) for span in page_source.body)
        fields = {
            name: tuple(_render(context, item) for item in items)
            for name, items in page_source.fields.items()
        }
        embeds = {
            label: (_render(context, output), _render(context, caption))
            for label, (output, caption) in page_source.embeds.items()
        }

        found = [pair for parts in chain(*fields.values(), spans) for pair in walk(parts)]
        # These are among the facts of the pages that embed them, and not of this one.
        embedded = [pair for parts in chain(*embeds.values()) for pair in walk(parts)]
        formulas = [part for part, _ in found + embedded if isinstance(part, nodes.Formula)]
        context.findings += typeset(formulas, self._dialect.macros, self._cache)

        facts = [(part, visibility) for part, visibility in found if isinstance(part, Node)]
        facts += [(address, "comment") for address in context.commented_out]
        headings = (
            n for n, visibility in facts if isinstance(n, nodes.Heading) and visibility == "public"
        )
        anchors = dict(sorted(_anchors(found), key=lambda pair: pair[1] == "public"))
        return RenderedPage(
            title=next((heading for heading in headings if heading.level == 1), None),
            spans=spans,
            fields=fields,
            embeds=embeds,
            facts=tuple(facts),
            anchors=anchors,
            aliases={name: to for name, to in context.aliases.items() if name not in anchors},
            private_lines=context.private_lines,
            findings=tuple(
                f for f in dict.fromkeys(context.findings) if not self._is_moot(f, context)
            ),
        )

    def _is_moot(self, finding: Finding, context: ParseContext) -> bool:
        """What looks private is no fault where it is private, or where solutions are public."""
        if finding.rule == UNMARKED_SOLUTION.id and self._dialect.publish_solutions:
            return True
        is_unmarked = finding.rule in (UNMARKED_SOLUTION.id, UNMARKED_NOTES.id)
        return is_unmarked and finding.location in context.private_lines

    def warm_up(self) -> None:
        start_katex()
        sample = SourceSpan("$x$\n\n```python\nx\n```", Location(""))
        self.render(PageSource("", None, (sample,)))

    def _slugify(self, text: str) -> str:
        slugify = self._toc.get("slugify", anchor_for)
        return str(slugify(text, self._toc.get("separator", "-")))


def _render(context: ParseContext, span: SourceSpan, layout: Layout | None = None) -> Parts:
    if span.is_solution and span.form == "markdown":
        context.private_lines |= {line.location: "solution" for line in span.lines()}
    try:
        if span.form == "html":
            html: str = context.html(span.text, span.start)
        elif span.form == "inline":
            html = context.inline(span.text, span.start)
        else:
            html = layout(context, span) if layout else context.markdown(span.lines())
        parts = context.parts(html)
    except InputError as error:
        return context.report(error.finding)
    except RecursionError:
        return context.report(
            OVER_LIMIT.at(span.start, "This is nested too deeply.", "Flatten it.")
        )
    return (nodes.Private("solution", parts),) if span.is_solution else parts


def _anchors(found: Sequence[tuple[str | Node, Visibility]]) -> Iterator[tuple[str, Visibility]]:
    for part, visibility in found:
        if isinstance(part, str):
            yield from ((unescape(anchor), visibility) for anchor in _ANCHOR.findall(part))
        elif isinstance(part, nodes.Link):
            yield from (
                (part.attributes[n], visibility) for n in ("id", "name") if n in part.attributes
            )
        elif isinstance(part, nodes.Heading | nodes.Question | nodes.Task | nodes.GlossaryTerm):
            yield part.id, visibility
