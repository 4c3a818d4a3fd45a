"""What a project's configuration says, in the same terms for every tool."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from mkcourse.course.outline import title_from_name
from mkcourse.scaffold.importing.report import MISSING_FILE, SETTING, UNPUBLISHED
from mkcourse.scaffold.importing.source_tree import SourceTree

MARKDOWN_SUFFIXES = (".md", ".qmd", ".Rmd", ".rmd", ".myst", ".mystnb", ".markdown")
PAGE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".ipynb", ".py", ".R", ".r", ".jl")
_HIDING_RULE = re.compile(
    r"(?:^|[};,])\s*(?:div|span)?\.([\w-]+)\s*(?=(?:,[^{}]*)?\{[^{}]*display:\s*none)"
)
_COMMENT_OR_MEDIA = re.compile(r"(?s)/\*.*?\*/|@media[^{]*\{(?:[^{}]*\{[^{}]*\})*[^{}]*\}")


@dataclass
class Entry:
    """An entry of the table of contents: a page (`path`), a link (`url`), or else a part."""

    title: str = ""
    path: str = ""
    url: str = ""
    children: "list[Entry]" = field(default_factory=list)
    is_part: bool = False  # a page that opens a part, and is not a chapter with sections
    is_numbered: bool = True
    is_chapter: bool = True  # false of a page such as "About", in a navigation bar


@dataclass
class SourceProject:
    tool: Literal["Jupyter Book", "MyST", "Quarto"]
    title: str = ""
    site: dict[str, str] = field(default_factory=dict)  # by MkDocs's keys, such as `site_url`
    theme: dict[str, str] = field(default_factory=dict)  # `logo`, `favicon` and `language`
    home: str = ""
    outline: list[Entry] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)  # pages that the outline does not have
    is_website: bool = False  # it is no book, and numbers nothing
    drafts: list[str] = field(default_factory=list)
    defaults: dict[str, dict[str, Any]] = field(default_factory=dict)  # front matter, by folder
    bibliography: list[str] = field(default_factory=list)
    csl: str = ""
    macros: dict[str, str] = field(default_factory=dict)
    variables: dict[str, Any] = field(default_factory=dict)
    timeout: int = 0
    resources: list[str] = field(default_factory=list)  # patterns that are published, used or not
    redirects: dict[str, str] = field(default_factory=dict)  # from an address to a page or a URL
    other_sites: dict[str, str] = field(default_factory=dict)  # that references may name
    conditions: set[str] = field(default_factory=set)  # Quarto's profiles, or Sphinx's tags
    hidden_classes: set[str] = field(default_factory=set)
    hides_solutions: bool = False
    has_filters: bool = False  # code of its own may have hidden any block
    has_folders_in_addresses: bool = True

    def hides(self, classes: Collection[str]) -> bool:
        """Whether these classes hide a block. `d-none d-md-block` does so only on phones."""
        is_responsive = re.search(r"\bd-(?:sm|md|lg|xx?l)-(?!none)", " ".join(classes))
        hiding = {"hidden", *["d-none", "sd-d-none"] * (not is_responsive), *self.hidden_classes}
        return not hiding.isdisjoint(classes)


def classes_hidden_by(css: str) -> set[str]:
    """Rules for print, or for some screens only, do not count."""
    return set(_HIDING_RULE.findall(_COMMENT_OR_MEDIA.sub("", css)))


def entries(outline: Iterable[Entry]) -> Iterator[Entry]:
    for entry in outline:
        yield entry
        yield from entries(entry.children)


def by_folder(paths: list[str]) -> list[Entry]:
    """An outline with a part for each folder at the top."""
    parts: dict[str, Entry] = {}
    for path in paths:
        folder, is_inside, _ = path.partition("/")
        if is_inside:
            parts.setdefault(folder, Entry(title_from_name(folder))).children.append(
                Entry(path=path)
            )
        else:
            parts[path] = Entry(path=path)
    return list(parts.values())


def get(data: Any, *keys: str) -> Any:
    """The value at a path of keys, or None."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def as_mapping(value: Any) -> dict[str, Any]:
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def as_text(value: Any) -> str:
    """A scalar, a person's name, or a list of them."""
    if isinstance(value, dict):
        parts = [value.get(key) for key in ("name", "literal", "given", "family", "text")]
        return " ".join(filter(None, map(as_text, parts)))
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_text, value)))
    return "" if value is None or isinstance(value, bool) else str(value).strip()


def merged(base: Any, more: Any) -> Any:
    """Mappings are merged key by key, and anything else is replaced."""
    if not isinstance(base, dict) or not isinstance(more, dict):
        return more
    return base | {key: merged(base.get(key), value) for key, value in more.items()}


def read_macros(given: Any) -> dict[str, str]:
    """MathJax's `name: [TeX, arguments]`, MyST's `name: {macro: TeX}`, or `name: TeX`."""
    return {
        "\\" + name.removeprefix("\\"): str(get(value, "macro") or as_list(value)[0])
        for name, value in as_mapping(given).items()
        if value
    }


def find_page(tree: SourceTree, config: str, name: Any) -> str:
    """The page that the file `config` names, with or without a suffix. Reports one not found."""
    path = posixpath.normpath(as_text(name).lstrip("/"))
    found = [path + suffix for suffix in ("", *PAGE_SUFFIXES, ".rst") if tree.has(path + suffix)]
    built = [each for each in found if each not in tree.excluded]
    if built and built[0].endswith(PAGE_SUFFIXES) and not path.startswith("../"):
        return built[0]
    tree.report.add(UNPUBLISHED if found else MISSING_FILE, tree.at_key(config, str(name)), path)
    return ""


def report_settings(
    tree: SourceTree, config: str, settings: Mapping[str, Any], read: Collection[str]
) -> None:
    """Reports each key that is set and is not among those that were `read`."""
    for key, value in settings.items():
        if key not in read and value not in (None, "", [], {}):
            tree.report.add(SETTING, tree.at_key(config, key), key)
