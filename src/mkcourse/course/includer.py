"""Reads included files with pymdownx's snippets, and finds where each line was typed."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markdown import Markdown
from pymdownx.snippets import SnippetExtension, SnippetPreprocessor

from mkcourse.course.project import Project
from mkcourse.course.source import Line, SourceSpan
from mkcourse.files import MEGABYTE, OUTSIDE, OVER_LIMIT, PAGE_MEGABYTES, read_text
from mkcourse.findings import InputError, Location

MAX_INCLUDES = 1000


class Includer(SnippetPreprocessor):  # type: ignore[misc]
    """Notes which files it reads, and keeps to the course's folder and limits."""

    def __init__(self, project: Project, options: dict[str, Any]) -> None:
        super().__init__(SnippetExtension(**options).getConfigs(), Markdown())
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
