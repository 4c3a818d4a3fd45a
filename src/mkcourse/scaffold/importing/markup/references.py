"""Links and cross-references, which lead to where their targets are now."""

import posixpath
import re
from urllib.parse import quote, unquote

from mkcourse.markup.passes.headings import anchor_for
from mkcourse.scaffold.importing.course import Page, Target
from mkcourse.scaffold.importing.markup import write
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.report import UNRESOLVED
from mkcourse.scaffold.importing.source_tree import beside, relative

_SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:|//")


def _name(c: Converter, target: Target) -> str:
    page = "" if target.page is c.page and target.anchor else target.page.id
    return page + (f"#{target.anchor}" if target.anchor else "")


def reference(c: Converter, target: Target, text: str = "") -> str:
    """With no text, it reads as the target's kind and number, or else as its title."""
    is_far_section = target.kind == "section" and target.page is not c.page
    if not text and (target.kind in ("", "page") or is_far_section):
        text = without_links(target.title or ("" if target.anchor else target.page.title))
        if target.kind == "" and target.anchor and not text:
            text = target.anchor
    if re.search(r"\[[^\]]*\[|\]\(|\]$|\|", text):
        return write.link(text, _address(c, target))
    return f"[[{_name(c, target)}|{text}]]" if text else f"[[{_name(c, target)}]]"


def without_links(text: str) -> str:
    """A title or a caption, for use in a link or as a picture's description."""
    return re.sub(r"\]\([^()]*\)|\[\[[^|\]]*\||[\[\]]", "", text)


def number(c: Converter, target: Target, *, in_parentheses: bool = False) -> str:
    """The target's number by itself. What has none here gives its title."""
    if target.kind == "page" and target.page.number:
        return reference(c, target, str(target.page.number))
    if target.kind in ("", "page", "section"):
        return reference(c, target)
    name = _name(c, target).removeprefix("#")
    return rf"\eqref{{{name}}}" if in_parentheses else rf"\ref{{{name}}}"


def chapter(c: Converter, target: Target) -> str:
    """A reference that reads "Chapter 3", for which lessons must be called chapters."""
    if not target.page.number or target.page.kind != "lesson":
        return reference(c, target)
    c.course.words["lesson"] = "Chapter"
    return f"[[{target.page.id}]]"


def unresolved(c: Converter, name: str, text: str = "") -> str:
    c.note(UNRESOLVED, name)
    return text or write.code_span(name)


def page_target(page: Page) -> Target:
    return Target(page, kind="page")


def _address(c: Converter, target: Target) -> str:
    is_here = target.page is c.page and target.anchor
    path = "" if is_here else quote(relative(target.page.path, c.page.path))
    return path + (f"#{target.anchor}" if target.anchor else "")


def _place(c: Converter, path: str) -> str:
    """A path from the page or, if only that has something there, from the file being included."""
    places = [beside(file, path) for file in (c.page.source, *c.including[-1:])]
    return next((p for p in places if c.course.tree.has(p) or c.course.page_at(p)), places[0])


def find_address(c: Converter, url: str) -> Target | None:
    """The page, or the place in one, that an address leads to."""
    site = c.course.project.site.get("site_url", "").partition("//")[2].rstrip("/")
    if site and re.match(rf"https?://{re.escape(site)}/", url):
        url = url.partition(site)[2]
    path, _, fragment = unquote(re.sub(r"(?<=\.html)\?[^#]*", "", url)).partition("#")
    if _SCHEME.match(url) or not url:
        return None
    place = _place(c, path)
    page = c.course.page_at(place) if path else c.page
    if not page or (path and c.course.tree.has(place) and place != page.source):
        return None
    if not (fragment := fragment.removeprefix("/")):
        return page_target(page)
    labels = c.course.labels
    found = (
        find(fragment, page) for find in (labels.find, labels.find_heading, labels.find_anchor)
    )
    return next((t for t in found if t and t.page is page), Target(page, fragment))


def new_address(c: Converter, url: str) -> str:
    """An address as it must be typed now."""
    if target := find_address(c, url):
        is_same = url.startswith("#") and not target.anchor
        return url if is_same else _address(c, target)
    if _SCHEME.match(url) or url.startswith("#"):
        return url
    path = _place(c, unquote(url))
    if not c.course.tree.has(path) and posixpath.splitext(path)[1] in ("", ".*"):
        names = (path.removesuffix(".*") + each for each in (".svg", ".png", ".gif", ".jpg"))
        path = next(filter(c.course.tree.has, names), path)
    is_as_typed = path == posixpath.normpath(beside(c.page.source, "./" + unquote(url)))
    if not c.course.tree.has(path) or (is_as_typed and not url.startswith("/")):
        return url
    return quote(relative(path, c.page.path))


def heading_anchor(title: str) -> str:
    """The anchor that the build gives a heading."""
    return anchor_for(re.sub(r"<[^<>]*>", "", without_links(title)), "-")
