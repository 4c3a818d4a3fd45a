"""Makes Python-Markdown and Pygments quicker, without changing what they write."""

import re
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor

# `re` skips ahead to a pattern's first character, but not if the pattern starts with a lookbehind.
_WITH_FIRST_CHARACTER = {
    r"(?<!\!)\[": r"\[(?<!!\[)",
    r"(?:(?<!\\)((?:\\{2})+)(?=`+)|(?<!\\)`)": r"(?=[\\`])(?<!\\)(?:((?:\\{2})+)(?=`+)|`)",
}


class _PatternsAsList(Treeprocessor):
    """Runs just before the inline processor, which indexes a list faster than its registry."""

    def run(self, root: Element) -> None:
        inline: Any = self.md.treeprocessors["inline"]
        inline.inlinePatterns = list(self.md.inlinePatterns)


def tune(markdown: Markdown) -> Markdown:
    for pattern in markdown.inlinePatterns:
        if quicker := _WITH_FIRST_CHARACTER.get(getattr(pattern, "pattern", "")):
            pattern.compiled_re = re.compile(quicker, pattern.compiled_re.flags)
    markdown.treeprocessors.register(_PatternsAsList(markdown), "course-patterns", 20.001)
    highlight: Any = next(e for e in markdown.registeredExtensions if "pygments_style" in e.config)
    if not highlight.getConfig("noclasses"):
        highlight.setConfig("pygments_style", ())  # or each block computes a style sheet, unused
    return markdown
