"""A page's front matter. Each key has one reader, in `READERS`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mkcourse.course import dates
from mkcourse.course.kinds import TYPED_KINDS
from mkcourse.course.private_keys import NO, YES, foreign_privacy
from mkcourse.course.source import SourceSpan
from mkcourse.course.yaml_tree import BAD_YAML, YamlValue, read_yaml
from mkcourse.findings import Finding, InputError, Location, Rule, did_you_mean, near_miss

MISSPELT_KEY = Rule("misspelt-key", "warning", "A key or setting is nearly one of ours.")
MISSPELT_PRIVACY = Rule("misspelt-privacy", "error", "A slip would publish something private.")

OTHER_TOOLS_KEYS = {"resources", "subtitle", "updated", "timeout", "timer", "stats"}
# Other plugins use these names too.
COURSE_PAGES_ONLY = {"number", "source", "date", "reading", "points"}


@dataclass(frozen=True, slots=True)
class LocatedName:
    """An id or a bibliography key, and where it was typed."""

    text: str
    location: Location


@dataclass(frozen=True, slots=True)
class Reading:
    key: LocatedName
    where: str
    required: bool


@dataclass(frozen=True, slots=True)
class FrontMatter:
    kind: str | None = None
    title: str = ""
    id: str = ""
    number: int | None = None
    is_numbered: bool = True
    summary: SourceSpan | None = None
    lead: SourceSpan | None = None  # a notebook's opening sentence, which stands in for a summary
    outcomes: tuple[SourceSpan, ...] = ()
    time: str = ""
    prerequisites: tuple[LocatedName, ...] = ()
    source: tuple[LocatedName, ...] = ()
    notebook: tuple[LocatedName, ...] = ()
    reading: tuple[Reading, ...] = ()
    threads: tuple[LocatedName, ...] = ()
    goal: tuple[LocatedName, ...] = ()
    date: dates.TypedDate | None = None
    stage: str = ""
    book: bool | None = None  # whether the book has the page, if the author has said
    covers: tuple[LocatedName, ...] = ()
    due: tuple[SourceSpan, ...] = ()
    deadline: dates.TypedDate | None = None  # an assignment's `due`, which is a date
    points: float | None = None
    status: str = ""  # in lower case; `states.py` knows which there are
    release: dates.TypedDate | None = None
    solutions: dates.TypedDate | None = None
    locations: Mapping[str, Location] = field(default_factory=dict)
    data: Mapping[str, Any] = field(default_factory=dict)  # all of it, for themes and plugins
    findings: tuple[Finding, ...] = ()

    def spans(self) -> dict[str, tuple[SourceSpan, ...]]:
        """The keys that hold Markdown."""
        summary, lead = ((span,) if span else () for span in (self.summary, self.lead))
        return {"summary": summary, "lead": lead, "outcomes": self.outcomes, "due": self.due}

    def typed_dates(self) -> dict[str, dates.TypedDate]:
        """The dates that it has, by their keys."""
        found = {"date": self.date, "release": self.release, "due": self.deadline}
        return {key: date for key, date in (found | {"solutions": self.solutions}).items() if date}

    def given(self, key: str) -> Any:
        """The value of a key that has no reader."""
        return _given(self.data, key)

    def cited(self) -> tuple[LocatedName, ...]:
        return (*self.source, *(reading.key for reading in self.reading))


def _given(data: Mapping[str, Any], key: str) -> Any:
    """The value of `key`, in any letter case, or None."""
    return next((value for name, value in data.items() if str(name).lower() == key), None)


def _kind(value: YamlValue) -> str:
    kind = value.text().lower()
    if kind not in TYPED_KINDS:
        hint = did_you_mean(kind, TYPED_KINDS, f"Use one of: {', '.join(TYPED_KINDS)}.")
        raise value.error(f"`{value.text()}` is not a kind of page.", hint)
    return kind


def _number(value: YamlValue) -> int | None:
    if re.fullmatch(r"[0-9]{1,6}", value.text()):
        return int(value.text())
    if value.text().lower() not in YES | NO:
        hint = "Write `number: 17`, or `number: false` for none."
        raise value.error(f"`{value.text()}` is not a whole number.", hint)
    return None


def _in_book(value: YamlValue) -> bool | None:
    """Any other value is a site's own use of the key, such as the title of a textbook."""
    word = value.data.lower() if isinstance(value.data, str) else ""
    return word in YES if word in YES | NO else None


