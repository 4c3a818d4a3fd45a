"""Reads a directive's name, argument, options and body."""

import re
from dataclasses import dataclass
from typing import Any

from mkcourse.findings import CannotRun, Location
from mkcourse.scaffold.importing.markup.blocks import Block
from mkcourse.scaffold.importing.markup.spans import read_attributes
from mkcourse.scaffold.importing.projects.model import as_list
from mkcourse.scaffold.importing.source_tree import below, load_yaml

_HEADER = re.compile(r"\s*\{\s*([a-zA-Z][\w:+-]*)([^{}]*)\}(.*)")
_OPTION = re.compile(r"\s*:([\w-]+):(?:\s+(.*))?")
_DASHES = re.compile(r"\s*-{3,}\s*")


@dataclass
class Directive:
    """A rule takes out the options that it uses, and the rest are reported."""

    name: str
    argument: str
    options: dict[str, Any]
    body: str
    at: Location  # of the body
    typed: str

    def text(self, *names: str) -> str:
        """The value of an option, under any of its names."""
        values = [self.options.pop(name) for name in names if name in self.options]
        return str(values[0]).strip() if values and values[0] is not None else ""

    def flag(self, name: str) -> bool:
        return name in self.options and self.text(name).lower() != "false"

    def label(self) -> str:
        return self.text("label", "name")

    def words(self, *names: str) -> list[str]:
        """The classes or tags that these options list."""
        values = [item for name in names for item in as_list(self.options.pop(name, None))]
        return re.findall(r"[\w-]+", " ".join(map(str, values)))


def header_name(block: Block) -> str:
    found = _HEADER.fullmatch(block.token.info) if block.kind.endswith("fence") else None
    return found[1].lower() if found else ""


def read_directive(block: Block, at: Location) -> Directive | None:
    """None for a fence of plain code."""
    info = block.token.info
    if not (header := _HEADER.fullmatch(info)) and block.kind == "fence":
        return None
    name, inline, argument = header.groups() if header else ("div", "", info)
    attributes = read_attributes(inline)
    options: dict[str, Any] = dict(attributes.values)
    options |= {"class": attributes.classes} if attributes.classes else {}
    options |= {"label": attributes.id} if attributes.id else {}

    lines = block.token.content.removesuffix("\n").split("\n")
    count = 0
    closings = (n for n, line in enumerate(lines) if n and _DASHES.fullmatch(line))
    if _DASHES.fullmatch(lines[0]) and name != "mermaid" and (count := next(closings, -1) + 1):
        options |= _yaml_options(lines[1 : count - 1], below(at, 2))
    else:
        first = next((n for n, line in enumerate(lines) if line.strip()), 0)
        for number, line in enumerate(lines[first:], first):
            if not (option := _OPTION.fullmatch(line)):
                break
            options[option[1]], count = _unquoted(option[2] or ""), number + 1
    body = "\n".join(lines[count:])
    return Directive(
        name.lower(), argument.strip(), options, body, below(at, count + 1), block.text
    )


def _unquoted(value: str) -> str:
    found = re.fullmatch(r"""\s*(["'])([^"']*)\1\s*""", value)
    return found[2] if found else value


def _yaml_options(lines: list[str], at: Location) -> dict[str, Any]:
    try:
        return load_yaml("\n".join(lines), at)
    except CannotRun:  # MyST takes values that YAML does not, such as a caption with a colon
        pairs = [re.fullmatch(r"([\w-]+):\s*(.*)", line) for line in lines if line.strip()]
        if not all(pairs):
            raise
        return {pair[1]: pair[2] for pair in pairs if pair}
