"""Small pages at a course's old addresses, which send readers on to the new ones."""

import posixpath
from urllib.parse import quote

from mkcourse.course.model import Page
from mkcourse.linking.site import Site


def redirect_target(site: Site, typed: str) -> Page | str | None:
    """A page, by its path from the docs folder, or another site's address."""
    if typed.startswith(("https://", "http://")):
        return typed
    return site.course.pages.get(site.project.in_docs(typed))


def redirects(site: Site) -> dict[str, Page | str]:
    """By old address. None covers a page, or leads to one that this build lacks."""
    taken = {page.file for page in site.course.pages.values()}
    targets = {old: redirect_target(site, new) for old, new in site.settings.redirects.items()}
    return {
        old: target
        for old, target in targets.items()
        if target and old not in taken
        if isinstance(target, str) or site.privacy.is_shown(target)
    }


def redirect_at(site: Site, uri: str) -> bytes | None:
    if uri not in site.settings.redirects or not (target := site.derived(redirects).get(uri)):
        return None
    if isinstance(target, str):
        url = title = canonical = target
    else:
        url = posixpath.relpath(f"/{target.url}", quote(posixpath.dirname(f"/{uri}")))
        url += "" if target.url.endswith(".html") else "/"
        title, canonical = target.full_title, site.project.absolute(target.url)
    return site.templates.render(
        "redirect.html", url=url, title=title, canonical=canonical
    ).encode()
