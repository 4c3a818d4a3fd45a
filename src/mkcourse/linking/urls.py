"""Where an address, as typed, leads."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from unicodedata import normalize
from urllib.parse import SplitResult, quote, unquote, urlsplit

from mkcourse.course.documents import is_markdown
from mkcourse.course.listing import INDEX_NAMES
from mkcourse.course.model import Course, Page
from mkcourse.course.project import Project
from mkcourse.files import OUTSIDE
from mkcourse.findings import Finding, Rule, Vocabulary, closest
from mkcourse.linking.frames import needs_of
from mkcourse.markup.nodes import Url

BROKEN_LINK = Rule("broken-link", "error", "A link or image leads to nothing.")
WRONG_CASE = Rule("wrong-case", "error", "A link's letter case differs from its file's.")
BROKEN_FRAME = Rule("broken-frame", "warning", "A framed or linked HTML file loads a missing file.")

LINKED_FILES = "assets/files"  # where files from elsewhere in the course are published
_HTML = (".html", ".htm")
_RELATIVE = re.compile(r"(?![\w+.-]+:)[^/?#\0][^?#\0]*")


@dataclass(frozen=True, slots=True)
class InternalUrl:
    """A page, one of the author's files (`path`), or something else that the site has."""

    url: str  # from the site's root
    page: Page | None = None
    path: str = ""
    query: str = ""
    anchor: str = ""  # as typed


@dataclass(frozen=True, slots=True)
class ExternalUrl:
    url: str


