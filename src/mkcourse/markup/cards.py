"""Renders the fences that hold YAML, such as `box` and `flow`, with the macros of `cards.html`."""

import re
from itertools import groupby
from typing import Any

from markupsafe import Markup

from mkcourse.course.source import SourceSpan
from mkcourse.course.yaml_tree import YamlValue
from mkcourse.markup.context import ParseContext
from mkcourse.markup.options import UNSUPPORTED, choice, entries, number, switch

TONES = ("accent", "good", "bad", "muted", "surface")
ROLES = ("user", "assistant", "system")


def _html(context: ParseContext) -> Any:
    return context.templates.macros("cards.html")


def _text(value: YamlValue | None) -> str:
    return value.text() if value else ""


def _inline(context: ParseContext, value: YamlValue | None) -> Markup:
    return context.inline(value.text(), value.start) if value else Markup()


def _blocks(context: ParseContext, value: YamlValue | None) -> Markup:
    return context.markdown(SourceSpan(value.text(), value.start).lines()) if value else Markup()


def _conversation(context: ParseContext, spec: YamlValue) -> str:
    def message(value: YamlValue) -> dict[str, str]:
        keys = entries(context, value, "role", "content", "model", "side", needs="content")
        role = _text(keys.get("role")) or "user"
        is_known = role.lower() in ROLES  # any other speaker stands where the assistant does
        return {
            "role": role.lower() if is_known else "assistant",
            "name": context.words[f"role_{role.lower()}"] if is_known else role,
            "model": _inline(context, keys.get("model")),
            "side": _text(keys.get("side")),
            "content": _blocks(context, keys["content"]),
        }

    keys = entries(context, spec, "messages", "size", needs="messages")
    runs = groupby(map(message, keys["messages"].items()), key=lambda one: bool(one["side"]))
    turns = [(side_by_side, list(messages)) for side_by_side, messages in runs]
    return str(_html(context).conversation(turns, number(keys.get("size"))))


def _box(context: ParseContext, spec: YamlValue) -> str:
    keys = entries(context, spec, "title", "content", "tone", "size", "align", "compact")
    if not keys.keys() & {"title", "content"}:
        raise spec.error("This box is empty.", "Give it a `title` or some `content`.")
    html = _html(context).box(
        title=_inline(context, keys.get("title")),
        content=_blocks(context, keys.get("content")),
        tone=choice(keys.get("tone"), TONES, "accent"),
        align=choice(keys.get("align"), ("left", "center", "right")),
        compact=switch(keys.get("compact")),
        size=number(keys.get("size")),
    )
    return str(html)


def _flow(context: ParseContext, spec: YamlValue) -> str:
    def step(value: YamlValue) -> tuple[Markup, Markup, str]:
        is_title = isinstance(value.data, str)
        keys = {"title": value} if is_title else entries(context, value, "title", "text", "tone")
        title, text = _inline(context, keys.get("title")), _inline(context, keys.get("text"))
        return title, text, choice(keys.get("tone"), TONES, "muted")

    def row(value: YamlValue) -> tuple[Markup, list[tuple[Markup, Markup, str]]]:
        keys = entries(context, value, "title", "steps", needs="steps")
        return _inline(context, keys.get("title")), list(map(step, keys["steps"].items()))

    keys = entries(context, spec, "rows", "caption", needs="rows")
    rows = list(map(row, keys["rows"].items()))
    longest = max((len(steps) for _, steps in rows), default=0)
    return str(_html(context).flow(rows, longest, _inline(context, keys.get("caption"))))


def _web_url(value: YamlValue) -> str:
    """The value as a URL. Raises `InputError` for any scheme but http and https."""
    scheme = re.match(r"([^/?#]*):", value.text())
    if scheme and scheme[1].lower() not in ("http", "https"):
        hint = "Give an `https://` address, or a file's path from this page."
        raise value.error(f"`{scheme[0]}` is not a web address.", hint)
    return value.text()


def _iframe(context: ParseContext, spec: YamlValue) -> str:
    fixed = ("loading", "scrolling", "frameborder", "preserve_keyboard")
    known = ("src", "title", "width", "height", "allowfullscreen", "style", *fixed)
    keys = entries(context, spec, *known, needs="src")
    for key in filter(keys.__contains__, fixed):
        hint = "Remove it: a frame loads when it is first shown, and scrolls if it must."
        context.report(UNSUPPORTED.at(keys[key].location, f"`{key}` has no effect here.", hint))
    width = _text(keys.get("width")) or "100%"
    html = _html(context).iframe(
        src=_web_url(keys["src"]),
        title=_text(keys.get("title")),
        width=width if re.fullmatch(r"[0-9]{1,3}%", width) else f"{number(keys['width']):g}px",
        height=number(keys.get("height")) or 420,
        fullscreen=switch(keys.get("allowfullscreen"), default=True),
        style=_text(keys.get("style")),
    )
    return context.html(html, keys["src"].location)


def _builtwith(context: ParseContext, spec: YamlValue) -> str:
    keys = entries(context, spec, "repo", "url", "label", "stars", "icon")
    repo, stars = _text(keys.get("repo")), _text(keys.get("stars"))
    if stars.lower() in ("auto", "true"):
        message, hint = "The build does not ask GitHub for stars.", "Give a number, or `false`."
        context.report(UNSUPPORTED.at(keys["stars"].location, message, hint))
    html = _html(context).builtwith(
        label=_text(keys.get("label")) or context.words["built_with"],
        name=repo or "mkcourse",
        url=_web_url(keys["url"]) if "url" in keys else repo and f"https://github.com/{repo}",
        stars=stars if stars[:1].isdigit() else "",
        icon=switch(keys.get("icon"), default=True),
    )
    return context.html(html, spec.location)


CARDS = {
    "box": _box,
    "builtwith": _builtwith,
    "conversation": _conversation,
    "flow": _flow,
    "iframe": _iframe,
}
