"""Reads the options in a deck's front matter, which apply to all its slides."""

import re
from contextlib import suppress

from mkcourse.course.yaml_tree import YamlValue, read_yaml
from mkcourse.findings import InputError
from mkcourse.markup.context import ParseContext
from mkcourse.markup.nodes import Parts
from mkcourse.markup.options import UNSUPPORTED, entries
from mkcourse.markup.slides.nodes import ZONES

_COUNTER = "{n} / {N}"
_PICTURE = re.compile(r"\S+\.(?:png|jpe?g|gif|svg|webp|avif)", re.IGNORECASE)
_SITE_WIDE = "Citations follow `citation_style` or `csl_file`, under `extra.course` in mkdocs.yml."
_SECTIONS = "List the section breaks with `<!-- contents -->`; the O key shows every slide."
# Keys that do nothing here: the values that ask for nothing, and what to use instead.
_UNSUPPORTED_KEYS = {
    "fonts": ((), "Keep font files in the course, and set `--course-sans` in `custom_css`."),
    "theme": (("default",), "Change the look with `custom_css`."),
    "aspect_ratio": (("16:9",), "Slides are 16:9. Remove it."),
    "citation_style": (("author-year",), _SITE_WIDE),
    "citation_order": (("auto",), _SITE_WIDE),
    "chapters": (("false",), _SECTIONS),
    "chapter_bar": (("false",), _SECTIONS),
    "url": ((), "Set `site_url` in mkdocs.yml."),
    "share_image": (("false",), "Remove it."),
    "pptx": ((), "Use `mkcourse export pdf`."),
}


def read_keys(context: ParseContext) -> dict[str, YamlValue]:
    keys: dict[str, YamlValue] = {}
    if span := context.page_source.front_matter:
        with suppress(InputError):  # it was reported when the page was read
            tree, _ = read_yaml(span.text, span.start)
            keys = {key.lower(): value for key, value in tree.mapping().items() if value.data}
    for key, (harmless, hint) in _UNSUPPORTED_KEYS.items():
        if key in keys and keys[key].data not in harmless:
            context.report(UNSUPPORTED.at(keys[key].location, f"`{key}` has no effect here.", hint))
    return keys


def footers(
    context: ParseContext, value: YamlValue | None
) -> tuple[dict[str, Parts], dict[str, Parts]]:
    """The footer's content by zone, and the zones that differ on a section break."""
    zones: dict[str, YamlValue] = {}
    if value:
        is_text = isinstance(value.data, str)
        zones = {"left": value} if is_text else entries(context, value, *ZONES, "section_break")
    special = (
        entries(context, zones.pop("section_break"), *ZONES) if "section_break" in zones else {}
    )
    footer = {name: _zone(context, zone) for name, zone in zones.items()}
    is_counted = any(re.search(r"^auto$|\{[nN]\}", zone.text()) for zone in zones.values())
    if not is_counted and (free := [name for name in reversed(ZONES) if name not in zones]):
        footer[free[0]] = (_COUNTER,)
    return footer, {name: _zone(context, zone) for name, zone in special.items()}


def _zone(context: ParseContext, value: YamlValue) -> Parts:
    if value.text() == "auto":
        return (_COUNTER,)
    if _PICTURE.fullmatch(value.text()):
        logo = context.templates.macros("deck/pieces.html").logo(value.text())
        return context.parts(context.html(logo, value.location))
    return context.parts(context.inline(value.text(), value.location))


def styles(context: ParseContext, value: YamlValue | None) -> Parts:
    """The `<link>` or `<style>` for `custom_css`, which is a file's name or the CSS itself."""
    if value is None:
        return ()
    html = context.templates.macros("deck/pieces.html")
    if re.fullmatch(r"[^{}\n]+\.css", value.text(), re.IGNORECASE):
        return context.parts(context.html(html.style_sheet(value.text()), value.location))
    # Only `</style` ends the element, and CSS reads `\/` as a slash.
    return (str(html.style(value.text().replace("</", "<\\/"))),)
