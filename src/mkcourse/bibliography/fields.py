"""Turns BibTeX and biblatex fields into a `BibEntry`. Fields not named here are dropped."""

import re
from collections.abc import Iterator, Mapping

from mkcourse.bibliography import addresses
from mkcourse.bibliography.model import BibEntry
from mkcourse.bibliography.names import MAX_NAMES_LENGTH, read_names
from mkcourse.bibliography.tex import plain_text, unknown_macros
from mkcourse.findings import Location

# For each part of an entry, the fields that can give it, best first.
_SOURCES = {
    "title": ("title",),
    "subtitle": ("subtitle",),
    "year": ("year", "date", "pubstate"),
    "venue": ("journaltitle", "journal", "booktitle", "eventtitle", "howpublished"),
    "volume": ("volume",),
    "number": ("number", "issue"),
    "pages": ("pages",),
    "chapter": ("chapter",),
    "article": ("eid",),
    "accessed": ("urldate",),
    "edition": ("edition",),
    "genre": ("type",),
    "publisher": ("school", "institution", "publisher", "organization"),
    "place": ("location", "address"),
}
TEXT_FIELDS = frozenset(name for names in _SOURCES.values() for name in names)
NAME_FIELDS = frozenset({"author", "editor", "translator"})

MAX_NOTE = 300

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_ARXIV_AS_VENUE = re.compile(r"(?:arxiv|corr)(?:$|[:.]| (?:e-?prints?|preprint|\d|\[))", re.I)
# Zotero exports its own records in `note`, one a line: `Publisher: …`, `arXiv:… [cs]`.
_RECORD = re.compile(
    r"""\s*(?: arXiv: | [0-9]+[ ]citations\b | (?:
          \\?_eprint | tex\.[\w-]+ | [a-z]+(?:-[a-z]+)+ | [\w -]{0,20}(?:ID|Key|Title|Number)
        | DOI | ISBN | ISSN | OCLC | TLDR | ZSCC | Accepted | Archive[ ]Location | Comment
        | Conference[ ]Name | Issue | Journal[ ]Abbreviation | Library[ ]Catalog | (?:Num[ ])?Pages
        | Place | (?:Backup[ ])?Publisher | Section | Type | Volume
    ):[ ])""",
    re.VERBOSE,
)


def make_entry(key: str, kind: str, fields: Mapping[str, str], location: Location) -> BibEntry:
    parts = {part: _first(fields, names) for part, names in _SOURCES.items()}
    doi, arxiv = addresses.find_doi(fields), addresses.find_arxiv(fields)
    title = ": ".join(filter(None, [parts.pop("title"), parts.pop("subtitle")]))
    if year := _YEAR.search(parts["year"]):
        parts["year"] = year[0]
    if arxiv:
        _drop_arxiv_mentions(parts)
    if parts["venue"] == title:
        parts["venue"] = ""
    parts["pages"] = re.sub(r" ?[-–—]+ ?", "–", parts["pages"])
    if parts["pages"] == parts["article"]:  # as NASA ADS exports them
        parts["pages"] = ""
    return BibEntry(
        key=key,
        location=location,
        type=kind,
        title=title,
        url=addresses.best_url(doi, arxiv, addresses.find_url(fields)),
        authors=read_names(fields.get("author", "")),
        editors=read_names(fields.get("editor", "")),
        translators=read_names(fields.get("translator", "")),
        note=_unless_url(plain_text(_note(fields))),
        doi=doi,
        arxiv=arxiv,
        parents=_keys(fields, "crossref") + _keys(fields, "xdata"),
        aliases=_keys(fields, "ids"),
        **parts,
    )


def unknown_macros_by_field(fields: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """(field, macro) for each TeX macro that we cannot turn into text, in the fields we read."""
    texts = {name: fields[name] for name in fields if name in TEXT_FIELDS}
    texts |= {name: fields[name][:MAX_NAMES_LENGTH] for name in fields if name in NAME_FIELDS}
    for name, tex in (texts | {"note": _note(fields)}).items():
        if "\\" in tex:
            yield from ((name, macro) for macro in unknown_macros(tex))


def _keys(fields: Mapping[str, str], name: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, fields.get(name, "").split(","))))


def _first(fields: Mapping[str, str], names: tuple[str, ...]) -> str:
    texts = (_unless_url(plain_text(fields[name])) for name in names if name in fields)
    return next(filter(None, texts), "")


def _unless_url(text: str) -> str:
    return "" if addresses.URL.fullmatch(text) else text


def _drop_arxiv_mentions(parts: dict[str, str]) -> None:
    """Blanks the parts that only say "arXiv", since the styles print the arXiv id themselves."""
    if _ARXIV_AS_VENUE.match(parts["venue"]):
        parts.update(venue="", volume="", number="", pages="")
    if parts["publisher"].lower() == "arxiv":
        parts["publisher"] = ""
    for name in ("number", "article"):
        if addresses.ARXIV_MENTION.match(parts[name]):
            parts[name] = ""


def _note(fields: Mapping[str, str]) -> str:
    """The `note` field without Zotero's metadata. A long one is private reading notes, so ""."""
    note = fields.get("note", "")
    if len(note) > MAX_NOTE:
        return ""
    return " ".join(line for line in note.splitlines() if not _RECORD.match(line))
