"""What the scanner finds in prose, one family of constructs a file."""

from collections.abc import Mapping

from mkcourse.markup.scanner import Grammar
from mkcourse.markup.syntax import (
    brackets,
    citations,
    math,
    mistakes,
    raw_html,
    references,
    values,
    verbatim,
)


def grammar(words: Mapping[str, str]) -> Grammar:
    """Where two could start at one place, the earlier is tried first."""
    return Grammar(
        [
            *mistakes.SYNTAXES,
            *math.SYNTAXES,
            *references.SYNTAXES,
            *citations.SYNTAXES,
            *brackets.SYNTAXES,
            *raw_html.SYNTAXES,
            *values.SYNTAXES,
            *verbatim.SYNTAXES,
            references.mentions(words),
        ]
    )