def _date(value: YamlValue) -> dates.TypedDate:
    try:
        return dates.read_date(value.text())
    except ValueError as error:
        raise value.error(str(error), dates.HINT) from None


def _talk_date(value: YamlValue) -> dates.TypedDate | None:
    """A deck's date may be free text, such as "Spring 2027", which is not scheduled."""
    return _date(value) if dates.names_a_day(str(value.data)) else None


def _points(value: YamlValue) -> float:
    found = re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]{1,2})?)(?: ?(?:points?|pts?))?", value.text())
    if not found:
        raise value.error(f"`{value.text()}` is not a number of points.", "Write `points: 20`.")
    return float(found[1])


def _names(value: YamlValue) -> tuple[LocatedName, ...]:
    """Takes `a`, `a, b`, `[a, b]`, and the `[[a]]` or `@a` that one types in prose."""
    if isinstance(value.data, list):
        return tuple(name for item in value.data for name in _names(item))
    words = (word.strip(" []@") for word in value.text().split(","))
    return tuple(LocatedName(word, value.location) for word in words if word)


def _spans(value: YamlValue) -> tuple[SourceSpan, ...]:
    return tuple(item.inline() for item in value.items())


def _known_entries(value: YamlValue, *known: str) -> dict[str, YamlValue]:
    entries = {key.lower(): entry for key, entry in value.mapping().items()}
    for key in sorted(entries.keys() - set(known)):
        hint = did_you_mean(key, known, f"Use {' or '.join(known)}; quote text that has commas.")
        raise entries[key].error(f"`{key}` means nothing here.", hint)
    return entries


def _reading(value: YamlValue) -> tuple[Reading, ...]:
    is_split = isinstance(value.data, dict) and "key" not in map(str.lower, value.data)
    groups = _known_entries(value, "required", "optional") if is_split else {"required": value}
    found = []
    for group, works in groups.items():
        for work in works.items():
            entry = (
                _known_entries(work, "key", "where")
                if isinstance(work.data, dict)
                else {"key": work}
            )
            if "key" not in entry:
                raise work.error("This reading has no `key`.", "Name an entry of the bibliography.")
            where = entry["where"].text() if "where" in entry else ""
            found += [Reading(key, where, group == "required") for key in _names(entry["key"])]
    return tuple(found)


READERS: dict[str, Callable[[YamlValue], Any]] = {
    "kind": _kind,
    "title": lambda value: " ".join(value.text().split()),
    "id": YamlValue.text,
    "number": _number,
    "summary": YamlValue.inline,
    "outcomes": _spans,
    "time": YamlValue.text,
    "prerequisites": _names,
    "source": _names,
    "notebook": _names,
    "reading": _reading,
    "threads": _names,
    "goal": _names,
    "date": _date,
    "stage": YamlValue.text,
    "book": _in_book,
    "covers": _names,
    "due": _spans,
    "status": lambda value: value.text().lower(),
    "release": _date,
    "solutions": _date,
    "points": _points,
}
# The keys that one kind of page reads in its own way, each with its field and its reader.
_BY_KIND = {("assignment", "due"): ("deadline", _date), ("deck", "date"): ("date", _talk_date)}
# These hold the page or its solutions back, so that silencing the error publishes nothing.
_IF_UNREADABLE = {"status": "draft", "release": dates.NEVER, "solutions": dates.NEVER}


def _merged(spans: Sequence[SourceSpan]) -> tuple[dict[str, YamlValue], dict[str, Any]]:
    """Their keys in lower case, and their plain data. Raises `InputError`."""
    values: dict[str, YamlValue] = {}
    data: dict[str, Any] = {}
    for span in spans:
        tree, plain = read_yaml(span.text, span.start)
        more = {key.lower(): value for key, value in tree.mapping().items()}
        for key in sorted(more.keys() & values.keys()):
            message, hint = f"`{key}` is given twice.", "Keep one of the two."
            raise InputError(BAD_YAML.at(more[key].location, message, hint))
        values |= more
        data |= plain or {}
    return values, data


