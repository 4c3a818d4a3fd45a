"""A module's own practice, which is on its page but is studied after its lessons."""

from dataclasses import dataclass

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Heading, Node, Question, Statement


@dataclass(frozen=True)
class Practice:
    module: Page
    anchor: str  # where it starts


def practice_after(site: Site) -> dict[Page, Practice]:
    """The practice of each module that has some, by the module's last lesson."""
    found = {}
    for module in filter(site.privacy.is_shown, site.course.of_kind("module")):
        members = filter(site.privacy.is_listed, site.course.members(module))
        lessons = [page for page in members if page.traits.is_lesson]
        if lessons and (anchor := _start(site, module)) is not None:
            found[lessons[-1]] = Practice(module, anchor)
    return found


def _start(site: Site, module: Page) -> str | None:
    """The anchor of the first section that is called practice, or has a question or an exercise."""
    rendered, anchor = site.rendered[module.path], ""
    for node, visibility in rendered.all_nodes:
        if visibility != "public" or node is rendered.title:
            continue
        anchor = node.id if isinstance(node, Heading) else anchor
        if _is_practice(site, node):
            return anchor
    return None


def _is_practice(site: Site, node: Node) -> bool:
    match node:
        case Heading():
            return node.plain().casefold().startswith(site.words["practice"].casefold())
        case Question():
            return node.role != "warm-up"
        case _:
            return isinstance(node, Statement) and node.kind == "exercise"
