"""Finds the definitions in TeX: `\\newcommand` and its kin, `\\def` and `\\let`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

DEFINES = re.compile(
    r"\\((?:re)?new(?:command|environment)|providecommand|Declare(?:MathOperator|RobustCommand)"
    r"|[gex]?def|let)(?![a-zA-Z])"
)

_COMMAND = r"\\(?:[a-zA-Z]+|.)"
_TOKEN = re.compile(rf"%[^\n]*|(?s:{_COMMAND})|\S")
_NAME = re.compile(rf"\s*\*?\s*(?:\{{\s*({_COMMAND}|[\w*]+)\s*\}}|({_COMMAND}))")
_BEFORE_BODY = {"def": re.compile(r"[^{]*"), "let": re.compile(r"\s*=?")}
_OPTION = re.compile(r"\s*\[")


class Definition(NamedTuple):
    """One macro definition. In `\\newcommand{\\f}[1]{#1}`, `rest` is "[1]{#1}"."""

    command: str
    name: str
    rest: str
    start: int
    end: int


def definitions(tex: str) -> Iterator[Definition]:
    """The definitions in order, except those inside another's body or in a comment."""
    position = 0
    while token := _TOKEN.search(tex, position):
        position = token.end()
        if (found := DEFINES.fullmatch(token[0])) and (name := _NAME.match(tex, position)):
            command = "def" if found[1].endswith("def") else found[1]
            position = _end_of_definition(tex, name.end(), command)
            rest = tex[name.end() : position]
            yield Definition(command, name[1] or name[2], rest, token.start(), position)


def _end_of_definition(tex: str, position: int, command: str) -> int:
    if command in _BEFORE_BODY and (before := _BEFORE_BODY[command].match(tex, position)):
        return end_of_argument(tex, before.end())
    while option := _OPTION.match(tex, position):
        position = option.end()
        while position < len(tex) and tex[position - 1] != "]":
            position = end_of_argument(tex, position)
    position = end_of_argument(tex, position)
    return end_of_argument(tex, position) if command.endswith("environment") else position


def end_of_argument(tex: str, position: int) -> int:
    """The offset after the next argument, which is one token or a group in braces."""
    depth = 0
    for token in _TOKEN.finditer(tex, position):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0 and token[0][0] != "%":
            return token.end()
    return len(tex)
