"""One build beside other plugins. Each method runs just before or just after theirs."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as MkDocsPage

from mkcourse.course.documents import is_markdown
from mkcourse.course.model import Page
from mkcourse.findings import Finding
from mkcourse.hook.internals import suspend_event
from mkcourse.hook.pages import markdown_uri, navigation
from mkcourse.hook.plugins.files import SharedFiles
from mkcourse.hook.plugins.findings import built_site_findings, plugin_error, with_built_anchors
from mkcourse.hook.plugins.navigation import read_outline, rebuild, stand_ins
from mkcourse.hook.plugins.pages import EditablePage
from mkcourse.linking.private_text import split_markdown
from mkcourse.linking.site import Site
from mkcourse.markup.rendered_page import RenderedPage
from mkcourse.pipeline import Pipeline


class PluginSession:
    """`site` is the course with every change that plugins have made so far."""

    def __init__(self, config: MkDocsConfig, pipeline: Pipeline, site: Site) -> None:
        self._config, self._pipeline = config, pipeline
        self.site, self._withheld = site, site.privacy.withheld
        self._edited: dict[str, RenderedPage] = {}
        extensions = [each for each in config.markdown_extensions if not isinstance(each, str)]
        self._has_extensions, self._render = bool(extensions), pipeline.editor(extensions)

    def before_files(self, others: Iterable[File]) -> Files:
        self._shared = SharedFiles(self._config, self.site, others)
        self._config.nav = deepcopy(self._config.nav)  # a plugin may change it in place
        return Files(self._shared.given.values())

    def after_files(self, files: Files) -> None:
        config, changes = self._config, self._shared.changes(self.site, files)
        self._files, self._typed_nav = files, config.nav
        self._advance(self._pipeline.with_files(self.site, changes, config.nav))
        self._stand_ins = stand_ins(config, self.site, files) if self._has_nav_plugins() else []
        for file in self._stand_ins:
            files.append(file)
        for file in files.documentation_pages():
            if not file.page:  # or MkDocs reports the pages that the author left out of `nav:`
                MkDocsPage(None, file, config)
        config.nav = navigation(self.site, lambda page: markdown_uri(page) in files)

    def before_nav(self, nav: Navigation) -> None:
        self._config.nav = self._typed_nav
        self._outline = read_outline(self.site, nav)

    def after_nav(self, nav: Navigation) -> None:
        files, self._nav = self._files, nav
        for stand_in in self._stand_ins:
            files.remove(stand_in)
        if (outline := read_outline(self.site, nav)) != self._outline:
            self._advance(self._pipeline.with_outline(self.site, outline))
        for page in self.site.pages:
            file = files.src_uris.get(markdown_uri(page))
            if file and (not file.page or type(file.page) is MkDocsPage):
                EditablePage(file, self._config, self.site, page, self._edit)
        rebuild(nav, self._config, self.site, files)
        self._resume_page_content = suspend_event(self._config.plugins, "page_content")

    def write_pages(self) -> None:
        """Once plugins have had every page's Markdown, writes the HTML and hands them that."""
        config, files, pages = self._config, self._files, len(self.site.pages)
        if self._edited:
            self._advance(self._pipeline.with_rendered(self.site, self._edited))
        if len(self.site.pages) != pages:
            rebuild(self._nav, config, self.site, files)
        self._shared.update_outputs(self.site, files)
        self._resume_page_content()
        for page in [file.page for file in files if file.page]:
            if page.content is None:  # MkDocs does not build it
                continue
            if isinstance(page, EditablePage):
                page.write(self.site)
            page.content = config.plugins.on_page_content(
                page.content, page=page, config=config, files=files
            )

    def findings(self, folder: Path) -> list[Finding]:
        site = with_built_anchors(self.site, self._files)
        site.privacy.withheld = self.site.privacy.withheld
        return built_site_findings(site, self._files, folder, self._config.plugins)

    def _has_nav_plugins(self) -> bool:
        handlers = self._config.plugins.events["nav"]
        return any(not handler.__module__.startswith("mkcourse.") for handler in handlers)

    def _advance(self, site: Site) -> None:
        # Plugins never saw what was withheld, so they have had no chance to exclude it.
        site.privacy.withheld |= self._withheld
        self.site = site
        self._shared.update_pages(site, self._files)

    def _edit(self, page: Page, markdown: str) -> str:
        """Plugins may read the text of a notebook or a generated page, but not change it."""
        site = self.site
        if page.is_generated or not is_markdown(page.path) or not site.documents[page.path].is_read:
            return markdown
        is_changed = markdown != split_markdown(site, page.path, site.readers_see(page)).visible
        try:
            if is_changed or self._has_extensions:
                self._edited[page.path], markdown = self._render(site, page.path, markdown)
        except PluginError as error:
            findings = (plugin_error(site, page, error.message),)
            self._edited[page.path] = replace(site.rendered[page.path], findings=findings)
        return markdown
