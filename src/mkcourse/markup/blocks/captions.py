"""Captions: of a picture with a label, of a table, and PyMdown's `/// figure-caption`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mkcourse.findings import Finding, Location, Rule
from mkcourse.markup.blocks.block import Block
from mkcourse.markup.labels import ATTRIBUTE, label_id

BAD_CAPTION = Rule("bad-caption", "error", "A `/// figure-caption` line cannot be read.")

CAPTION_KINDS = {"figure-caption": "figure", "table-caption": "table"}  # by PyMdown's names
TABLE_CAPTION = re.compile(r"[Tt]able:[ \t]*")

_QUARTO_CAPTION = re.compile(r":[ \t]+")
_TABLE_LABEL = re.compile(rf"{ATTRIBUTE}\s*\Z")
_ATTRIBUTES = re.compile(
    r"""(?<=[)\]])\s?\{(?P<attributes>(?:"[^"]*+"|[^{}])*+)\}(?=(?:\]\([^()]*+\))?\s*\Z)"""
)
_ID = re.compile(r""""[^"]*+"|(?<![^\s:])(?:\#(?P<label>\S+)|id=["']?(?P<id>[^\s"']+)["']?)""")
_PICTURE = re.compile(
    r"""(?P<link>\[)?
    !\[(?P<caption>(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+)\]
    (?:\((?:"[^"]*+"|[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])
    (?:\{(?:"[^"]*+"|[^{}])*+\})?
    (?(link)[^\[\]]?[0-9]*[^\[\]]?\]\([^()]*+\))  # the scanner's mark stands before the bracket
    """,
    re.VERBOSE,
)
_CAPTION_LINE = re.compile(r"(?P<slashes>/{3,}) *(?P<name>(?:figure-|table-)?caption) *(?:\|(.*))?")
_ARGUMENT = re.compile(
    r"\s*(?P<side>[<>]?)\s*(?:(?P<level>\^?)(?P<number>[0-9]+(?:\.[0-9]+)*)(?!\S))?(?P<rest>.*)"
)
_SELECTOR_ID = re.compile(rf"{ATTRIBUTE}|\#(?P<id>[^\s.\[]+)")


class CaptionLine(NamedTuple):
    """`/// figure-caption | < 12 #arch.wide`"""

    slashes: str
    name: str
    side: str
    number: str
    is_part: bool  # `^1`: it belongs to the figure before it
    label: str
    selectors: str


def caption_line(block: Block) -> CaptionLine | None:
    """None unless the block opens one of PyMdown's captions."""
    first = block.text.partition("\n")[0].strip() if block.kind == "slashes" else ""
    if not (line := _CAPTION_LINE.fullmatch(first)):
        return None
    argument = _ARGUMENT.fullmatch(line[3] or "")
    assert argument
    selectors, is_part = argument["rest"], bool(argument["level"])
    named = _SELECTOR_ID.search(selectors)
    label = label_id(named["label"] or named["id"]) if named else block.info
    # A picture's label asks for a number, whichever caption it has.
    name = "figure-caption" if block.info and line["name"] == "caption" else line["name"]
    number = "" if is_part else argument["number"] or ""
    selectors = _SELECTOR_ID.sub("", selectors, 1).strip()
    return CaptionLine(line["slashes"], name, argument["side"], number, is_part, label, selectors)


def bad_caption(line: CaptionLine, at: Location) -> Finding:
    hint = f"Write `/// {line.name} | #label`, the caption on the next line, and then `///`."
    return BAD_CAPTION.at(at, "What follows this caption's name cannot be read.", hint)


def with_captions(blocks: Sequence[Block]) -> list[Block]:
    """Makes a "figure" of a labelled picture, and of a table with its caption.

    Its `info` is the label, and its `text` the picture, or the table's caption. Where one of
    PyMdown's captions follows the picture, that gets the label instead.
    """
    found: list[Block] = []
    waiting = list(reversed(blocks))
    while waiting:
        block, after = waiting.pop(), waiting[-1] if waiting else Block("", 0, 0)
        if block.kind == "table" and (caption := _table_caption(after, is_after=True)):
            block = _table_figure(block, waiting.pop(), caption)
        elif after.kind == "table" and (caption := _table_caption(block, is_after=False)):
            block = _table_figure(waiting.pop(), block, caption)
        elif picture := _labelled_picture(block):
            if caption_line(after):
                block = replace(block, text=picture[0])
                waiting[-1] = replace(after, info=picture[1])
            else:
                block = replace(block, kind="figure", text=picture[0], info=picture[1])
        elif caption_line(block) and (start := _element_start(found)) is not None:
            parts = found[start:]
            found[start:] = [Block("element", parts[0].start, parts[-1].end, children=parts)]
        found.append(block)
    return found


def _element_start(blocks: Sequence[Block]) -> int | None:
    """Where the HTML element opens that the last block closes, if it has blocks in it."""
    closing = blocks and blocks[-1].kind == "html" and re.search(r"</(\w+)>\s*\Z", blocks[-1].text)
    if not closing:
        return None
    depth = 0
    for index in reversed(range(len(blocks))):
        if blocks[index].kind == "html":
            slashes = re.findall(rf"<(/?){closing[1]}\b", blocks[index].text)
            depth += slashes.count("/") - slashes.count("")
        if depth <= 0:
            return index if index < len(blocks) - 1 else None
    return None


def picture_caption(scanned: str) -> str | None:
    """The description of the picture that is all of this text; None if there is more."""
    found = _PICTURE.fullmatch(scanned.strip())
    return found["caption"] if found else None


def _table_caption(block: Block, *, is_after: bool) -> str:
    text = block.text if block.kind == "paragraph" else ""
    start = TABLE_CAPTION.match(text) or (_QUARTO_CAPTION.match(text) if is_after else None)
    return text[start.end() :] if start else ""


def _table_figure(table: Block, paragraph: Block, caption: str) -> Block:
    named = _TABLE_LABEL.search(caption)
    label, text = (label_id(named["label"]), caption[: named.start()]) if named else ("", caption)
    return replace(paragraph, kind="figure", text=text.rstrip(), info=label, children=[table])


def _labelled_picture(block: Block) -> tuple[str, str] | None:
    """The paragraph without the picture's label, and that label, if it has one."""
    text = block.text
    if block.kind != "paragraph" or not text.startswith(("![", "[![")):
        return None
    if not (braces := _ATTRIBUTES.search(text)):
        return None
    attributes = braces["attributes"]
    if not (named := next((each for each in _ID.finditer(attributes) if each.lastgroup), None)):
        return None
    others = (attributes[: named.start()] + attributes[named.end() :]).strip(": ")
    others = re.sub(r"(?<!\S)fig-(?=alt=)", "", others)  # Quarto's name for it
    rest = text[: braces.start()] + (f"{{{others}}}" if others else "") + text[braces.end() :]
    return rest, label_id(named["label"] or named["id"])
