"""Finds duplicates: two works under one key, and one work under two keys."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mkcourse.bibliography.model import BibEntry
from mkcourse.findings import Finding, Rule

DUPLICATE_KEY = Rule("bib-duplicate-key", "error", "Two different entries have one key.")
DUPLICATE_WORK = Rule("bib-duplicate-work", "warning", "One work has two entries.")

_MARKS = re.compile(r"[^\w+#*]")  # `C`, `C++` and `C#` are different titles


def fold(text: str) -> str:
    """The text without case, accents, spaces or punctuation, for comparing and sorting."""
    return _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())


def first_under_each_key(entries: Iterable[BibEntry]) -> tuple[list[BibEntry], list[Finding]]:
    """The first entry for each key, and findings for the rest. Another file may hold a copy."""
    by_key: dict[str, BibEntry] = {}
    findings = []
    for entry in entries:
        first = by_key.setdefault(entry.key.casefold(), entry)
        if first is entry:
            continue
        if replace(entry, key=first.key, location=first.location) != first:
            message = f"The key `{entry.key}` is taken by a different entry, at {first.location}."
            hint = "Give one of them another key, or delete it. Letter case does not count."
            findings.append(DUPLICATE_KEY.at(entry.location, message, hint))
        elif entry.location.path == first.location.path:
            message = f"`{entry.key}` repeats the entry at {first.location}."
            findings.append(DUPLICATE_WORK.at(entry.location, message, "Delete one of them."))
    return list(by_key.values()), findings


def repeated_works(entries: Iterable[BibEntry]) -> list[Finding]:
    """A finding for each entry with the DOI, arXiv id, or title and author of an earlier one."""
    seen: dict[tuple[str, ...], BibEntry] = {}
    findings = []
    for entry in entries:
        firsts = [(marks[0], seen.setdefault(marks, entry)) for marks in _identities(entry)]
        for what, first in firsts:
            if first is not entry:
                message = f"`{entry.key}` has the same {what} as `{first.key}` ({first.location})."
                hint = "Keep one of them, and cite it everywhere."
                findings.append(DUPLICATE_WORK.at(entry.location, message, hint))
                break
    return findings


def _identities(entry: BibEntry) -> Iterator[tuple[str, ...]]:
    if entry.doi:
        # Chapters often carry the DOI of their book.
        chapter = fold(entry.title) if entry.type in ("inbook", "incollection") else ""
        yield "DOI", entry.doi.casefold(), chapter
    if entry.arxiv:
        yield "arXiv id", entry.arxiv
    if entry.title and entry.creators:
        author = fold(entry.creators.first[0].family)
        # The editions and volumes of a book are works of their own.
        part = (entry.edition, entry.volume) if entry.type == "book" else ("", "")
        yield "title and first author", fold(entry.title), author, *part
