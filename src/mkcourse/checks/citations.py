"""Checks that every cited key is in the bibliography, and that every entry is cited."""

import re
from collections.abc import Iterator

from mkcourse.checks import Checks
from mkcourse.course.model import Page
from mkcourse.files import OVER_LIMIT, UNREADABLE
from mkcourse.findings import Finding, Location, Rule, Vocabulary, closest, did_you_mean
from mkcourse.linking.site import Site
from mkcourse.markup.foreign import foreign_syntax
from mkcourse.markup.nodes import Citation

UNKNOWN_KEY = Rule("unknown-citation", "error", "A cited key is not in the bibliography.")
NEARLY_A_KEY = Rule("nearly-a-citation", "warning", "A bare `@word` is nearly a key with a year.")
UNUSED_ENTRY = Rule("unused-entry", "note", "No page cites an entry of the bibliography.")

_QUARTO_LABEL = re.compile(r"(?i:eq|fig|tbl|sec|thm|lem|cor|prp|def|exm|exr|alg)-.+")
_FIRST_UNSPACED = "\u0e00"  # Thai; Chinese, Japanese and Korean come later in Unicode


def _known_keys(site: Site) -> Vocabulary:
    return Vocabulary(site.bibliography.entries)


def _unread_files(site: Site) -> list[str]:
    """The .bib files in the course that the settings do not list, to name in a hint."""
    at_root = (file.name for file in site.project.root.glob("*.bib"))
    read = {entry.location.path for entry in site.bibliography.entries.values()}
    found = {*at_root, *(path for path in site.files if path.endswith(".bib"))}
    return sorted(found - read - {"refs.bib", *site.settings.bib_file})


def keys(site: Site, page: Page) -> Iterator[Finding]:
    bibliography = site.bibliography

    if any(f.rule in (UNREADABLE.id, OVER_LIMIT.id) for f in bibliography.findings):
        return  # that is the fault, and every key would only repeat it

    def is_unknown(key: str) -> bool:
        return not bibliography.find(key) and key.casefold() not in bibliography.broken_keys

    def unknown(key: str, at: Location) -> Finding:
        file = next(iter(site.settings.bib_file), site.settings.bib_dir or "refs.bib")
        hint = f"Add it to `{file}`. In prose, `\\@` is a plain @."
        if unread := site.derived(_unread_files):
            hint = f"Add it to `{file}`, or list `{unread[0]}` under `extra.course.bib_file`."
        hint = did_you_mean(key, site.derived(_known_keys), hint)
        return UNKNOWN_KEY.at(at, f"The bibliography has no entry `{key}`.", hint)

    yield from (unknown(n.text, n.location) for n in page.front.cited() if is_unknown(n.text))
    for citation, _ in site.nodes(page, Citation):
        for cited in citation.keys:
            if not is_unknown(cited.key):
                continue
            if _QUARTO_LABEL.fullmatch(cited.key) and citation.is_bare:
                hint = f"Write `[[#{cited.key[0].lower()}{cited.key[1:]}]]`."
                yield foreign_syntax(f"@{cited.key}", cited.location, hint)
            elif not citation.is_bare or cited is not citation.keys[0]:
                yield unknown(cited.key, cited.location)
            elif hint := _bare_key_hint(site, cited.key):
                message = f"`@{cited.key}` is no key, so it stays as text."
                yield NEARLY_A_KEY.at(cited.location, message, hint)


def _bare_key_hint(site: Site, typed: str) -> str:
    """A hint naming the key that a bare `@word` probably meant, or "" if it is like none."""
    if not re.search(r"[0-9]{2}", typed):
        return ""
    if meant := site.derived(_mixed_keys).get(_up_to_year(typed)):
        return f"Write `@{{{meant}}}`, with braces to show where the key ends."
    meant = closest(typed, site.derived(_known_keys), cutoff=0.85)
    return f"Did you mean `@{meant}`?" if meant else ""


def _mixed_keys(site: Site) -> dict[str, str]:
    """Keys with letters of an unspaced script such as Chinese, by their start up to the year."""
    keys = (key for key in site.bibliography.entries if max(key) >= _FIRST_UNSPACED)
    return {_up_to_year(key): key for key in keys}


def _up_to_year(key: str) -> str:
    return "".join(re.split(r"([0-9]+)", key.casefold(), maxsplit=1)[:2])


def unused_entries(site: Site) -> Iterator[Finding]:
    for key, entry in site.bibliography.entries.items():
        if key not in site.citations.used_keys:
            yield UNUSED_ENTRY.at(entry.location, f"No page cites `{key}`.")


CHECKS = Checks(page=[keys], course=[unused_entries])
