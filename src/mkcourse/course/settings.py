"""The settings under `extra.course`. Each has one reader, in `READERS`."""

import datetime
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from pathspec import GitIgnoreSpec

from mkcourse.course.breaks import Break, read_breaks
from mkcourse.course.dates import read_day
from mkcourse.course.front_matter import MISSPELT_KEY
from mkcourse.course.kind_labels import Label, read_label
from mkcourse.course.kinds import TYPED_KINDS
from mkcourse.course.project import Project
from mkcourse.course.semester import Semester
from mkcourse.course.yaml_tree import BAD_VALUE
from mkcourse.findings import Finding, Location, closest, did_you_mean
from mkcourse.notebooks.model import Notebook

T = TypeVar("T")

DEFAULTS_KEY = "course_defaults"  # under `extra`: the `Settings` that other plugins' options imply


def _matches_nothing(path: str) -> bool:
    return False


def _unchanged(notebook: Notebook) -> Notebook:
    return notebook


@dataclass(frozen=True)
class Settings:
    """The course's settings, and what is wrong with them. The guide's settings.md has each."""

    id: str = ""
    timeout: int = 120
    bib_file: tuple[str, ...] = ()
    bib_dir: str = ""
    csl_file: str = ""
    citation_style: str = "author-year"
    kinds: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, Label] = field(default_factory=dict)
    macros: Mapping[str, str] = field(default_factory=dict)
    rules: Mapping[str, str] = field(default_factory=dict)
    goals: Mapping[str, str] = field(default_factory=dict)
    redirects: Mapping[str, str] = field(default_factory=dict)
    term_start: datetime.date | None = None
    timezone: datetime.tzinfo | None = None
    breaks: tuple[Break, ...] = ()
    site_repository: str = ""  # as `OWNER/REPO/blob/BRANCH`, and perhaps a folder
    publish_solutions: bool = False
    paper: str = "a4"
    pdf_downloads: bool = False
    ignore_notebooks: Callable[[str], bool] = (
        _matches_nothing  # these four take a path from the root
    )
    script_notebooks: Callable[[str], bool] = _matches_nothing
    saved_outputs: Callable[[str], bool] = _matches_nothing
    search_last: Callable[[str], bool] | None = None
    adapt_notebook: Callable[[Notebook], Notebook] = _unchanged  # to mkdocs-jupyter's options
    findings: tuple[Finding, ...] = ()

    @cached_property
    def semester(self) -> Semester:
        return Semester(self.term_start, self.timezone, self.breaks)


def _text(value: Any) -> str:
    if isinstance(value, dict | list) or value is None:
        raise ValueError("It should be text.")
    return str(value)


def _seconds(value: Any) -> int:
    if not re.fullmatch(r"[1-9][0-9]*", str(value)):
        raise ValueError("It should be a whole number of seconds, such as 120.")
    return int(value)


def _boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("It should be `true` or `false`, without quotes.")
    return value


def _timezone(value: Any) -> datetime.tzinfo:
    from importlib.resources import files
    from zoneinfo import ZoneInfo

    name = _text(value).replace(" ", "_").lower()
    # tzdata's list is the same everywhere. A system's has `localtime`, and takes long to gather.
    zones = files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    for zone in zones:
        if zone.lower() == name:
            return ZoneInfo(zone)
    cities = {zone.rpartition("/")[2]: zone for zone in zones}
    city = closest(name.rpartition("/")[2], cities, cutoff=0.8)
    advice = f"Did you mean `{cities[city]}`?" if city else "Write one such as `Europe/Berlin`."
    raise ValueError(f"`{value}` is not the name of a time zone. {advice}")


def _github_folder(value: Any) -> str:
    folder = r"https?://(?:www\.)?github\.com/([\w.-]+/[\w.-]+)/(?:tree|blob)/([^\s?#]+?)/*"
    if not (found := re.fullmatch(folder, _text(value).strip(), re.IGNORECASE)):
        raise ValueError("Name a branch, as in `https://github.com/OWNER/REPO/tree/gh-pages`.")
    return f"{found[1]}/blob/{found[2]}"


def _old_address(value: Any) -> str:
    """As the path of its file in the site."""
    address = _text(value).lstrip("/")
    if re.search(r"(?:^|/)\.|[:\\#?]", address):
        raise ValueError(f"`{value}` is not a path in the site, such as `old/page.html`.")
    return address if address.endswith(".html") else posixpath.join(address, "index.html")


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list) else [value]))


