"""Finds an entry's DOI, arXiv id and URL, in whichever field an exporter put them."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

URL = re.compile(r"(?i:https?)://[^\s{}/](?:\{\\?[_%&#~]\}|\\~\{\}|[^\s{}])*")

_ESCAPE = re.compile(r"\\(?=[_%&#~$])|[{}]")
_NAMED = {r"\textasciitilde": "~", r"\textunderscore": "_", r"$\sim$": "~"}
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_DOI_URL = re.compile(r"https?://(?:dx\.|www\.)?doi\.org/", re.IGNORECASE)
_ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]{2,10}(?:\.[A-Z]{2})?/\d{7})(?!\d)(?:v\d+)?"
_EPRINT = re.compile(rf"(?:arxiv:)?{_ARXIV_ID}(?: \[.*\])?", re.IGNORECASE)
ARXIV_MENTION = re.compile(
    rf"(?:arxiv(?:\.org/(?:abs|pdf|html)/|[:. ] ?| preprint )|^abs/){_ARXIV_ID}", re.IGNORECASE
)
_ARXIV_DOI = "10.48550/"


def unescape(address: str) -> str:
    """A URL or DOI without TeX's escapes and braces."""
    for name, character in _NAMED.items():
        address = address.replace(name, character)
    return _ESCAPE.sub("", address).strip()


def find_doi(fields: Mapping[str, str]) -> str:
    """The entry's DOI, or "". arXiv's own DOIs are left to `find_arxiv`."""
    address = find_url(fields)
    text = unescape(fields.get("doi", "")) or (address if _DOI_URL.match(address) else "")
    match = _DOI.search(unquote(text))
    return match[0].rstrip(".,") if match and not match[0].startswith(_ARXIV_DOI) else ""


def find_arxiv(fields: Mapping[str, str]) -> str:
    archive = unescape(fields.get("eprinttype") or fields.get("archiveprefix") or "arxiv")
    eprint = unescape(fields.get("eprint") or fields.get("arxivid") or fields.get("arxiv") or "")
    if archive.lower() == "arxiv" and (match := _EPRINT.fullmatch(eprint)):
        return match[1]
    likely_fields = (
        "url",
        "doi",
        "journal",
        "journaltitle",
        "booktitle",
        "volume",
        "number",
        "pages",
    )
    for name in (*likely_fields, "howpublished", "eid"):
        if name in fields and (match := ARXIV_MENTION.search(unescape(fields[name]))):
            return match[1]
    # Further into a note, an id may be another work's.
    match = ARXIV_MENTION.match(unescape(fields.get("note", "")))
    return match[1] if match else ""


def find_url(fields: Mapping[str, str]) -> str:
    address = unescape(fields.get("url", "").replace("\\url", ""))
    if match := URL.match(f"https://{address}" if address.startswith("www.") else address):
        return match[0]
    for name in ("howpublished", "note"):
        if match := URL.search(fields.get(name, "")):
            return unescape(match[0]).rstrip(".,;")
    return ""


def quote_doi(doi: str) -> str:
    return quote(doi, safe="/():;")


def best_url(doi: str, arxiv: str, url: str) -> str | None:
    if doi:
        return "https://doi.org/" + quote_doi(doi)
    return f"https://arxiv.org/abs/{arxiv}" if arxiv else url or None
