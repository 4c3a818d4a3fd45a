"""Gives MkDocs the files that this build may publish."""

from collections.abc import Iterable
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel

from mkcourse.linking.site import Site
from mkcourse.views.assets import asset_files
from mkcourse.views.files import Source, added_file, added_places, authors_file


class _Copied(File):
    """Published as it is, even if it is Markdown."""

    def is_documentation_page(self) -> bool:
        return False


def _is_authors(file: File, config: MkDocsConfig) -> bool:
    """Hidden files, such as `.well-known`, are left to MkDocs's own settings."""
    is_hidden = file.src_uri.startswith(".") or "/." in file.src_uri
    return file.src_dir == config.docs_dir and not file.generated_by and not is_hidden


def from_theme_and_plugins(files: Iterable[File], config: MkDocsConfig) -> list[File]:
    return [f for f in files if not _is_authors(f, config) and f.src_uri != "mkcourse/words.yml"]


def from_course(config: MkDocsConfig, site: Site) -> list[File]:
    """Of two with one place, the later is published."""
    files = [_authors_file(config, site, uri) for uri in site.files.values()]
    files += [_copy(config, uri, added_file(site, uri)) for uri in added_places(site)]
    files += [asset_at(config, uri) for uri in asset_files()]
    return list(filter(None, files))


def asset_at(config: MkDocsConfig, uri: str) -> File | None:
    return _copy(config, uri, asset_files().get(uri))


def course_file_at(config: MkDocsConfig, site: Site, uri: str) -> File | None:
    return _copy(config, uri, added_file(site, uri)) or _authors_file(config, site, uri)


def _authors_file(config: MkDocsConfig, site: Site, uri: str) -> File | None:
    path, is_public = site.project.in_docs(uri), site.project.audience == "learner"
    if site.files.get(path) != uri or (is_public and path in site.privacy.withheld):
        return None
    if isinstance(source := authors_file(site, path), bytes):
        return _copy(config, uri, source)
    return File(uri, config.docs_dir, config.site_dir, False, inclusion=InclusionLevel.INCLUDED)


def _copy(config: MkDocsConfig, uri: str, source: Source | None) -> File | None:
    if source is None:
        return None
    file = _Copied(uri, None, config.site_dir, False, inclusion=InclusionLevel.INCLUDED)
    if isinstance(source, Path):
        file.abs_src_path = str(source)
    else:
        file.content_bytes = source
    return file