def read_front_matter(spans: Sequence[SourceSpan], default_kind: str | None) -> FrontMatter:
    """A notebook may have more than one span of it."""
    if not spans:
        return FrontMatter(default_kind)
    try:
        values, data = _merged(spans)
    except InputError as error:
        return FrontMatter(default_kind, release=dates.NEVER, findings=(error.finding,))

    found: dict[str, Any] = {"kind": default_kind}
    findings = []
    ignored = set() if default_kind or "kind" in values else COURSE_PAGES_ONLY
    kind = str(_given(data, "kind") or default_kind).strip().lower()
    for key, value in values.items():
        if key not in READERS:
            findings += _misspelt(key, value, kind)
        elif value.data and key not in ignored:
            name, read = _BY_KIND.get((kind, key), (key, READERS[key]))
            try:
                found[name] = read(value)
            except InputError as error:
                findings.append(error.finding)
                found |= {key: _IF_UNREADABLE[key]} if key in _IF_UNREADABLE else {}
    if found.get("number", 0) is None:
        found["is_numbered"] = values["number"].text().lower() in YES
    if str(_given(data, "draft")).lower() in YES:  # as other site generators write it
        found["status"] = "draft"
    if found.get("status") not in ("draft", "planned") and (foreign := foreign_privacy(values)):
        findings = [*(other for other in findings if other.location != foreign.location), foreign]
        found["status"] = "draft"
    locations = {key: value.location for key, value in values.items()}
    return FrontMatter(**found, locations=locations, data=data, findings=tuple(findings))


def _misspelt(key: str, value: YamlValue, kind: str) -> list[Finding]:
    meant = None if key in OTHER_TOOLS_KEYS else near_miss(key, READERS)
    if re.fullmatch(r"released?[-_ ]?(date|day|time|on|at)", key):
        meant = "release"
    if re.fullmatch(r"solutions?[-_ ]?(date|day|time|on|at|from|released?)", key):
        meant = "solutions"
    if re.fullmatch(r"due[-_ ]?(date|day|time|on|at|by)|deadline", key) and kind == "assignment":
        meant = "due"
    if not meant:
        return []
    rule = MISSPELT_PRIVACY if meant in ("release", "status") else MISSPELT_KEY
    return [rule.at(value.location, f"`{key}` is not a known key.", f"Did you mean `{meant}`?")]


_OPENING = re.compile(r"\s*^---[ \t]*\n(?=(?:[ \t]*(?:#.*)?\n)*+(?:[\w\"' -]+:|---|\{))", re.M)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.M)
_MISPLACED = re.compile(
    r"(?s:\s*+<!--.*?-->)?+\s*+(?:[-+—]+ *\n)?(?:[\w-]+ ?[:=].*\n|[ -]+\w.*\n){0,50}?"
    rf"(?:kind ?[:=] *\"?(?:{'|'.join(TYPED_KINDS)})\b|status ?[:=] *\"?draft\b"
    r"|release: (?:[0-9]{4}-|week [0-9])|(?:draft|private) ?[:=] *true\b|published ?[:=] *false\b)"
)


def split_front_matter(text: str, path: str) -> tuple[SourceSpan | None, SourceSpan]:
    """The front matter, if there is any, and the body. Raises `InputError`."""
    opening = _OPENING.match(text)
    if not opening:
        if misplaced := _MISPLACED.match(text):  # as text, it would publish a draft
            at = Location(path, misplaced[0].count("\n") + 1)
            hint = "Start the file with a line of `---`, then `key: value` lines, then `---` again."
            raise InputError(BAD_YAML.at(at, "This is not read as front matter.", hint))
        return None, SourceSpan(text, Location(path, 1))
    first = opening[0].count("\n")
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        message, hint = "This front matter never ends.", "Close it with a line of `---`."
        raise InputError(BAD_YAML.at(Location(path, first), message, hint))
    front = SourceSpan(text[opening.end() : closing.start()], Location(path, first + 1))
    body_line = text.count("\n", 0, closing.end()) + 1
    return front, SourceSpan(text[closing.end() :], Location(path, body_line))
