"""What is passed over as typed: escapes, code spans and addresses, which become links."""

import re
from html import escape

from mkcourse.markup.nodes import Link, Url
from mkcourse.markup.placeholders import Placeholder
from mkcourse.markup.scanner import Scanner, syntax

_IN_URL = r"[^\s<>\[\]()`|\"\x02“”’—\u3000-\u303f\uff00-\uffef]"  # nor Chinese punctuation
# Chinese and Japanese have no spaces, so their text may follow an address directly. Such wide
# ranges are slow to compile, so they wait for their first use.
_UNSPACED = r"[\u3040-\u30ff\u3400-\u9fff]"
_TEXT_AFTER_HOST = rf"https?://[\w.-]*?[a-zA-Z0-9](?={_UNSPACED})"
_TEXT_AFTER_PATH = rf".*?[a-zA-Z0-9](?={_UNSPACED})"
_ATTRIBUTES = (
    r":| *(?:[.#][^\W\d]|[.#]\w[\w-]* *\}|[\w:-]+=|data-"
    r"|(?:autoplay|controls|download|hidden|loop|muted|open)\b)"
)
_FRAGILE_CODE = re.compile(r"\A\s|[\s\\]\Z|[\n\t|]")  # Python-Markdown would trim or split it
_ASKS_FOR_COLOUR = re.compile(r"(?:#!|:::)[\w#.+-]+ ")  # as `pymdownx.inlinehilite` reads it


@syntax("\\", r"\\[!-/:-@\[-`{-~]")
def escaped(scanner: Scanner, found: re.Match[str]) -> int:
    if scanner.is_raw and found[0][1] not in "$@[":
        return found.end()
    character = escape(found[0][1])
    return scanner.hold(found.start(), found.end(), make=lambda: (character,))


@syntax("\\", r"\\$")
def line_break(scanner: Scanner, found: re.Match[str]) -> int | None:
    is_last = scanner.phrase_end(found.start()) == found.end()
    return (
        None if is_last or scanner.is_raw else scanner.hold(*found.span(), make=lambda: ("<br>",))
    )


@syntax("#{", rf"#(?=#* +\{{)|\{{(?!{_ATTRIBUTES})(?=[^{{}}\n]*\}})")
def no_markup(scanner: Scanner, found: re.Match[str]) -> int:
    """Python-Markdown would drop the hash of "C# {#id}", and take "{a, b}" for attributes."""
    return scanner.hold_text(*found.span())


@syntax("`", r"`+")
def code_span(scanner: Scanner, found: re.Match[str]) -> int:
    closing = re.compile(rf"(?<!`)`{{{len(found[0])}}}(?!`)")
    closer = scanner.closer(closing, found.end(), scanner.phrase_end(found.start()))
    if not closer:
        return scanner.hold_text(*found.span())
    code = scanner.text[found.end() : closer.start()]
    if not scanner.is_raw and _FRAGILE_CODE.search(code) and not _ASKS_FOR_COLOUR.match(code):
        code = re.sub(r"\n[ \t]*", " ", code)
        code = code[1:-1] if code[0] == code[-1] == " " and code.strip() else code
        code = code.replace("\\|", "|") if scanner.is_table else code
        held = Placeholder(code, scanner.location(found.start()), lambda: (escape(code),))
        scanner.replace(found.end(), closer.start(), scanner.context.stash.hold(held))
    return closer.end()


@syntax(":", rf"(?:(?<=https)|(?<=http))://\w(?:{_IN_URL}|\({_IN_URL}*+\))*+(?!\])")
def web_address(scanner: Scanner, found: re.Match[str]) -> int | None:
    start = scanner.text.rindex("http", 0, found.start())
    before, typed = scanner.text[max(start - 1, 0) : start], scanner.text[start : found.end()]
    if before.isascii() and before.isalnum():
        return None
    if not typed.isascii():
        ending = _TEXT_AFTER_PATH if re.match(_UNSPACED, before) else _TEXT_AFTER_HOST
        typed = (re.match(ending, typed) or [typed])[0]
    typed = typed.rstrip(".,:;!?*_~'")
    url = re.sub(r"\\(?=\W|_)", "", typed).replace("&amp;", "&")
    target = Url(url, scanner.context.page_source.path, scanner.location(start))
    return scanner.hold(start, start + len(typed), node=Link(target, {}, (escape(url),)))


@syntax(":", r"://[^\s<>\[\]`|]+")
def other_address(scanner: Scanner, found: re.Match[str]) -> int:
    return found.end()


SYNTAXES = [escaped, line_break, no_markup, code_span, web_address, other_address]
