"""`--8<-- "file"`: pymdownx's snippets, expanded before rendering so that caches see them."""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from markdown import Markdown
from pymdownx.snippets import SnippetExtension, SnippetMissingError, SnippetPreprocessor

from mkcourse.course.project import Project
from mkcourse.course.source import Line, SourceSpan
from mkcourse.files import MEGABYTE, OUTSIDE, OVER_LIMIT, read_text
from mkcourse.findings import Finding, InputError, Location, Rule

MISSING_INCLUDE = Rule("missing-include", "error", "An included file or section does not exist.")

SNIPPETS = "pymdownx.snippets"
PAGE_MEGABYTES = 2
MAX_INCLUDES = 1000


@dataclass(frozen=True)
class Expansion:
    span: SourceSpan
    files: frozenset[str] = frozenset()
    findings: tuple[Finding, ...] = ()


class _Includer(SnippetPreprocessor):  # type: ignore[misc]
    """Notes which files it reads, and keeps to the course's folder and limits."""

    def __init__(self, project: Project, config: dict[str, Any]) -> None:
        super().__init__(config, Markdown())
        self.project = project
        self.read: list[SourceSpan] = []
        self.size = 0
        self.at = Location("")

    def get_snippet_path(self, path: str) -> str | None:
        file: str | None = super().get_snippet_path(path)
        if file is None:
            return None
        if not self.project.contains(Path(file)):
            message = f"`{path}` is outside the course, so it cannot be included."
            raise InputError(OUTSIDE.at(self.at, message, "Copy the file into the course."))
        name = self.project.path_of(file)
        text = read_text(self.project.root, name, PAGE_MEGABYTES)
        self.read.append(SourceSpan(text, Location(name, 1)))
        self.size += len(text)
        if self.size > 5 * PAGE_MEGABYTES * MEGABYTE or len(self.read) > MAX_INCLUDES:
            message = f"This page is over the limit of {MAX_INCLUDES} includes or 10 MB included."
            raise InputError(OVER_LIMIT.at(self.at, message, "Split the page."))
        return file

    def expand(self, directive: list[Line]) -> list[Line]:
        self.at, before = directive[0].location, len(self.read)
        texts = self.run(list(map(str, directive)))
        typed = [line for span in self.read[before:] for line in span.lines()]
        return list(_located(texts, typed, self.at))


def _located(texts: list[str], typed: list[Line], otherwise: Location) -> Iterator[Line]:
    """pymdownx keeps no line numbers, so each text is taken for the next typed line like it."""
    places = defaultdict(list)
    for index, line in enumerate(typed):
        places[line.strip()].append(index)
    position = 0
    for text in texts:
        if not (alike := places.get(text.strip())):
            yield Line(text, otherwise)
            continue
        index = alike[bisect_left(alike, position) % len(alike)]
        position = index + 1 if text.strip() else position
        yield Line(text, typed[index].location)


def expand_includes(span: SourceSpan, project: Project, *, is_page: bool = False) -> Expansion:
    options = dict(project.extension_configs.get(SNIPPETS, {}))
    appended = options.pop("auto_append", [])
    appended = appended if is_page else []
    if "8<-" not in span.text and not appended:
        return Expansion(span)

    bases = options.get("base_path", [".", project.docs])
    bases = [bases] if isinstance(bases, str | os.PathLike) else bases
    options |= {"base_path": [project.root / base for base in bases], "check_paths": True}
    options |= {"restrict_base_path": False, "url_download": False, "encoding": "utf-8-sig"}
    includer = _Includer(project, SnippetExtension(**options).getConfigs())

    source = span.lines()
    for name in appended:
        source += [Line(text, span.start) for text in ("", f'--8<-- "{name}"')]
    lines: list[Line] = []
    findings = []
    remaining = iter(source)
    for line in remaining:
        marker = includer.RE_ALL_SNIPPETS.match(line.rstrip())
        if not marker and "8<-" not in line:
            lines.append(line)
            continue
        directive = [Line(line.rstrip(), line.location)]
        if marker and marker["block_marker"] and not marker["escape"]:
            for listed in remaining:
                directive.append(listed)
                if "8<-" in listed:
                    break
        try:
            lines += includer.expand(directive)
        except SnippetMissingError as error:
            hint = "Give its path from the course's root. To show this line, put `;` before it."
            findings.append(MISSING_INCLUDE.at(line.location, f"{error}.", hint))
        except InputError as error:
            findings.append(error.finding)
    origins = tuple(line.location for line in lines)
    expanded = replace(span, text="\n".join(lines), origins=origins)
    files = frozenset(included.start.path for included in includer.read)
    return Expansion(expanded, files, tuple(findings))
