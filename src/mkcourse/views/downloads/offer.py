"""The box above a notebook's first cell: its download, Colab link and the pages that use it."""

from collections import defaultdict
from typing import NamedTuple
from urllib.parse import quote

from mkcourse.course.kinds import NUMBERED_KINDS
from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Embed
from mkcourse.views.downloads.as_notebook import has_download
from mkcourse.views.downloads.colab import colab_for_download, colab_for_source
from mkcourse.views.downloads.notebooks import downloads_of
from mkcourse.views.writers.base import Writer


class Offer(NamedTuple):
    download: str
    with_solutions: str | None
    colab: str | None
    is_saved: bool  # its outputs are the author's, not this build's
    users: list[Page]


def notebook_offer(writer: Writer) -> Offer | None:
    site, page = writer.site, writer.page
    document = site.documents[page.path]
    if not has_download(site, page):
        return None
    main, solved, for_colab = downloads_of(site, page)
    return Offer(
        download=writer.url(quote(main.uri)),
        with_solutions=writer.url(quote(solved.uri)) if solved else None,
        colab=colab_for_download(site, for_colab.uri)
        if for_colab
        else colab_for_source(site, page),
        is_saved=document.run.state in ("recorded", "saved") and page.is_notebook,
        users=site.derived(_users).get(page, []),
    )


def _users(site: Site) -> dict[Page, list[Page]]:
    """For each notebook, the numbered pages that name it in their front matter or embed from it."""
    users = defaultdict(list)
    for page in (page for page in site.pages if page.kind in NUMBERED_KINDS):
        embeds = site.own_visible_nodes(page, Embed)
        used = {*site.course.notebooks_of(page), *(site.notebook_of(e, page) for e in embeds)}
        for notebook in filter(None, used - {page}):
            users[notebook].append(page)
    return dict(users)
