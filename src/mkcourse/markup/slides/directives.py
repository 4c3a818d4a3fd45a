"""The comments that set a slide's options, as `<!-- columns: 40/60 -->` does."""

import re
from dataclasses import replace

from mkcourse.course.yaml_tree import YamlValue
from mkcourse.findings import Location, Rule, near_miss
from mkcourse.markup.context import ParseContext
from mkcourse.markup.options import UNSUPPORTED
from mkcourse.markup.syntax.raw_html import UNCLOSED_COMMENT

MISSPELT = Rule("misspelt-slide-directive", "warning", "A comment is nearly a slide's directive.")
UNEVEN = Rule("slide-regions", "warning", "A slide has other columns or rows than it asks for.")

LAYOUTS = (
    *("content", "title", "title-left", "title-sidebar", "title-banner", "section-break"),
    *("two-column", "image-left", "image-right", "code", "full-bleed"),
)
_ACROSS, _DOWN = ("left", "center", "right"), ("top", "center", "bottom")
# Each of these gives the slide the class NAME-CHOICE.
CHOICES = {
    "align": _ACROSS,
    "valign": _DOWN,
    "img-align": _ACROSS,
    "img-valign": _DOWN,
    "size": ("small", "normal", "large"),
    "padding": ("compact", "normal", "wide"),
    "title": ("top", "center", "hidden"),
    "animate": ("bullets", "items", "blocks", "derivation"),
    "footnotes": ("left", "right"),
}
SWITCHES = ("img-fill", "img-overflow")
_OTHERS = (
    *("layout", "columns", "rows", "row-columns", "class", "style", "eyebrow", "after", "only"),
    *("notes", "cite", "cite-left", "cite-right", "footnote", "footnote-right"),
)
_SECTIONS = "Start each part with `layout: section-break`, and list them with `<!-- contents -->`."
_UNSUPPORTED_HINTS = {
    "chapter": _SECTIONS,
    "chapter-short": _SECTIONS,
    "chapter-bar": _SECTIONS,
    "figure-title": "Leave the title out of the picture; the slide's heading stands above it.",
}
NAMES = (*CHOICES, *SWITCHES, *_OTHERS, *_UNSUPPORTED_HINTS)
_COMMENT = re.compile(r"\s*+([a-zA-Z_-]{1,30})[ \t]*+(:?)(\s*+)(.*)", re.DOTALL)


def read_comment(context: ParseContext, text: str, at: Location) -> tuple[str, YamlValue] | None:
    """A directive's name and value; None for an ordinary comment."""
    found = _COMMENT.match(text)
    if not found:
        return None
    name, has_colon, rest = found[1].lower(), bool(found[2]), found[4].strip()
    start = replace(at, line=(at.line or 1) + text.count("\n", 0, found.start(4)))
    if name == "step" and not rest:
        return name, YamlValue("", at, start)
    if not has_colon or name not in NAMES:
        if has_colon or len(rest.split()) <= 1:
            _report_typo(context, name, NAMES if has_colon or rest else ("step",), at)
        return None
    if "<!--" in rest:
        message = f"This `{name}` runs on into the next comment."
        context.report(UNCLOSED_COMMENT.at(at, message, "Close it with `-->`."))
        return None
    if name in _UNSUPPORTED_HINTS:
        context.report(
            UNSUPPORTED.at(at, f"`{name}` has no effect here.", _UNSUPPORTED_HINTS[name])
        )
    return name, YamlValue(rest, at, start)


def _report_typo(context: ParseContext, name: str, known: tuple[str, ...], at: Location) -> None:
    if meant := near_miss(name, known):
        form = meant if meant == "step" else f"{meant}: …"
        hint = f"Did you mean `<!-- {form} -->`?"
        context.report(MISSPELT.at(at, f"This `{name}` is only a comment.", hint))


def shares(context: ParseContext, value: YamlValue | None, count: int, separator: str) -> list[int]:
    """The relative sizes of `count` columns or rows. Raises `InputError`."""
    if value is None:
        return [1] * count
    if not re.fullmatch(r"[1-9][0-9]{0,2}(?: */ *[1-9][0-9]{0,2})*", value.text()):
        hint = "Give a count, as in `2`, or shares, as in `40/60`."
        raise value.error(f"`{value.text()}` does not divide a slide.", hint)
    numbers = list(map(int, value.text().split("/")))
    asked = numbers if len(numbers) > 1 else [1] * numbers[0]
    if len(asked) != count:
        message = f"This asks for {len(asked)} parts, and the text is in {count}."
        hint = f"Put a line of `{separator}` between each part and the next."
        context.report(UNEVEN.at(value.location, message, hint))
    return asked if len(asked) >= count else [1] * count
