"""Which pages and files a build may publish.

A page is held back by its state. Anything else is held back when there is a reason to think it
private and nothing public uses it.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from mkcourse.course.listing import is_backup
from mkcourse.course.model import Page
from mkcourse.course.outline import page_entries
from mkcourse.course.source import Visibility
from mkcourse.linking.linked_course import LinkedCourse
from mkcourse.linking.urls import InternalUrl
from mkcourse.markup.nodes import CrossReference, Embed, Url

_THEME_SUFFIXES = (".css", ".js", ".html")

Use = tuple[str, Visibility]
"""The path of a page or file that a page needs, and the visibility of the place that needs it."""


class Privacy:
    def __init__(self, site: LinkedCourse) -> None:
        self._site = site

    def is_published(self, page: Page) -> bool:
        """Whether learners get it."""
        is_kept_back = self._can_be_withheld(page.path, True) and page.path in self.withheld
        return page.state == "published" and not is_kept_back

    def is_shown(self, page: Page) -> bool:
        """Whether this build has it."""
        match self._site.project.audience:
            case "learner":
                return self.is_published(page)
            case "instructor":
                return page.state in ("published", "unreleased")
            case "preview":
                return page.state != "planned"

    def is_listed(self, page: Page) -> bool:
        """Whether it has a card: planned and unreleased pages have one too."""
        return page.state != "draft" or self.is_shown(page)

    def is_described(self, page: Page) -> bool:
        """Whether its card may say more than its title and its day."""
        return page.state == "planned" or self.is_shown(page)

    def publishes_solutions_in(self, path: str) -> bool:
        """Whether learners get the solutions that are marked in a file which is no page.

        A file may serve several pages, so a page's `solutions` date can only hold it back.
        """
        return self._site.settings.publish_solutions and path not in self._awaiting_solutions

    def shows_solutions_in(self, path: str) -> bool:
        """The same, for this build's audience."""
        return self._site.project.audience != "learner" or self.publishes_solutions_in(path)

    @cached_property
    def _awaiting_solutions(self) -> set[str]:
        waiting = (p.path for p in self._site.course.pages.values() if not p.publishes_solutions)
        return {used for path in waiting for used, _ in self._uses[path]}

    @cached_property
    def withheld(self) -> frozenset[str]:
        """The paths of the files, notebooks and ordinary pages that learners do not get."""
        site = self._site
        private = self._privately_used | self._awaiting_lessons
        pages = site.course.pages
        released = {path for path, page in pages.items() if page.state == "published"}

        def is_public(user: str, use: Use) -> bool:
            is_open = user in released and use[0] not in self._awaiting_lessons
            return is_open and use[1] in site.learners_see(pages[user])

        # What a solution's own page links to is for that solution too. A notebook's links are not.
        private |= self._reach(
            private,
            lambda user, use: self._can_be_withheld(
                use[0], not pages[user].traits.needs_public_use
            ),
        )
        public = self._reach(released - private, is_public)
        for path, each in site.documents.items():
            is_hidden = path not in released or (path in private and path not in public)
            has_secrets = any(
                c.visibility not in site.learners_see(pages[path]) for c in each.cells
            )
            if is_hidden or has_secrets:
                private |= each.run.written
        private |= set(filter(self._is_private_by_place, site.files))
        kept_back = (path for path in private - public if not self._theme_names(path))
        return frozenset([*kept_back, *site.paired])  # a paired script has every cell, as typed

    def _reach(self, paths: Iterable[str], follows: Callable[[str, Use], bool]) -> set[str]:
        found, waiting = set(), [path for path in paths if path in self._uses]
        while waiting:
            user = waiting.pop()
            for use in self._uses[user]:
                if use[0] not in found and follows(user, use):
                    found.add(use[0])
                    waiting += [use[0]] if use[0] in self._uses else []
        return found

    @cached_property
    def _privately_used(self) -> set[str]:
        site = self._site
        return {
            used
            for page in site.course.pages.values()
            for used, visibility in self._uses[page.path]
            if visibility not in site.learners_see(page) or page.state != "published"
            if self._can_be_withheld(used, visibility not in (*site.learners_see(page), "comment"))
        }

    def _can_be_withheld(self, path: str, is_for_a_solution: bool) -> bool:
        """A page that has a place of its own in the course stays, whoever links to it."""
        page = self._site.course.pages.get(path)
        if not page or page.traits.needs_public_use or path in self._awaiting_lessons:
            return True
        is_placed = page.kind or page.is_index or page.is_generated or path in self.in_nav
        return is_for_a_solution and not is_placed

    @cached_property
    def in_nav(self) -> set[str]:
        """The pages that the author has listed by hand."""
        site, typed = self._site, repr(self._site.project.nav)
        paths = {entry.path for entry in page_entries(site.course.outline) if site.project.nav}
        # The outline also has every notebook that `nav` leaves out.
        added = (p.path for p in site.course.pages.values() if p.traits.needs_public_use)
        return paths - {path for path in added if posixpath.basename(path) not in typed}

    @cached_property
    def _awaiting_lessons(self) -> set[str]:
        """The notebooks that only unpublished pages have as their `notebook`."""
        course, states = self._site.course, defaultdict(set)
        for page in course.pages.values():
            for notebook in course.notebooks_of(page):
                if not notebook.front.release:
                    states[notebook.path].add(page.state)
        return {path for path, found in states.items() if "published" not in found}

    def _is_private_by_place(self, path: str) -> bool:
        """An editor's backup, or a file among drafts or in the folder of a page that is not out."""
        site = self._site
        folder = uri = site.files[path]
        while (folder := posixpath.dirname(folder)) and folder not in self._folder_states:
            pass
        is_early = self._folder_states.get(folder) in ("draft", "unreleased")
        return is_early or is_backup(path) or site.project.is_draft(uri)

    @cached_property
    def _folder_states(self) -> dict[str, str]:
        indexes = (p for p in self._site.course.pages.values() if p.is_index)
        return {posixpath.dirname(p.uri): self._folder_state(p) for p in indexes if "/" in p.uri}

    def _folder_state(self, index: Page) -> str:
        """A planned module's folder is open, unless it has a `release` that is still to come."""
        term = self._site.settings.semester
        is_early = index.release and term.timestamp(index.release) > self._site.course.now
        return "unreleased" if index.state == "planned" and is_early else index.state

    @cached_property
    def _uses(self) -> dict[str, list[Use]]:
        return {path: list(self._uses_of(page)) for path, page in self._site.course.pages.items()}

    def _uses_of(self, page: Page) -> Iterator[Use]:
        site = self._site
        for address, visibility in site.nodes_with_embeds(page, Url):
            for target in site.urls.with_loaded(address):
                if not isinstance(target, InternalUrl) or target.page is page:
                    continue
                # A comment that names a notebook does not make it private.
                if visibility != "comment" or target.path:
                    yield target.page.path if target.page else target.path, visibility
        for reference, visibility in site.nodes(page, CrossReference):
            if (named := site.course.find(reference.name)) and named is not page:
                yield named.path, visibility
        for embed, visibility in site.nodes(page, Embed):
            if (notebook := site.notebook_of(embed, page)) and notebook is not page:
                yield notebook.path, visibility
        for notebook in site.course.notebooks_of(page):
            yield notebook.path, "public"
        for named in site.course.find_all((*page.front.prerequisites, *page.front.covers)):
            if not named.kind:
                yield named.path, "public"
        document = site.documents[page.path]
        for included in document.includes:
            yield included, "comment"  # its text is in the page; the file itself is not needed
        needed = site.inputs(document, site.learners_see(page))
        for path in document.run.proof_inputs.union(*document.run.inputs.values()):
            yield path, "public" if path in needed else "comment"

    def _theme_names(self, path: str) -> bool:
        name = posixpath.basename(path)
        if not path or path in self._site.course.pages or name not in self._theme_text:
            return False
        return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", self._theme_text))

    @cached_property
    def _theme_text(self) -> str:
        """A logo or a font may be used by a draft, and by the configuration or a style sheet."""
        project = self._site.project
        files = [project.root / path for path in self._site.files if path.endswith(".css")]
        overrides = filter(Path.is_file, project.overrides.rglob("*"))
        files += [file for file in overrides if file.suffix in _THEME_SUFFIXES]
        config = (project.root / project.config_file).read_text("utf-8", "replace")
        # A comment or a list of files to leave out names a file without using it.
        config = re.sub(r"(?m)(?:^|\s)#.*|^(?:draft|exclude)_docs:.*(?:\n[ \t].*)*", "", config)
        return "\n".join([config, *(file.read_text("utf-8", "replace") for file in files)])
