"""Two things that work on GitHub, and that Python-Markdown would leave as raw text."""

import re
from collections.abc import Iterator
from typing import Any

from markdown import Markdown
from markdown.util import BLOCK_LEVEL_ELEMENTS, HTML_PLACEHOLDER_RE

_BLOCK_TAG = rf"</?(?:{'|'.join(BLOCK_LEVEL_ELEMENTS)})\b"
# What is indented under a tag stays HTML, where GitHub would make code of it.
_HTML_RUN = re.compile(rf"^( {{0,3}}{_BLOCK_TAG}.*(?:\n.+|\n++ .+)*)", re.MULTILINE | re.I)


def markdown_in_html(md: Markdown, first: int, lines: list[str]) -> Iterator[str]:
    """As on GitHub, a blank line ends a run of HTML, and Markdown goes on inside the element.

    What was stashed before the index `first` is code, and is not read again.
    """
    for line in lines:
        held = HTML_PLACEHOLDER_RE.fullmatch(line)
        html = md.htmlStash.rawHtmlBlocks[int(held[1])] if held and int(held[1]) >= first else ""
        if not isinstance(html, str) or "\n\n" not in html:
            yield line
            continue
        for index, piece in enumerate(_HTML_RUN.split(html)):
            yield from (
                ["", md.htmlStash.store(piece.strip()), ""] if index % 2 else piece.split("\n")
            )


class Labels(dict[str, Any]):
    """Finds a link's label that has code in it, which by then has become a placeholder."""

    def __init__(self, md: Markdown) -> None:
        self._links: Any = md.inlinePatterns["reference"]

    def _plain(self, label: object) -> str:
        return str(self._links.unescape(label)).replace("`", "").lower()

    def __contains__(self, label: object) -> bool:
        return super().__contains__(self._plain(label))

    def __getitem__(self, label: str) -> Any:
        return super().__getitem__(self._plain(label))

    def __setitem__(self, label: str, target: Any) -> None:
        super().__setitem__(label.replace("`", ""), target)