class UrlResolver:
    def __init__(
        self,
        project: Project,
        course: Course,
        files: Mapping[str, str],
        made: Collection[str],
        paired: Mapping[str, str],
    ) -> None:
        """`files` has the site path of each file that is no page; `made` those the build adds."""
        self._project, self._course, self._files, self._made = project, course, files, made
        self._paired = paired
        self._home = urlsplit(project.site_url.rstrip("/") + "/")
        self._found: dict[Url, InternalUrl | ExternalUrl | Finding] = {}
        self._loaded: dict[Url, list[InternalUrl | Finding]] = {}

    def resolve(self, address: Url) -> InternalUrl | ExternalUrl | Finding:
        if address not in self._found:
            self._found[address] = self._resolve(address)
        return self._found[address]

    def with_loaded(self, address: Url) -> list[InternalUrl | ExternalUrl | Finding]:
        """Where it leads and, if that is an HTML file, the scripts and styles that this loads."""
        target = self.resolve(address)
        if not isinstance(target, InternalUrl) or not target.path.lower().endswith(_HTML):
            return [target]
        if address not in self._loaded:
            self._loaded[address] = list(self._loaded_by(address, target))
        return [target, *self._loaded[address]]

    def _loaded_by(self, address: Url, page: InternalUrl) -> Iterator[InternalUrl | Finding]:
        waiting, seen = [(page, page)], {page.path}
        for file, page in waiting:
            for need in needs_of(self._project.root / file.path):
                if not (relative := _RELATIVE.match(need.address.strip())):
                    continue
                base = page if need.is_from_page else file
                found = self._beside_file(address, base, unquote(relative[0]))
                if found and found.path and found.path not in seen:
                    seen.add(found.path)
                    waiting.append((found, found if found.path.endswith(_HTML) else page))
                    yield found
                elif not found and need.is_certain:
                    message = f"`{file.path}` loads `{need.address}`, which the site will not have."
                    hint = "Put that file beside it, or in a folder beside it."
                    yield BROKEN_FRAME.at(address.location, message, hint)

    def _beside_file(self, address: Url, file: InternalUrl, relative: str) -> InternalUrl | None:
        """What a browser gets for an address in a file that is published as it is."""
        uri, path = _beside(unquote(file.url), relative), _beside(file.path, relative)
        found = self._at_url(uri) or self._elsewhere_in_course(address, path)
        if isinstance(found, InternalUrl) and (found.page or unquote(found.url) == uri):
            return found
        is_themes = any(os.path.isfile(each / uri) for each in self._project.theme_folders)  # noqa: PTH113
        return InternalUrl(quote(uri)) if is_themes else None

    def _resolve(self, address: Url) -> InternalUrl | ExternalUrl | Finding:
        try:
            url = urlsplit(address.url)
        except ValueError as error:
            return BROKEN_LINK.at(address.location, f"`{address.url}` is no address: {error}.")
        path = unquote(url.path)
        if url.scheme == "file" or len(url.scheme) == 1:
            message = f"`{address.url}` is a place on one computer."
            return OUTSIDE.at(address.location, message, "Copy the file into the course.")
        if (url.scheme or url.netloc) and not self._is_ours(url):
            return ExternalUrl(address.url)
        page = self._course.pages[address.base]
        target: InternalUrl | Finding | None
        if url.netloc or path.startswith("/"):
            target = self._from_root(path or "/")
        elif path:
            target = self._relative(address, page, path)
            target = target or self._relative(address, page, normalize("NFD", path))  # from a Mac
        else:
            target = InternalUrl(page.url, page)
        if isinstance(target, InternalUrl):
            return replace(target, query=url.query, anchor=unquote(url.fragment))
        return target or self._explain(address, page, path)

    def _is_ours(self, url: SplitResult) -> bool:
        is_same_host = url.netloc and url.netloc.lower() == self._home.netloc.lower()
        return bool(is_same_host) and f"{url.path}/".startswith(self._home.path)

    def _from_root(self, path: str) -> InternalUrl | None:
        prefix = unquote(self._home.path)
        names = [path[len(prefix) :]] if f"{path}/".startswith(prefix) else []
        for name in [*names, path.lstrip("/")]:
            if target := self._at_url(name) or self._at_path(self._project.in_docs(name)):
                return target
        return self._at_path(path.lstrip("/"))  # from the repository's root, as on GitHub

    def _relative(self, address: Url, page: Page, path: str) -> InternalUrl | Finding | None:
        """Tries the path from the page's file, then from its URL, then from an included file."""
        file = _beside(self._source_of(page), path)
        return (
            self._at_path(file)
            or self._at_url(_beside(unquote(page.url), path))
            or self._at_path(included := _beside(address.location.path, path))
            or self._elsewhere_in_course(address, file)
            or self._elsewhere_in_course(address, included)
        )

    def _source_of(self, page: Page) -> str:
        return self._project.in_docs(page.uri) if page.is_generated else page.path

    def _at_path(self, path: str) -> InternalUrl | None:
        indexes = (posixpath.normpath(f"{path}/{name}.md") for name in INDEX_NAMES)
        for name in (self._paired.get(path, path), *indexes):
            if page := self._course.pages.get(name):
                return InternalUrl(page.url, page)
        if path in self._files:
            return InternalUrl(quote(self._files[path]), path=path)
        uri = posixpath.relpath(path or ".", self._project.docs)
        return InternalUrl(quote(uri)) if uri in self._made else None

    def _at_url(self, url: str) -> InternalUrl | None:
        url = posixpath.normpath(url)
        if url in self._made:
            return InternalUrl(quote(url))
        return self._by_url.get(url) or self._by_url.get(posixpath.normpath(f"{url}/index.html"))

    @cached_property
    def _by_url(self) -> dict[str, InternalUrl]:
        files = {uri: InternalUrl(quote(uri), path=path) for path, uri in self._files.items()}
        return files | {
            page.file: InternalUrl(page.url, page) for page in self._course.pages.values()
        }

    def _elsewhere_in_course(self, address: Url, path: str) -> InternalUrl | Finding | None:
        file, project = self._project.root / path, self._project
        if "\0" in path or not os.path.isfile(file):  # noqa: PTH113 - it takes overlong names
            return None
        if path.startswith("../") or not project.contains(file):
            message = f"`{address.url}` is outside the course, so it cannot be published."
            return OUTSIDE.at(address.location, message, "Copy the file into the course.")
        is_hidden = any(name.startswith(".") for name in path.split("/"))
        is_excluded = project.docs == "." or path.startswith(f"{project.docs}/")
        if is_hidden or is_excluded or is_markdown(path):
            message = f"`{address.url}` exists, but is not part of the site."
            hint = f"Move it into `{project.docs}/`, and do not hide or exclude it."
            return BROKEN_LINK.at(address.location, message, hint)
        if file.name not in (entry.name for entry in file.parent.iterdir()):
            return None  # the disk ignores letter case; a web server will not
        return InternalUrl(quote(f"{LINKED_FILES}/{path}"), path=path)

    @cached_property
    def _by_folded_path(self) -> dict[str, str]:
        return {path.casefold(): path for path in (*self._course.pages, *self._files)}

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {posixpath.basename(folded): path for folded, path in self._by_folded_path.items()}

    @cached_property
    def _names(self) -> Vocabulary:
        return Vocabulary(self._by_name)

    def _explain(self, address: Url, page: Page, path: str) -> Finding:
        folder = posixpath.dirname(self._source_of(page)) or "."
        wanted = _beside(self._source_of(page), path).casefold()
        if real := self._by_folded_path.get(wanted):
            message = f"`{address.url}` differs from its file's name in letter case."
            hint = f"Write `{posixpath.relpath(real, folder)}`."
            return WRONG_CASE.at(address.location, message, hint)
        name = posixpath.basename(wanted)
        name = closest(name if "." in name else f"{name}.md", self._names, cutoff=0.75) or ""
        hint = "Give a file's path from this page, or an address that starts with `https://`."
        if meant := self._by_name.get(name):
            hint = f"Did you mean `{posixpath.relpath(meant, folder)}`?"
        if path.startswith("www."):
            hint = "Start an outside address with `https://`."
        elif "@" in path and "/" not in path and not meant:
            hint = "Start an e-mail address with `mailto:`."
        return BROKEN_LINK.at(address.location, f"There is nothing at `{address.url}`.", hint)


def _beside(file: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), relative))
