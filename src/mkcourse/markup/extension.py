"""The Python-Markdown extension that runs our scanner, and the others that a course needs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString, code_escape

from mkcourse.course.passages import Line
from mkcourse.findings import Refused
from mkcourse.markup.dialect import short_name
from mkcourse.markup.draft import Draft
from mkcourse.markup.fence_marks import align_fences
from mkcourse.markup.fences import FENCES, write_fence
from mkcourse.markup.github import Labels, markdown_in_html
from mkcourse.markup.indentation import reindent
from mkcourse.markup.nodes import Parts
from mkcourse.markup.passes.questions import SEALED
from mkcourse.markup.scanner import Grammar, Scanner
from mkcourse.markup.stash import RESERVED, Held
from mkcourse.markup.syntax import brackets

NEEDED = (
    *("admonition", "attr_list", "def_list", "footnotes", "md_in_html", "sane_lists", "tables"),
    *("pymdownx.details", "pymdownx.highlight", "pymdownx.superfences", "pymdownx.tasklist"),
    "pymdownx.tilde",
)
DONE_BY_US = {
    *("toc", "meta", "fenced_code", "pymdownx.arithmatex", "pymdownx.snippets"),
    "material.extensions.preview",
}


class CourseExtension(Extension):
    """Converts one fragment at a time; `begin` says which."""

    def __init__(self, grammar: Grammar) -> None:
        super().__init__()
        self.grammar = grammar

    def begin(self, draft: Draft, lines: Sequence[Line], *, inline: bool) -> None:
        self.draft, self.inline = draft, inline
        self.lines = [Line(RESERVED.sub("", line), line.location) for line in lines]
        if not inline:
            self.lines = list(align_fences(draft, self.lines))
        self._searched = 0

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.deregister("normalize_whitespace")  # it would expand tabs in code
        md.preprocessors.register(_Step(self._located_lines), "course-lines", 1000)
        md.preprocessors.register(_Step(partial(self._scan, md)), "course-scanner", 24)  # after fences
        md.preprocessors.register(_Step(partial(self._html, md)), "course-html", 19)
        md.references = Labels(md)
        md.treeprocessors.register(_IndentedCode(self), "course-code", 35)  # before highlighting
        md.treeprocessors.register(_SealedSolutions(), "course-solutions", -10)

    def _located_lines(self, _: list[str]) -> list[str]:
        return [*self.lines, "", ""]

    def _html(self, md: Markdown, texts: list[str]) -> Iterable[str]:
        return markdown_in_html(md, self._fences, texts)

    def _scan(self, md: Markdown, texts: list[str]) -> list[str]:
        self._fences = md.htmlStash.html_counter
        lines, location = [], self.lines[0].location
        for text in texts:
            location = text.location if isinstance(text, Line) else location
            lines.append(Line(text.expandtabs(4) if text.strip() else "", location))
        scanner = Scanner(self.draft, lines, inline=self.inline)
        scanner.scan(self.grammar)
        brackets.finish(scanner)
        return list(scanner.result() if self.inline else reindent(self.draft, scanner.result()))

    def fence(self, name: str, src: str, *_: Any, **__: Any) -> str:
        """Superfences calls this in reading order, but does not say where the fence is."""
        texts = src.split("\n")
        opening = next(
            (
                index
                for index in range(self._searched, len(self.lines) - len(texts))
                if name in self.lines[index]
                and self.lines[index].lstrip(" \t>").startswith(("```", "~~~"))
                and self.lines[index + 1].rstrip().endswith(texts[0].strip())
            ),
            0,
        )
        self._searched = opening + len(texts)
        draft, at = self.draft, self.lines[opening].location
        lines = list(map(Line, texts, (line.location for line in self.lines[opening + 1 :])))

        def make() -> Parts:
            try:
                return draft.parts(write_fence(draft, name, lines, at))
            except Refused as refusal:
                return draft.report(refusal.finding)

        return draft.stash.hold(Held(src, at, make, "block"))


class _Step(Preprocessor):
    def __init__(self, step: Callable[[list[str]], Iterable[str]]) -> None:
        super().__init__()
        self.step = step

    def run(self, lines: list[str]) -> list[str]:
        return list(self.step(lines))


class _IndentedCode(Treeprocessor):
    """Only the block parser knows what is indented code. There, all is put back as typed."""

    def __init__(self, extension: CourseExtension) -> None:
        super().__init__()
        self.extension = extension

    def run(self, root: Element) -> None:
        stash = self.extension.draft.stash
        for code in root.iterfind(".//pre/code"):
            lines = (stash.as_code(line, code_escape) for line in (code.text or "").split("\n"))
            code.text = AtomicString("\n".join(lines))


class _SealedSolutions(Treeprocessor):
    def run(self, root: Element) -> None:
        for element in root.iterfind(".//*[@class]"):
            if (
                element.tag in ("details", "div")
                and "solution" in element.attrib["class"].lower().split()
            ):
                element.tag = SEALED


def make_markdown(
    ours: CourseExtension, extensions: Iterable[Any], configs: Mapping[str, Mapping[str, Any]]
) -> Markdown:
    """The site's own extensions and their options, with those that a course needs."""
    asked_for = list(map(short_name, extensions))
    names = dict.fromkeys([*NEEDED, *asked_for])
    options = {short_name(name): dict(config) for name, config in configs.items()}
    fences = options.setdefault("pymdownx.superfences", {})
    own = [{"name": name, "class": name, "format": partial(ours.fence, name)} for name in FENCES]
    fences |= {"custom_fences": [*fences.get("custom_fences", []), *own], "preserve_tabs": False}
    fences.setdefault("relaxed_headers", True)
    # A notebook's download reads each block's language from this class.
    options.setdefault("pymdownx.highlight", {}).setdefault("pygments_lang_class", True)
    options["pymdownx.tasklist"] = {}
    if "pymdownx.tilde" not in asked_for:
        options["pymdownx.tilde"] = {"subscript": False}  # one tilde means "about"
    used = [name for name in names if name not in DONE_BY_US]
    return Markdown(extensions=[*used, ours], extension_configs=options)