def _patterns(value: Any) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(_texts(value))


def _matcher(patterns: GitIgnoreSpec, default: Callable[[str], bool]) -> Callable[[str], bool]:
    """Tests a path against `patterns`. If none of them mentions it, `default` decides."""

    def matches(path: str) -> bool:
        verdict = patterns.check_file(path).include
        return default(path) if verdict is None else verdict

    return matches


def _one_of(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        word = "off" if value is False else _text(value).lower()  # YAML reads `off` as false
        if word not in choices:
            raise ValueError(f"`{word}` is not one of: {', '.join(choices)}.")
        return word

    return read


def _mapping(
    read_value: Callable[[Any], T], read_key: Callable[[Any], str] = _text
) -> Callable[[Any], dict[str, T]]:
    def read(value: Any) -> dict[str, T]:
        if not isinstance(value, dict):
            raise ValueError("It should hold `key: value` pairs.")
        return {read_key(key): read_value(item) for key, item in value.items()}

    return read


READERS: dict[str, Callable[[Any], Any]] = {
    "id": _text,
    "timeout": _seconds,
    "bib_file": _texts,
    "bib_dir": _text,
    "csl_file": _text,
    "citation_style": _one_of("author-year", "numeric"),
    "kinds": _mapping(_one_of(*TYPED_KINDS)),
    "labels": _mapping(read_label, _one_of(*TYPED_KINDS)),
    "macros": _mapping(_text, lambda name: "\\" + _text(name).removeprefix("\\")),
    "rules": _mapping(_one_of("error", "warning", "note", "off")),
    "goals": _mapping(_text),
    "redirects": _mapping(_text, _old_address),
    "term_start": lambda value: read_day(_text(value)),
    "timezone": _timezone,
    "breaks": read_breaks,
    "site_repository": _github_folder,
    "publish_solutions": _boolean,
    "paper": _one_of("a4", "letter"),
    "pdf_downloads": _boolean,
    "ignore_notebooks": _patterns,
    "script_notebooks": _patterns,
    "saved_outputs": _patterns,
    "search_last": _patterns,
}


def locate_setting(project: Project, text: str, after: str = "course") -> Location:
    """The line of the configuration file that holds `text`, below the key `after`."""
    config = (project.root / project.config_file).read_text(encoding="utf-8-sig")
    section = re.search(rf"^[^#\n]*\b{after}:", config, re.M)
    pattern = re.compile(rf"^[^#\n]*(?<![\w-]){re.escape(text)}(?![\w-])", re.M)
    found = pattern.search(config, section.start() if section else 0)
    return Location(project.config_file, config.count("\n", 0, found.end()) + 1 if found else None)


def _unindented(project: Project) -> Iterator[Finding]:
    """Finds settings that stand beside an empty `course:` instead of under it."""
    if project.extra.get("course", {}) is None:
        for key in sorted(project.extra.keys() & READERS.keys()):
            message = f"`{key}` is beside `course:`, not under it, so it has no effect."
            at = locate_setting(project, key, "extra")
            yield MISSPELT_KEY.at(at, message, "Indent it further than `course:`.")


def read_settings(project: Project) -> Settings:
    given = project.extra.get("course") or {}
    defaults: Settings = project.extra.get(DEFAULTS_KEY, Settings())
    if not isinstance(given, dict):
        message = "`extra.course` should hold `key: value` pairs."
        finding = BAD_VALUE.at(locate_setting(project, "course"), message)
        return replace(defaults, findings=(*defaults.findings, finding))
    found, findings = {}, [*defaults.findings, *_unindented(project)]
    for typed, value in given.items():
        key = str(typed).lower().replace("-", "_")
        if key not in READERS:
            hint = did_you_mean(key, READERS, f"The settings are: {', '.join(READERS)}.")
            at = locate_setting(project, str(typed))
            findings.append(MISSPELT_KEY.at(at, f"`{typed}` is not a setting.", hint))
        elif value is not None:
            try:
                found[key] = READERS[key](value)
            except ValueError as error:
                at = locate_setting(project, typed)
                findings.append(BAD_VALUE.at(at, f"`{typed}` cannot take this value.", str(error)))
    for key, value in found.items():
        if isinstance(value, GitIgnoreSpec):
            found[key] = _matcher(value, getattr(defaults, key) or _matches_nothing)
    found["rules"] = {**defaults.rules, **found.get("rules", {})}
    return replace(defaults, **found, findings=tuple(findings))
