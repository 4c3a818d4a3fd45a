"""HTML in Markdown: comments never reach a page, and tags keep the line they were typed on."""

import re

from mkcourse.findings import Rule, near_miss
from mkcourse.markup.blocks.raw_html import MARKDOWN_ATTRIBUTE
from mkcourse.markup.nodes import Directive, Url
from mkcourse.markup.placeholders import LINE_ATTRIBUTE
from mkcourse.markup.scanner import Scanner, syntax

MISSPELT_DIRECTIVE = Rule("misspelt-directive", "warning", "A comment is nearly a directive.")
UNCLOSED_COMMENT = Rule("unclosed-comment", "error", "A comment never ends, so it would show.")
MALFORMED_TAG = Rule("malformed-tag", "warning", "An HTML tag lacks a quote or its `>`.")

_COMMENT_END = re.compile("--!?>")
_CLOSING_TAG = re.compile(r"</([\w-]+)")
_FILE_NAME = re.compile(r"(?<![\w./%-])[\w./%-]+\.\w{1,8}\b|(?<=\]\()[^()\n]+")
_ELEMENTS = frozenset(
    """a abbr address area article aside audio b base bdi bdo big blockquote body br button canvas
    caption center cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed
    fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i
    iframe img input ins kbd label legend li link main map mark math menu meta meter nav noscript
    object ol optgroup option output p picture pre progress q rp rt ruby s samp script search
    section select slot small source span strike strong style sub summary sup svg table tbody td
    template textarea tfoot th thead time title tr track tt u ul var video wbr""".split()  # noqa: SIM905
)
_VOID = re.compile(r"area|base|[bh]r|col|embed|img|input|link|meta|source|track|wbr")
# Left open, these would hide the rest of the page.
_HIDING = re.compile(
    r"audio|canvas|datalist|dialog|iframe|math|meter|noscript|object|pre|progress|script|select|style"
    r"|svg|template|textarea|title|video"
)
_ATTRIBUTES = (
    r"""(?:=\s*+(?:"[^"<]*+"|'[^'<]*+'|(?:"[^"]*+"|'[^']*+')(?=[\s/>])|(?!["']))|[^<>=])*+"""
)
_ADDRESS_ATTRIBUTE = re.compile(r"\b(?:href|src|srcset|poster|data)\s*=|\burl\(", re.IGNORECASE)


def _closed_tags(text: str) -> set[str]:
    return set(_CLOSING_TAG.findall(text.lower()))


@syntax("<", r"<!--")
def comment(scanner: Scanner, found: re.Match[str]) -> int:
    start, location = found.start(), scanner.location(found.start())
    closer = scanner.closer(_COMMENT_END, start + 2, len(scanner.text))
    if not closer:
        finding = UNCLOSED_COMMENT.at(location, "This comment never ends.", "Close it with `-->`.")
        scanner.context.report(finding)
        return scanner.hold_text(*found.span())
    text = scanner.text[found.end() : closer.start()].strip()
    if re.fullmatch(r"[A-Za-z_-]+", text) and scanner.starts_line(start):
        if text.lower() in scanner.context.directives:
            node = Directive(text.lower(), location)
            return scanner.hold(start, closer.end(), node=node, shape="block")
        if meant := near_miss(text.lower(), scanner.context.directives):
            message, hint = f"`{text}` is only a comment.", f"Did you mean `<!-- {meant} -->`?"
            scanner.context.report(MISSPELT_DIRECTIVE.at(location, message, hint))
    base = scanner.context.page_source.path
    scanner.context.commented_out += [Url(u, base, location) for u in _FILE_NAME.findall(text)]
    return scanner.hold(start, closer.end(), shape="comment")


@syntax("<", r"<(?:[a-zA-Z][\w+.-]{1,30}:[^\s<>]+|[^\s<>@!]+@[^\s<>@]+)>")
def autolink(scanner: Scanner, found: re.Match[str]) -> int:
    return found.end()


@syntax("<", r"<(?:!doctype|\?xml)\s[^<>]*>", re.IGNORECASE)
def declaration(scanner: Scanner, found: re.Match[str]) -> int | None:
    """Pasted along with an SVG picture or a piece of HTML."""
    is_pasted = scanner.starts_line(found.start()) and not scanner.inline
    return scanner.hold(*found.span(), shape="comment") if is_pasted else None


@syntax("<", r"<(pre|script|style|textarea|svg|math|code|kbd)(?=[\s>])(?![^<>]*/>)", re.IGNORECASE)
def verbatim_element(scanner: Scanner, found: re.Match[str]) -> int | None:
    closing = re.compile(rf"</{found[1]}\s*>", re.IGNORECASE)
    closer = scanner.closer(closing, found.end(), len(scanner.text))
    if scanner.inline or not closer:
        return None
    html = scanner.text[found.start() : closer.end()]
    return scanner.hold(found.start(), closer.end(), make=lambda: (html,), shape="html")


@syntax("<", rf"<(/?)([a-zA-Z][\w-]*+)((?:[\s/]{_ATTRIBUTES})?)>")
def tag(scanner: Scanner, found: re.Match[str]) -> int | None:
    """Held, so that Python-Markdown's own idea of a tag does not count."""
    slash, name, attributes = found[1], found[2].lower(), MARKDOWN_ATTRIBUTE.sub("", found[3])
    is_closed = name in scanner.source.derived(_closed_tags)
    is_custom = "-" in name and (attributes or is_closed)
    if scanner.inline or not (name in _ELEMENTS or is_custom):
        return None
    ending = ""
    if not slash and not _VOID.fullmatch(name):
        is_empty = bool(re.search(r"(?:^|[\s\"'])/$", attributes))  # HTML ignores that slash
        is_hiding = not is_closed and _HIDING.fullmatch(name)
        has_words = attributes.strip() and not is_custom
        if not is_closed and not is_empty and "=" not in attributes and (is_hiding or has_words):
            return None  # as in "the <title> tag" or "a<b and c>d"
        ending = f"</{name}>" if is_empty or is_hiding else ""
    if address := _ADDRESS_ATTRIBUTE.search(found[3]):
        mark = scanner.mark(found.start(3) + address.start())
        attributes = f' {LINE_ATTRIBUTE}="{mark}"{attributes}'
    html = f"<{slash}{name}{attributes}>{ending}"
    return scanner.hold(*found.span(), make=lambda: (html,), shape="html")


@syntax("<", r"<(?=/?([a-zA-Z][\w-]*+)(\s+[\w-]+=[\"'])?)")
def no_tag(scanner: Scanner, found: re.Match[str]) -> int:
    """As in "<think>", "<your-name>" or "x<y"."""
    if found[2] and found[1].lower() in _ELEMENTS and not scanner.inline:
        message = f"This `<{found[1]}` tag is not complete, so it is shown as text."
        finding = MALFORMED_TAG.at(
            scanner.location(found.start()),
            message,
            "Close each of its quotes, and end it with `>`.",
        )
        scanner.context.report(finding)
    return scanner.hold_text(*found.span())


SYNTAXES = [comment, autolink, declaration, verbatim_element, tag, no_tag]
