"""Citations and references from pandoc's citeproc.

mkdocs-bibtex's `inline_text` does not serve: it gives Markdown, has no `@key` in a sentence, and
drops the text of numeric citations. So clusters go in as pandoc's syntax tree and come out as HTML.
"""

import json
import re
from collections.abc import Mapping, Sequence
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pypandoc
from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkcourse.bibliography.model import (
    BibEntry,
    Cite,
    Cluster,
    Formatted,
    FormattedEntry,
    Piece,
    cited_keys,
)
from mkcourse.bibliography.registry import csl_records


class StyleError(Exception):
    """The style cannot be used. Its arguments are a message and a hint."""


_MODES = {
    "normal": "NormalCitation",
    "suppress-author": "SuppressAuthor",
    "in-text": "AuthorInText",
}
_NOTE_STYLE = re.compile(r"""(<style\s[^>]*class=["'])note""")
_LINK = re.compile(r'<a href="#ref-(e\d+)"[^>]*>(.*?)</a>', re.DOTALL)
_TOKEN = re.compile(r"<[^>]*>|\s+|[^<\s]+")
_GET_A_STYLE = "Take a style, as it is, from the Zotero Style Repository."


def format_with_pandoc(
    csl: str, clusters: Sequence[Cluster], entries: Sequence[BibEntry]
) -> Formatted:
    by_id = {f"e{index}": entry for index, entry in enumerate(entries)}  # keys can hold anything
    ids = {entry.key: name for name, entry in by_id.items()}
    # A page's footnotes are its author's, so a style's notes stand in the text.
    csl, is_note_style = _NOTE_STYLE.subn(r"\1in-text", csl)
    page = LexborHTMLParser(_run(csl, _blocks(clusters, ids), by_id))

    references = [_reference(node, by_id) for node in page.css(".csl-entry")]
    if len(references) < len(entries):
        raise StyleError("This style gives no list of references.", _GET_A_STYLE)
    citations = {
        cluster: _pieces(node.inner_html or "", cluster, by_id)
        for cluster, node in zip(clusters, page.css(".cluster > .citation"), strict=True)
    }
    if is_note_style:
        citations = {key: [Piece("("), *pieces, Piece(")")] for key, pieces in citations.items()}
    return Formatted(citations, references)


def _run(csl: str, blocks: list[Any], entries: Mapping[str, BibEntry]) -> str:
    try:
        records = csl_records(entries)
    except (OSError, ValueError):
        hint = "Run `pip install pypandoc-binary`, or remove `csl_file` from the settings."
        raise StyleError("A CSL style needs pandoc 2.15 or later.", hint) from None
    convert = pypandoc.convert_text
    document = json.loads(
        convert("---\nnocite: '@*'\n---", "json", "markdown", verify_format=False)
    )
    document["blocks"] = blocks
    with TemporaryDirectory() as folder:
        style, bibliography = Path(folder, "style.csl"), Path(folder, "records.json")
        style.write_text(csl, encoding="utf-8")
        bibliography.write_text(json.dumps(records), encoding="utf-8")
        options = ["--citeproc", f"--csl={style}", f"--bibliography={bibliography}"]
        options += ["--metadata=link-citations", "--wrap=none", "--quiet", "--sandbox"]
        try:
            return str(convert(json.dumps(document), "html", "json", options, verify_format=False))
        except RuntimeError as error:
            cause = " ".join(str(error).partition("conversion:")[2].split())[:200]
            raise StyleError(f"Pandoc cannot read this style: {cause}", _GET_A_STYLE) from None


def _blocks(clusters: Sequence[Cluster], ids: Mapping[str, str]) -> list[Any]:
    """The clusters as a pandoc document, padded so that none is a first mention or an "ibid"."""
    blocks = [_paragraph([_citation(Cite(key), ids[key])]) for key in cited_keys(clusters)]
    for cluster in clusters:
        paragraph = _paragraph([_citation(cite, ids[cite.key]) for cite in cluster])
        blocks.append(_paragraph([_citation(Cite(""), "nothing")]))
        blocks.append({"t": "Div", "c": [["", ["cluster"], []], [paragraph]]})
    return blocks


def _paragraph(citations: list[Any]) -> dict[str, Any]:
    return {"t": "Plain", "c": [{"t": "Cite", "c": [citations, []]}]}


def _citation(cite: Cite, name: str) -> dict[str, Any]:
    is_attached = cite.mode == "in-text" or cite.suffix[:1] in ",.:;"
    return {
        "citationId": name,
        "citationPrefix": _inlines(cite.prefix),
        "citationSuffix": _inlines(cite.suffix if is_attached else f" {cite.suffix}"),
        "citationMode": {"t": _MODES[cite.mode]},
        "citationNoteNum": 0,
        "citationHash": 0,
    }


def _inlines(html: str) -> list[Any]:
    """HTML as pandoc's inline elements, word by word so that it can find a page number."""
    return list(map(_inline, _TOKEN.findall(html)))


def _inline(token: str) -> dict[str, Any]:
    if token[0] == "<":
        return {"t": "RawInline", "c": ["html", token]}
    return {"t": "Space"} if token.isspace() else {"t": "Str", "c": unescape(token)}


def _pieces(html: str, cluster: Cluster, entries: Mapping[str, BibEntry]) -> list[Piece]:
    """Splits a formatted citation into its links to entries and the text between them."""
    before, *rest = _LINK.split(html)
    if not rest and "<a " not in html:
        return [Piece(html, cluster[0].key)]
    pieces = [Piece(before)]
    for name, text, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        pieces += [Piece(text, entries[name].key), Piece(after)]
    return [piece for piece in pieces if piece.html]


def _reference(node: LexborNode, entries: Mapping[str, BibEntry]) -> FormattedEntry:
    key = entries[(node.id or "").removeprefix("ref-")].key
    label = ""
    if margin := node.css_first(".csl-left-margin"):
        label = margin.text().strip()
        margin.decompose()
    for block in [child for child in node.iter() if child.tag == "div"]:
        block.insert_after(" ")
        block.unwrap()
    return FormattedEntry(key, label, " ".join((node.inner_html or "").split()))
