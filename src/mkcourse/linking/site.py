"""Everything that is known about a course. Rules and views are functions of this."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

from mkcourse.course.model import Page
from mkcourse.linking.citations import Citations
from mkcourse.linking.linked_course import Embedded, LinkedCourse
from mkcourse.linking.privacy import Privacy
from mkcourse.linking.urls import InternalUrl
from mkcourse.markup.nodes import Directive, Node, Url

N = TypeVar("N", bound=Node)
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Site(LinkedCourse):
    """A linked course, and what this build's audience gets of it."""

    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def privacy(self) -> Privacy:
        return Privacy(self)

    @cached_property
    def citations(self) -> Citations:
        return Citations(self, self.pages, self.visible_nodes)

    @cached_property
    def pages(self) -> list[Page]:
        """Those that this build has, in reading order."""
        return list(filter(self.privacy.is_shown, self.course.pages.values()))

    @cached_property
    def handed_out(self) -> "Site":
        """The site that PDFs are made from: in the preview the learner's, and else this one."""
        if self.project.audience != "preview":
            return self
        return replace(self, project=replace(self.project, audience="learner"))

    def derived(self, derive: "Callable[[Site], T]") -> T:
        """`derive(site)`, computed once however many pages ask for it."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        found: T = self._derived[derive]
        return found

    def visible_nodes(self, page: Page, kind: type[N]) -> list[N]:
        """The nodes of one kind that this build's audience sees on the page."""
        found = self.nodes_with_embeds(page, kind, self.may_show)
        return [node for node, visibility in found if visibility in self.readers_see(page)]

    def linked_files(self, page: Page) -> list[InternalUrl]:
        """What the page's visible addresses lead to in this site, and what those load."""
        targets = chain.from_iterable(map(self.urls.with_loaded, self.visible_nodes(page, Url)))
        return [target for target in targets if isinstance(target, InternalUrl)]

    def own_visible_nodes(self, page: Page, kind: type[N]) -> list[N]:
        """Like `visible_nodes`, but without the nodes of embedded outputs."""
        visible = self.readers_see(page)
        return [node for node, visibility in self.nodes(page, kind) if visibility in visible]

    def has_directive(self, page: Page, *names: str) -> bool:
        return any(node.name in names for node in self.visible_nodes(page, Directive))

    def may_show(self, embedded: Embedded) -> bool:
        notebook = embedded.notebook
        return embedded.visibility in self.readers_see(notebook) and self.privacy.is_shown(notebook)
