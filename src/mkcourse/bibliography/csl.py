"""Formats citations in a CSL style. Pandoc does the whole site at once, on a cache miss."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from mkcourse.bibliography.model import (
    Bibliography,
    Cluster,
    Formatted,
    FormattedEntry,
    Piece,
    cited_keys,
)
from mkcourse.cache import Cache, digest
from mkcourse.files import read_text
from mkcourse.findings import InputError, Location, Rule

BAD_STYLE = Rule("csl-style", "error", "The CSL style cannot be used.")

MAX_MEGABYTES = 2

# A page lists only some works, so a dash cannot stand for the author of the entry above.
_SAME_AUTHOR_DASH = re.compile(r"""\ssubsequent-author-substitute=(["']).*?\1""")
_YEAR_LETTERS = re.compile(r"""\sdisambiguate-add-year-suffix=(["']).*?\1""")
_PARENT = re.compile(r"""rel=["']independent-parent["']""")


class CslStyle:
    def __init__(
        self, bibliography: Bibliography, clusters: Sequence[Cluster], file: Path, cache: Cache
    ) -> None:
        self._entries, self._cache = bibliography.entries, cache
        self._location = Location(file.name)
        self._csl = _SAME_AUTHOR_DASH.sub("", read_text(file.parent, file.name, MAX_MEGABYTES))
        if _PARENT.search(self._csl):
            message = "This style only points to another, which would have to be downloaded."
            hint = "Use the file that its `independent-parent` link names."
            raise InputError(BAD_STYLE.at(self._location, message, hint))
        self._clusters = list(dict.fromkeys(clusters))
        self._cited = cited_keys(clusters)
        # Formatting one entry finds a bad style now, even if nothing is cited.
        formatted = self._format(self._csl, self._clusters, self._cited or list(self._entries)[:1])
        self._citations = formatted.citations
        self._references = _ranked(formatted.references if self._cited else [])

    def cite(self, cluster: Cluster) -> Sequence[Piece]:
        if cluster not in self._citations:
            clusters = [*self._clusters, cluster]
            return self._format(self._csl, clusters, cited_keys(clusters)).citations[cluster]
        return self._citations[cluster]

    def references(self, keys: Iterable[str]) -> list[FormattedEntry]:
        wanted = set(keys)
        known = self._references if wanted <= self._references.keys() else self._all_references
        return [reference for _, reference in sorted(known[key] for key in wanted)]

    @cached_property
    def _all_references(self) -> dict[str, tuple[int, FormattedEntry]]:
        """Every entry with its rank. Uncited ones do not change the others' letters or numbers."""
        cited = {key: reference for key, (_, reference) in self._references.items()}
        csl = _YEAR_LETTERS.sub("", self._csl)
        everything = self._format(csl, self._clusters, self._entries).references
        if all(cited.get(other.key, other).label == other.label for other in everything):
            return _ranked(cited.get(other.key, other) for other in everything)
        unnumbered = [replace(other, label="") for other in everything if other.key not in cited]
        return _ranked([*cited.values(), *unnumbered])

    def _format(self, csl: str, clusters: list[Cluster], keys: Iterable[str]) -> Formatted:
        entries = [replace(self._entries[key], location=self._location) for key in keys]

        def run() -> Formatted:
            from mkcourse.bibliography.pandoc import StyleError, format_with_pandoc

            try:
                return format_with_pandoc(csl, clusters, entries)
            except StyleError as error:
                raise InputError(BAD_STYLE.at(self._location, *error.args)) from None

        return self._cache.remember(digest("csl", csl, repr(clusters), repr(entries)), run)


def _ranked(references: Iterable[FormattedEntry]) -> dict[str, tuple[int, FormattedEntry]]:
    return {reference.key: (rank, reference) for rank, reference in enumerate(references)}
