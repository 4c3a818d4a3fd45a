"""The files that plugins are given, and what they add, remove and replace."""

from collections.abc import Iterable

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mkcourse.course.documents import is_markdown
from mkcourse.course.model import Page
from mkcourse.hook.files import output_files
from mkcourse.hook.pages import markdown_uri, page_file
from mkcourse.linking.private_text import split_markdown
from mkcourse.linking.site import Site
from mkcourse.pipeline import FileChanges

_LEFT_OUT = (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT)
_UNLISTED = (*_LEFT_OUT, InclusionLevel.NOT_IN_NAV)


class SharedFiles:
    """The course's files in MkDocs's form. `given` is what plugins start from, by `src_uri`."""

    def __init__(self, config: MkDocsConfig, site: Site, others: Iterable[File]) -> None:
        """`others` are the theme's files and the hidden ones."""
        self._config = config
        self._outputs = {file.src_uri: file for file in output_files(config, site)}
        self._pages = {markdown_uri(page): self._page_file(site, page) for page in site.pages}
        # A notebook's page is NAME.md. An empty NAME.ipynb lets a plugin exclude it by that name.
        names = {page.uri for page in site.pages} - self._pages.keys() - self._outputs.keys()
        self._names = {uri: File.generated(config, uri, content="") for uri in sorted(names)}
        self.given = {file.src_uri: file for file in others}
        self.given |= self._outputs | self._names | self._pages

    def _page_file(self, site: Site, page: Page) -> File:
        file = page_file(self._config, site, page)
        if is_markdown(page.path) and not page.is_generated:
            source, head = file.abs_src_path, site.documents[page.path].notebook.front_matter
            body = split_markdown(site, page.path, site.readers_see(page)).visible
            file.content_string = f"---\n{head}\n---\n{body}" if head else body
            file.abs_src_path = source  # which setting the content has cleared
        return file

    def changes(self, site: Site, files: Files) -> FileChanges:
        """A file that a plugin has made a page object for is that plugin's to render."""
        kept = {f.src_uri: f for f in files if f.page or f.inclusion not in _LEFT_OUT}
        gone = {*self._outputs, *self._names, *self._pages} - kept.keys()
        for uri in self._names.keys() & files.src_uris.keys():
            files.remove(files.src_uris[uri])
        new = [file for uri, file in kept.items() if self._is_new(site, uri, file)]
        written = [file for file in new if file.is_documentation_page() and not file.page]
        self._pages |= {file.src_uri: file for file in written}
        return FileChanges(
            written={file.src_uri: file.content_string for file in written},
            removed=frozenset(gone | {p.uri for p in site.pages if markdown_uri(p) in gone}),
            unlisted=frozenset(uri for uri, file in kept.items() if file.inclusion in _UNLISTED),
            made=frozenset(file.dest_uri for file in new if file not in written),
        )

    def _is_new(self, site: Site, uri: str, file: File) -> bool:
        if uri not in self.given:
            return True
        is_rewritten = file is not self.given[uri] or not file.abs_src_path
        return is_rewritten and uri in self._pages and site.project.in_docs(uri) in site.documents

    def update_pages(self, site: Site, files: Files) -> None:
        """Takes out those that are now withheld, and adds those that are now generated."""
        shown = {markdown_uri(page): page for page in site.pages}
        for uri in (self._pages.keys() - shown.keys()) & files.src_uris.keys():
            files.remove(files.src_uris[uri])
        for uri, page in shown.items():
            if page.is_generated and uri not in files:
                self._pages[uri] = self._page_file(site, page)
                files.append(self._pages[uri])

    def update_outputs(self, site: Site, files: Files) -> None:
        """Makes downloads and indexes again, from the course as plugins have left it."""
        outputs = {file.src_uri: file for file in output_files(self._config, site)}
        for uri, old in self._outputs.items():
            if uri not in outputs and files.src_uris.get(uri) is old:
                files.remove(old)
        for uri, file in outputs.items():
            if uri not in files:
                files.append(file)
            elif uri in self._outputs and not file.abs_src_path:
                self._outputs[uri].content_bytes = file.content_bytes
