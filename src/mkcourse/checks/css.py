"""Finds the URLs in a style sheet."""

from collections.abc import Iterable, Iterator
from typing import Any

import tinycss2

_TAKES_STRINGS = ("url", "image-set", "-webkit-image-set")


def css_urls(css: str) -> list[tuple[str, int]]:
    """The URLs in `url()`, `image-set()` and `@import`, each with its line."""
    found = []
    waiting = [("", tinycss2.parse_component_value_list(css, skip_comments=True))]
    while waiting:
        function, tokens = waiting.pop()
        before = ""
        for token in _outside_custom_properties(tokens):
            is_url = function in _TAKES_STRINGS or before == "import"
            if token.type == "url" or (token.type == "string" and is_url):
                found.append((token.value.strip(), token.source_line))
            elif token.type == "function":
                waiting.append((token.lower_name, token.arguments))
            elif token.type == "{} block":
                waiting.append(("", token.content))
            before = token.lower_value if token.type == "at-keyword" else ""
    return sorted(found, key=lambda pair: pair[1])


def _outside_custom_properties(tokens: Iterable[Any]) -> Iterator[Any]:
    """The tokens outside `--name: …`, whose URLs are relative to whichever sheet uses them."""
    is_custom, is_first = False, True
    for token in tokens:
        if token.type == "whitespace":
            continue
        if is_first:
            is_custom = token.type == "ident" and token.value.startswith("--")
        is_first = token == ";" or token.type == "{} block"
        if not is_custom:
            yield token
