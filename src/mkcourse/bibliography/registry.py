"""Our entries as CSL records, by way of mkdocs-bibtex's registry and pandoc's BibTeX reader."""

import json
from collections.abc import Mapping
from typing import Any

import pypandoc
from mkdocs_bibtex.registry import PandocRegistry
from pybtex.database import Entry as Record
from pybtex.database import Person

from mkcourse.bibliography.addresses import quote_doi
from mkcourse.bibliography.model import BibEntry, Names
from mkcourse.bibliography.names import read_name, split_names

# The registry's writer does not escape these, so private-use characters stand in for them.
_HIDE = {ord(character): 0xF0000 + ord(character) for character in '\\{}$^~"'}
_RESTORE_IN_JSON = {hidden: f"\\u{code:04x}" for code, hidden in _HIDE.items()}


def csl_records(entries: Mapping[str, BibEntry]) -> list[dict[str, Any]]:
    """The entries as CSL JSON. Raises OSError without pandoc, and ValueError if it is too old."""
    registry = PandocRegistry([], csl_file="", csl_file_encoding=None)
    registry.bib_data.add_entries((name, _record(entry)) for name, entry in entries.items())
    text = pypandoc.convert_text(
        registry.bib_data_bibtex, "csljson", "biblatex", verify_format=False
    )
    records = json.loads(text.translate(_RESTORE_IN_JSON))
    return [record | _link_fields(entries[record["id"]]) for record in records]


def _link_fields(entry: BibEntry) -> dict[str, str]:
    """The CSL fields for a DOI, URL or arXiv id. The registry would put TeX's escapes in them."""
    if entry.doi:
        return {"DOI": quote_doi(entry.doi)}
    address = {"URL": entry.url} if entry.url else {}
    if entry.arxiv and not entry.venue and entry.type in ("article", "misc", "online"):
        return address | {"type": "article", "publisher": "arXiv", "number": entry.arxiv}
    return address


def _record(entry: BibEntry) -> Record:
    is_part = entry.type.startswith("in") or entry.type == "conference"
    venue = "journal" if entry.type == "article" else "booktitle" if is_part else "howpublished"
    # Braces keep a title's capitals, and keep "Root and Branch" one publisher.
    whole = {
        "title": entry.title,
        venue: entry.venue,
        "publisher": entry.publisher,
        "location": entry.place,
    }
    others = {
        "year": entry.year,
        "volume": entry.volume,
        "number": entry.number,
        "pages": entry.pages or entry.article,  # styles print no other place in a journal
        "chapter": entry.chapter,
        "urldate": entry.accessed,
        "edition": entry.edition,
        "type": entry.genre,
        "note": entry.note,
        "options": "useprefix=true",  # "van der Oak", as in the built-in styles
    }
    fields = {name: f"{{{text.translate(_HIDE)}}}" for name, text in whole.items() if text}
    fields |= {name: text.translate(_HIDE) for name, text in others.items() if text}
    roles = {"author": entry.authors, "editor": entry.editors, "translator": entry.translators}
    return Record(entry.type, fields, {role: _people(names) for role, names in roles.items()})


def _people(names: Names) -> list[Person]:
    people = []
    for name in map(read_name, split_names(names.bibtex) if names else ()):
        family, given, particle, suffix = (part.translate(_HIDE) for part in name)
        person = Person()
        person.last_names = [family if family == "others" else f"{{{family}}}"]
        person.first_names = given.split()
        person.prelast_names = particle.split()
        person.lineage_names = suffix.split()
        people.append(person)
    return people
