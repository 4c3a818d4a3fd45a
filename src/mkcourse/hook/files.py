"""Gives MkDocs the files that this build may publish."""

from collections.abc import Iterable
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel

from mkcourse.linking.site import Site
from mkcourse.views.outputs import output_at, output_uris


class _Copied(File):
    """A file that is published as it is, even if it is Markdown."""

    def is_documentation_page(self) -> bool:
        return False


def _is_authors(file: File, config: MkDocsConfig) -> bool:
    """Whether it is in the docs folder. Hidden files, such as `.well-known`, are MkDocs's own."""
    is_hidden = file.src_uri.startswith(".") or "/." in file.src_uri
    return file.src_dir == config.docs_dir and not file.generated_by and not is_hidden


def files_left_to_mkdocs(files: Iterable[File], config: MkDocsConfig) -> list[File]:
    """The theme's files and the hidden ones. MkDocs would let `draft_docs` match the theme's."""
    left = [f for f in files if not _is_authors(f, config) and f.src_uri != "mkcourse/words.yml"]
    for file in left:
        is_themes = file.src_dir in config.theme.dirs
        if is_themes and config.draft_docs and config.draft_docs.match_file(file.src_uri):
            file.inclusion = InclusionLevel.INCLUDED
    return left


def output_files(config: MkDocsConfig, site: Site) -> list[File]:
    """Every file that the course publishes, other than its pages."""
    return [file for uri in output_uris(site) if (file := output_file(config, site, uri))]


def output_file(config: MkDocsConfig, site: Site, uri: str) -> File | None:
    if (source := output_at(site, uri)) is None:
        return None
    if source == site.project.root / site.project.in_docs(uri):
        return File(uri, config.docs_dir, config.site_dir, False, inclusion=InclusionLevel.INCLUDED)
    file = _Copied(uri, None, config.site_dir, False, inclusion=InclusionLevel.INCLUDED)
    if isinstance(source, Path):
        file.abs_src_path = str(source)
    else:
        file.content_bytes = source
    return file
