"""A number that is typed in a link's text is that of what the link leads to."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from mkcourse.checks import Checks
from mkcourse.course.model import Page
from mkcourse.findings import Finding, Location, Rule
from mkcourse.linking.site import Site
from mkcourse.linking.targets import targets_of
from mkcourse.linking.urls import InternalUrl
from mkcourse.markup.blocks.statements import ALWAYS_NUMBERED, NUMBERED_IF_LABELLED
from mkcourse.markup.nodes import CrossReference, Link, Mention, Parts, plain

STALE_NUMBER = Rule("stale-number", "error", "A link's text has another number than its target.")

_KINDS = ("equation", "figure", "table", *ALWAYS_NUMBERED, *NUMBERED_IF_LABELLED)
_SHORT = {
    **{"equation": "eqn?", "figure": "fig", "table": "tab|tbl", "theorem": "thm"},
    **{"proposition": "prop", "corollary": "cor", "definition": "def", "algorithm": "alg"},
}
_NUMBER = r"\(?([A-Z]?[0-9]+(?:\.[0-9]+)*+[a-z]?)\b\)?"


def stale_numbers(site: Site, page: Page) -> Iterator[Finding]:
    for text, target, anchor, at in _links_with_text(site, page):
        yield from _of_page(site, text, target, at)
        yield from _of_label(site, text, target, anchor, at) if anchor else ()


def _links_with_text(site: Site, page: Page) -> Iterator[tuple[Parts, Page, str, Location]]:
    for link, _ in site.nodes(page, Link):
        found = site.urls.resolve(link.address)
        if link.text and isinstance(found, InternalUrl) and found.page:
            yield link.text, found.page, found.anchor, link.address.location
    for reference, _ in site.nodes(page, CrossReference):
        if reference.text and (named := site.page_of(reference)):
            yield reference.text, named, reference.anchor, reference.location


def _of_page(site: Site, text: Parts, target: Page, at: Location) -> Iterator[Finding]:
    if target.number is None:
        return
    at = next((part.location for part in text if isinstance(part, Mention)), at)
    for owner in filter(None, (target, target.module)):
        label = site.words[owner.kind or ""]
        typed = re.findall(rf"\b{re.escape(label)} ([0-9]{{1,4}})\b", plain(text), re.IGNORECASE)
        if typed and all(int(number) != owner.number for number in typed):
            message = f"This link reads “{label} {typed[0]}” but leads to {owner.label}."
            hint = f"Write `[[{target.id}]]`, which always has the right number."
            yield STALE_NUMBER.at(at, message, hint)


def _of_label(site: Site, text: Parts, page: Page, label: str, at: Location) -> Iterator[Finding]:
    """Checks "Equation 4" in a link to an equation, and a whole text such as "(4)" or "Fig. 2"."""
    targets, words = targets_of(site, page), plain(text)
    if not (target := targets.labelled(label)) or not target.number:
        return
    if target.kind in ("figure", "table") and not targets.has_all_figures:
        return
    names = site.derived(_names)
    typed = list(names[target.kind].finditer(words))
    whole = (re.fullmatch(_NUMBER, words), *(name.fullmatch(words) for name in names.values()))
    # "Figure 2a" is a panel of Figure 2.
    if words.strip("()") == target.number or any(
        target.number in (found[1], found[1].rstrip(ascii_lowercase)) for found in typed
    ):
        return
    if wrong := next(filter(None, (*typed, *whole)), None):
        message = f"This link reads “{wrong[0]}” but leads to {target.name}."
        name = "" if page.path == at.path else page.id
        hint = f"Write `[[{name}#{label}]]`, which always has the right number."
        yield STALE_NUMBER.at(at, message, hint)


def _names(site: Site) -> dict[str, re.Pattern[str]]:
    """For each kind, a pattern such as that of "Equation 4", "equation (4)" and "Eq. 4"."""
    patterns = {}
    for kind in _KINDS:
        before, _, after = (re.escape(w.strip()) for w in site.words[kind].partition("{number}"))
        short = rf"|(?:{_SHORT[kind]})\.?" if kind in _SHORT and before else ""
        patterns[kind] = re.compile(
            rf"(?<!\w)(?i:{before}{short})[\s~]?{_NUMBER}(?i:{after and ' ?'}{after})"
        )
    return patterns


CHECKS = Checks(page=[stale_numbers])
