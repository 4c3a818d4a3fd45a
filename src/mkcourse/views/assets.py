"""Our styles, scripts and fonts. A page links only to those that it uses."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from markupsafe import Markup

from mkcourse.views.writers.base import Writer
from mkcourse.web.templating import FOLDER

ASSETS_FOLDER = "assets/course"
STYLE_SHEET = f"{ASSETS_FOLDER}/course.css"
DECK_STYLE_SHEET = f"{ASSETS_FOLDER}/deck.css"
MATH_STYLE_SHEET = f"{ASSETS_FOLDER}/vendor/katex/katex-swap.min.css"
_FOR_THE_BUILD_ONLY = {"katex.min.js"}
_COMMENT_OR_INDENT = re.compile(rb"/\* .*? \*/|^\s+", re.DOTALL | re.MULTILINE)
_CUSTOM_ELEMENT = re.compile(r"<course-([a-z-]+)")


@cache
def asset_files() -> Mapping[str, Path | bytes]:
    """Our asset files, or their bytes, by path in the site. Every course gets the same."""
    files = [file for name in ("scripts", "vendor") for file in (FOLDER / name).rglob("*")]
    copied: dict[str, Path | bytes] = {
        _uri(file): file
        for file in files
        if file.is_file() and file.name not in _FOR_THE_BUILD_ONLY
    }
    sheets = {STYLE_SHEET: "styles", DECK_STYLE_SHEET: "styles/deck"}
    return copied | {uri: _concatenated(folder) for uri, folder in sheets.items()}


def _uri(file: Path) -> str:
    """An asset's path in the site. `.mjs` becomes `.js`, which nginx serves as JavaScript."""
    name = file.with_suffix(".js") if file.suffix == ".mjs" else file
    return f"{ASSETS_FOLDER}/{name.relative_to(FOLDER).as_posix()}"


def _concatenated(folder: str) -> bytes:
    sheets = b"\n".join(map(Path.read_bytes, sorted((FOLDER / folder).glob("*.css"))))
    return _COMMENT_OR_INDENT.sub(b"", sheets)


@cache
def _scripts() -> frozenset[str]:
    return frozenset(file.stem for file in (FOLDER / "scripts").glob("*.js"))


def with_assets(writer: Writer, html: Markup) -> Markup:
    """Adds the styles and scripts that `html` uses: `scripts/NAME.js` for `<course-NAME>`."""
    names = sorted(_scripts().intersection(_CUSTOM_ELEMENT.findall(html)))
    scripts = [writer.url(f"{ASSETS_FOLDER}/scripts/{name}.js") for name in names]
    styles = [writer.url(MATH_STYLE_SHEET)] if 'class="katex' in html else []
    return Markup(writer.html.with_assets(html, styles, scripts))
