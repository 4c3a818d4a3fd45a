"""The keys of front matter that MyST and Quarto share."""

import re
from typing import Any

from mkcourse.scaffold.importing.markup import write
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.projects.model import as_list, as_text
from mkcourse.scaffold.importing.source_tree import beside

KEYS = {
    *("title", "subtitle", "description", "abstract", "author", "authors", "date"),
    *("bibliography", "jupytext", "jupyter", "kernelspec", "language_info"),
}


def opening(c: Converter, own: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """Our keys, and text for what the source showed under the title."""
    title, subtitle, description, abstract = (
        c.inline(as_text(own.get(key))) for key in ("title", "subtitle", "description", "abstract")
    )
    front = {"title": plain(title), "summary": write.one_line(description or subtitle)}
    c.page.title = front["title"] or c.page.title
    for name in map(str, as_list(own.get("bibliography"))):
        c.course.project.bibliography.append(beside(c.page.source, name))
    byline = " · ".join(
        filter(None, [as_text(own.get("author") or own.get("authors")), date(c, own)])
    )
    return front, write.paragraphs(
        subtitle if description else "",
        byline and f"*{byline}*",
        abstract and write.admonition("abstract", None, abstract),
    )


def date(c: Converter, own: dict[str, Any]) -> str:
    """Not one that the source's build worked out."""
    typed = as_text(own.get("date"))
    if re.fullmatch(r"today|now|last-modified|`.*`", typed):
        c.note_unused("front matter", [f"date: {typed}"])
        return ""
    return typed


def plain(title: str) -> str:
    """A title in front matter is plain text."""
    text = re.sub(r"(\*\*?|`)(?=\S)(.+?)\1", r"\2", re.sub(r"<br\s*/?>", " ", title))
    return write.one_line(re.sub(r"</?(?:span|small|em|b|i|u|sub|sup)\b[^<>]*>", "", text))
