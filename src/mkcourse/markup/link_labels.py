"""Link definitions whose labels hold code, which work on GitHub but not in Python-Markdown."""

from typing import Any

from markdown import Markdown


class LinkLabels(dict[str, Any]):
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
