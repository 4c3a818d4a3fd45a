"""Our styles, scripts and fonts. A page links only to those that it uses."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from markupsafe import Markup

from mkcourse.linking.exercises import runs_exercises
from mkcourse.linking.site import Site
from mkcourse.notebooks.display.chart_libraries import CHART_LIBRARIES
from mkcourse.views.writers.base import Writer
from mkcourse.web.templating import FOLDER

ASSETS_FOLDER = "assets/course"
STYLE_SHEET = f"{ASSETS_FOLDER}/course.css"
DECK_STYLE_SHEET = f"{ASSETS_FOLDER}/deck.css"
MATH_STYLE_SHEET = f"{ASSETS_FOLDER}/vendor/katex/katex-swap.min.css"
# The build runs KaTeX and Mermaid itself, and a chart brings its own library.
_NOT_COPIED = {"katex.min.js", "pyodide-lock.json", "mermaid", "charts"}
_COMMENT_OR_INDENT = re.compile(rb"/\* .*? \*/|^\s+|(?<=[;{}])\n", re.DOTALL | re.MULTILINE)
_LINE_COMMENT_OR_INDENT = re.compile(rb"^ *//.*\n|^ +|(?<=[;,]) // .*", re.MULTILINE)
_CUSTOM_ELEMENT = re.compile(r"<course-([a-z-]+)")

# Each folder of `web/styles` that is a sheet of its own, and what in a page's HTML needs it.
_OCCASIONAL_STYLES = {
    "labels": ("course-statement", "course-anchor", "katex-tag", " data-target"),
    "outputs": (
        "course-diagram",
        "<course-chart",
        "notebook-styled",
        "notebook-widget",
        "slider-pictures",
    ),
    "schedule": ("course-schedule", "course-up-next"),
    "zoom": ("<course-zoom",),
}

# Names in `web/vendor` and `web/scripts`, each with whether a site uses it, and so gets it.
OPTIONAL: Mapping[str, Callable[[Site], bool]] = {
    "chart": lambda site: any(uri.startswith(CHART_LIBRARIES) for uri in site.figures),
    "codemirror": runs_exercises,
    "pyodide": runs_exercises,
}


@cache
def asset_files() -> Mapping[str, Path | bytes]:
    """Our asset files, or their bytes, by path in the site. Every course gets the same."""
    parts = (each for each in _parts() if each.stem not in {*OPTIONAL, *_NOT_COPIED})
    sheets = {STYLE_SHEET: "styles", DECK_STYLE_SHEET: "styles/deck"}
    sheets |= {f"{ASSETS_FOLDER}/{name}.css": f"styles/{name}" for name in _OCCASIONAL_STYLES}
    joined = {uri: concatenated(folder) for uri, folder in sheets.items()}
    copied = files_in(*parts)
    scripts = {
        uri: _LINE_COMMENT_OR_INDENT.sub(b"", file.read_bytes())
        for uri, file in copied.items()
        if uri.startswith(f"{ASSETS_FOLDER}/scripts/")
    }
    return {**copied, **scripts, **joined}


def optional_files(site: Site) -> Mapping[str, Path]:
    """The files of the optional libraries that this site uses, by path in the site."""
    used = {name for name, uses in OPTIONAL.items() if uses(site)}
    return files_in(*(each for each in _parts() if each.stem in used))


def optional_file_at(site: Site, uri: str) -> Path | None:
    may_be = uri.startswith((f"{ASSETS_FOLDER}/vendor/", f"{ASSETS_FOLDER}/scripts/"))
    return site.derived(optional_files).get(uri) if may_be else None


def _parts() -> list[Path]:
    return [each for name in ("scripts", "vendor") for each in sorted((FOLDER / name).iterdir())]


def files_in(*paths: Path) -> dict[str, Path]:
    files = (each for path in paths for each in [path, *sorted(path.rglob("*"))] if each.is_file())
    return {_uri(file): file for file in files if file.name not in _NOT_COPIED}


def _uri(file: Path) -> str:
    """An asset's path in the site. `.mjs` becomes `.js`, which nginx serves as JavaScript."""
    name = file.with_suffix(".js") if file.suffix == ".mjs" else file
    return f"{ASSETS_FOLDER}/{name.relative_to(FOLDER).as_posix()}"


def concatenated(folder: str) -> bytes:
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
    styles += [
        writer.url(f"{ASSETS_FOLDER}/{name}.css")
        for name, marks in _OCCASIONAL_STYLES.items()
        if any(mark in html for mark in marks)
    ]
    return Markup(writer.html.with_assets(html, styles, scripts))
