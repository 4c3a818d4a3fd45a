"""The addresses in an author's own HTML page, and in the styles and scripts that it loads."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

_IN_STYLES = re.compile(r"""(?:url\(\s*["']?|@import\s*["'])([^"'()\n]{1,500})["')]""", re.I)
_IN_SCRIPTS = re.compile(
    r"""(?:(?P<imports>\bfrom\s*|\bimport\s*\(?\s*|\bnew URL\(\s*)"""
    r"""|\b(?:fetch|Worker|d3\.(?:json|[ct]sv|text))\(\s*|\.src\s*=\s*)"""
    r"""["'`](?P<address>[^"'`\n]{1,500})["'`]"""
)


class Need(NamedTuple):
    address: str
    is_from_page: bool = False  # relative to the page, and not to the file that names it
    is_certain: bool = True  # what a script seems to name may be no file at all


def needs_of(file: Path) -> tuple[Need, ...]:
    """What a browser loads for this file. Only pages, style sheets and scripts need anything."""
    if file.suffix.lower() not in (".html", ".htm", ".css", ".js", ".mjs"):
        return ()
    try:
        return _needs(file.suffix.lower(), file.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError:
        return ()  # copying it reports that


@lru_cache(maxsize=16)
def _needs(suffix: str, text: str) -> tuple[Need, ...]:
    read = _in_styles if suffix == ".css" else _in_script if "js" in suffix else _in_page
    return tuple(dict.fromkeys(read(text)))


def _in_page(html: str) -> Iterator[Need]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    loading = "[src], [srcset], [poster], object[data], link[rel*=style], link[rel*=preload], image"
    for element in page.css(loading):
        values = element.attributes
        yield from (Need(values[k] or "") for k in ("src", "href", "poster", "data") if k in values)
        yield from map(Need, re.findall(r"(?:^|,)\s*([^\s,]+)", values.get("srcset") or ""))
    for element in page.css("style, [style]"):
        yield from _in_styles(element.attributes.get("style") or element.text())
    for element in page.css("script"):
        yield from _in_script(element.text())


def _in_styles(css: str) -> Iterator[Need]:
    code = "".join(piece.partition("*/")[2] for piece in f"*/{css}".split("/*"))
    # A font lists formats that no browser asks for, and that often are not there.
    return (Need(address, is_certain=False) for address in _IN_STYLES.findall(code))


def _in_script(script: str) -> Iterator[Need]:
    for found in _IN_SCRIPTS.finditer(script):
        yield Need(found["address"], is_from_page=not found["imports"], is_certain=False)
