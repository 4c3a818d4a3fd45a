"""Confines an output's style sheet to that output."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import tinycss2

_GROUPS = ("media", "supports", "container", "layer")
_PAGE = re.compile(r"^(?::root|html|body)(?![\w-])(?:\s*>?\s*body(?![\w-]))?")
_DARK_SYSTEM = re.compile(r"prefers-color-scheme:\s*dark")
_REMOTE = re.compile(r"""url\(\s*["']?\s*(?:https?:)?//""", re.IGNORECASE)


def scoped(css: str, scope: str) -> str:
    """The rules, for what is inside the element that `scope` selects, which stands for the page."""
    return "".join(_rules(css, scope)).replace("</", r"<\/")


def _rules(css: Any, scope: str) -> Iterator[str]:
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            runs = groupby(rule.prelude, lambda token: token == ",")
            selectors = (_text(list(run)) for is_comma, run in runs if not is_comma)
            inside = (_PAGE.sub(scope, s) if _PAGE.match(s) else f"{scope} {s}" for s in selectors)
            yield f"{','.join(inside)}{{{_text(rule.content)}}}"
        elif rule.type != "at-rule" or rule.lower_at_keyword in ("import", "page"):
            continue
        elif (name := rule.lower_at_keyword) in _GROUPS and rule.content:
            if not _DARK_SYSTEM.search(condition := _text(rule.prelude)):  # the site has a switch
                yield f"@{name} {condition}{{{''.join(_rules(rule.content, scope))}}}"
        elif not _REMOTE.search(text := rule.serialize()):
            yield text


def _text(tokens: list[Any]) -> str:
    return re.sub(r"\n\s*", " ", tinycss2.serialize(tokens)).strip()
