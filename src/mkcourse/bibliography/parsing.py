"""Parses one block of BibTeX with pybtex."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pybtex.database.input.bibtex import LowLevelParser
from pybtex.scanner import Pattern, PrematureEOF, PybtexSyntaxError, Token

from mkcourse.bibliography.blocks import BibBlock, Parsed
from mkcourse.bibliography.fields import (
    NAME_FIELDS,
    TEXT_FIELDS,
    make_entry,
    unknown_macros_by_field,
)
from mkcourse.files import OVER_LIMIT
from mkcourse.findings import Finding, InputError, Location, Rule

SYNTAX = Rule("bib-syntax", "error", "An entry of a .bib file cannot be parsed.")
UNDEFINED_STRING = Rule("bib-undefined-string", "warning", "A field names no `@string`.")
UNKNOWN_MACRO = Rule("bib-unknown-macro", "warning", "A field has a TeX macro that is not known.")

MAX_ENTRY = 300_000
MAX_TEXT = 2_000
MAX_NESTING = 20

_NO_LOCATION = Location("")  # a parsed block is cached by its text, wherever it moves
_DELIMITER = re.compile(r'[{}"]')
_HINT = 'Write `@type{key, field = {value}, …}`, with every `{` and `"` closed.'


class _Parser(LowLevelParser):  # type: ignore[misc]
    """pybtex's parser, accepting biblatex's syntax and enforcing our size limits."""

    pos: int

    WHITESPACE = Pattern(r"(?:\s+|%.*)+", "whitespace")  # biblatex allows comments between fields
    KEY_BRACE = KEY_PAREN = Pattern(
        r"(?:https?://[^\s,{}]+|[^\s,{}=]+)(?=\s*[,})])", "a key and a comma"
    )
    NAME = Pattern(r"[^\W\d][\w!$&*+./:;<>?^|~-]*", "a name")
    NUMBER = Pattern(r"\d[\w-]*", "a number")

    def __init__(self, text: str, strings: Mapping[str, str]) -> None:
        super().__init__(text, macros={})
        self.strings = strings
        self.findings: list[Finding] = []
        self.expanded = 0

    def substitute_macro(self, name: str) -> str:
        field = self.current_field_name.lower()
        if name.lower() not in self.strings and field in TEXT_FIELDS | NAME_FIELDS:
            message = f"`{field} = {name}` names no `@string`."
            hint = f"Write `{{{name}}}`, or define the string before this entry."
            self.findings.append(UNDEFINED_STRING.at(_NO_LOCATION, message, hint))
        value = self.strings.get(name.lower(), name)
        self.expanded += len(value)
        if self.expanded > 5 * MAX_TEXT:
            raise _over_limit("The text from `@string`s", 5 * MAX_TEXT)
        return value

    def parse_string(self, string_end: Any, level: int = 0) -> Iterator[Any]:
        if level > MAX_NESTING:
            message = f"Braces are nested past the limit of {MAX_NESTING} levels."
            raise InputError(OVER_LIMIT.at(_NO_LOCATION, message, "Remove some of them."))
        return super().parse_string(string_end, level)  # type: ignore[no-any-return]

    def skip_to(self, patterns: list[Any]) -> Any:
        """As pybtex's own, which takes quadratic time in a long field, but in one search."""
        for match in _DELIMITER.finditer(self.text, self.pos):
            pattern = {"{": self.LBRACE, "}": self.RBRACE, '"': self.QUOTE}[match[0]]
            if pattern in patterns:
                value = self.text[self.pos : match.end()]
                self.pos = match.end()
                self.update_lineno(value)
                return Token(value, pattern)
        return None


def parse_block(block: BibBlock, strings: Mapping[str, str]) -> Parsed:
    """Parses an entry or a `@string`. Locations are left blank for the caller to fill in."""
    parser = _Parser(block.text[1:], strings)
    try:
        if len(block.text) > MAX_ENTRY:
            raise _over_limit("This entry", MAX_ENTRY)
        _, (name, body) = parser.parse_command()
        if block.closed_early:
            message = f"The entry `{name}` is closed before its last field."
            return None, [SYNTAX.at(_NO_LOCATION, message, "Remove the spare `}`.")]
        if block.type == "string":
            return {name.lower(): "".join(body)}, []
        # As in BibTeX, the first of a repeated field counts.
        fields = {field.lower(): "".join(parts).strip() for field, parts in reversed(body)}
        for field in sorted(TEXT_FIELDS & fields.keys()):
            if len(fields[field]) > MAX_TEXT:
                raise _over_limit(f"The field `{field}`", MAX_TEXT)
        unknown = [_unknown_macro(name, *found) for found in unknown_macros_by_field(fields)]
        return make_entry(name, block.type, fields, _NO_LOCATION), parser.findings + unknown
    except InputError as error:
        return None, [error.finding]
    except PybtexSyntaxError as error:
        return None, [_explain(error, parser, block)]


def _unknown_macro(key: str, field: str, macro: str) -> Finding:
    message = f"The `{field}` of `{key}` has `{macro}`, a TeX macro that is not known."
    hint = "Write out the text that it stands for. Macros from `@preamble` are not read."
    return UNKNOWN_MACRO.at(_NO_LOCATION, message, hint)


def _over_limit(what: str, limit: int) -> InputError:
    message = f"{what} is over the limit of {limit:,} characters."
    return InputError(OVER_LIMIT.at(_NO_LOCATION, message, "Shorten it."))


def _explain(error: Any, parser: _Parser, block: BibBlock) -> Finding:
    rest = parser.get_remainder().partition("\n")[0][:40].strip()
    if isinstance(error, PrematureEOF) or rest.startswith("@"):
        cause = 'a `{` or `"` is never closed'
    elif parser.current_value and re.match(r"[\w-]+\s*=", rest):
        cause = f"a comma is missing before `{rest}`"
    else:
        cause = error.args[0].replace("'", "`") + (f" at `{rest}`" if rest else "")
    subject = f"The entry `{block.key}`" if parser.current_entry_key else f"This `@{block.type}`"
    return SYNTAX.at(_NO_LOCATION, f"{subject} cannot be read: {cause}.", _HINT)
