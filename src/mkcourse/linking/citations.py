"""Joins the citations on pages to the bibliography's entries."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

from markupsafe import escape

from mkcourse.bibliography import Cite, Cluster, Style, make_style
from mkcourse.course.model import Page
from mkcourse.findings import Finding, InputError
from mkcourse.linking.linked_course import LinkedCourse
from mkcourse.markup.nodes import Citation, CitedKey, Formula, Node, Parts


def _affix(parts: Parts) -> str:
    """A prefix or suffix, as HTML that a style can take."""

    def html(node: Node) -> str:
        return node.html if isinstance(node, Formula) else escape(node.plain())

    return "".join(part if isinstance(part, str) else html(part) for part in parts)


def _typed_keys(page: Page, in_text: Iterable[CitedKey]) -> list[str]:
    """Those of the front matter first, as on the page."""
    return [name.text for name in page.front.cited()] + [cited.key for cited in in_text]


class Citations:
    """`pages` are those of this build, and `shown` gives the nodes that its audience sees."""

    def __init__(
        self, site: LinkedCourse, pages: Sequence[Page], shown: Callable[[Page, Any], list[Any]]
    ) -> None:
        self._site, self._pages, self._shown = site, pages, shown

    def cluster(self, citation: Citation) -> Cluster:
        """Empty unless every key is known."""
        entries = [self._site.bibliography.find(cited.key) for cited in citation.keys]
        cites = tuple(
            Cite(entry.key, _affix(cited.prefix), _affix(cited.suffix), cited.mode)
            for cited, entry in zip(citation.keys, entries, strict=True)
            if entry
        )
        return cites if len(cites) == len(entries) else ()

    def named(self, key: str) -> Cluster:
        """A work named in front matter, which reads "Oak (2020)"."""
        entry = self._site.bibliography.find(key)
        return (Cite(entry.key, mode="in-text"),) if entry else ()

    def keys_on(self, page: Page) -> list[str]:
        return list(dict.fromkeys(cite.key for found in self._clusters(page) for cite in found))

    @cached_property
    def pages_citing(self) -> dict[str, list[Page]]:
        pages = defaultdict(list)
        for page in self._pages:
            for key in self.keys_on(page):
                pages[key].append(page)
        return dict(pages)

    @cached_property
    def used_keys(self) -> set[str]:
        """Of the entries that any text cites, private or not, or that others take fields from."""
        site, used = self._site, set(self._site.bibliography.containers)
        for page in site.course.pages.values():
            names = _typed_keys(page, (key for key, _ in site.nodes_with_embeds(page, CitedKey)))
            used.update(entry.key for name in names if (entry := site.bibliography.find(name)))
        return used

    @cached_property
    def listed_keys(self) -> list[str]:
        """For the full bibliography. A work that only private text cites would give it away."""
        keys = self._site.bibliography.entries
        return [key for key in keys if key in self.pages_citing or key not in self.used_keys]

    @property
    def style(self) -> Style:
        return self._styled[0]

    @property
    def findings(self) -> list[Finding]:
        return self._styled[1] if self._site.settings.csl_file else []

    def _all_clusters(self) -> Iterator[Cluster]:
        """Our own styles need only each work's first citation, which is much quicker to find."""
        site = self._site
        if site.settings.csl_file:
            return (cluster for page in self._pages for cluster in self._clusters(page))
        keys = (k for page in self._pages for k in _typed_keys(page, self._shown(page, CitedKey)))
        return map(self.named, dict.fromkeys(keys))

    def _clusters(self, page: Page) -> Iterator[Cluster]:
        yield from (self.named(name.text) for name in page.front.cited())
        yield from map(self.cluster, self._shown(page, Citation))

    @cached_property
    def _styled(self) -> tuple[Style, list[Finding]]:
        site, settings = self._site, self._site.settings
        style = partial(
            make_style,
            site.bibliography,
            list(filter(None, self._all_clusters())),
            numeric=settings.citation_style == "numeric",
            templates=site.templates,
            cache=site.cache,
        )
        csl_file = site.project.root / settings.csl_file if settings.csl_file else None
        try:
            return style(csl_file=csl_file), []
        except InputError as error:
            return style(csl_file=None), [error.finding]
