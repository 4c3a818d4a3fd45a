"""A page's table of contents."""

from dataclasses import dataclass

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Heading
from mkcourse.views.writers.base import TextWriter, Writer


@dataclass(frozen=True)
class Section:
    level: int
    anchor: str
    title: Markup


def sections(site: Site, page: Page) -> list[Section]:
    writer, title = TextWriter(site, page), site.rendered[page.path].title
    depth = int(str(site.project.extension_configs.get("toc", {}).get("toc_depth", 6))[-1])

    def label(heading: Heading) -> str:
        return heading.attributes.get("data-toc-label") or writer.write(heading.text).striptags()

    return [
        Section(max(heading.level, 2), heading.id, Markup.escape(label(heading)))
        for heading, visibility in site.nodes(page, Heading)
        if visibility == "public" and heading is not title and heading.level <= depth
    ]


def contents(writer: Writer) -> Markup:
    return writer.render("contents.html", sections=sections(writer.site, writer.page))
