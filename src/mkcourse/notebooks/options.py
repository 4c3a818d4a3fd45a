"""Reads and checks a cell's tags and its leading `#| key: value` options."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from mkcourse.findings import Finding, Location, Rule, closest
from mkcourse.notebooks.model import Cell

BAD_OPTION = Rule("bad-cell-option", "error", "A cell's `#|` option cannot be read.")
BAD_LABEL = Rule("bad-cell-label", "error", "A cell's label is no plain name, or is used twice.")
MISSPELT = Rule("misspelt-cell-setting", "warning", "A cell's option or tag is nearly a known one.")
MISSPELT_SOLUTION = Rule("misspelt-solution-tag", "error", "A misspelt tag publishes a solution.")

TEXT_OPTIONS = {"fig-cap", "fig-alt", "tbl-cap", "slider-label"}
OPTIONS = {"label", "slider", "tags", *TEXT_OPTIONS}
TAGS = {
    "solution",
    "check",
    "setup",
    "raises-exception",
    "skip-execution",
    "remove-stderr",
    "remove-stdout",
} | {f"{verb}-{part}" for verb in ("hide", "remove") for part in ("cell", "input", "output")}
# Other tools' names that would pass for misspellings of ours.
FOREIGN = {"fig-align", "fig-scap", "fig-subcap", "tbl-subcap", "hide-code", "remove-code"}

OPTION_LINE = re.compile(r"(?:#|//) ?\| ?(.*)")
LABEL = re.compile(r"\w[\w:-]*")  # a dot would be a dict's key, in an embed
_UNQUOTED = re.compile(r"[\w-]+: +([^\s\"'|>].*?)(?: +# .*)?")
_BACKSLASH = re.compile(r'\\\\|\\(?!["\n])')  # escaped already, or not
_TEX = re.compile(r"\$[^$]+\$|\\+[a-zA-Z]+\{")


def plain_tag(tag: str) -> str:
    return re.sub(r"[\s_]+", "-", tag.strip().lower())


def tags_of(holder: Mapping[str, Any]) -> frozenset[str]:
    """The tags in a cell's metadata or options."""
    tags = next((value for key, value in holder.items() if str(key).lower() == "tags"), None) or []
    typed = ",".join(map(str, tags)) if isinstance(tags, list) else str(tags)
    hidden = ["remove-input"] * (holder.get("hide_input") is True)  # as Jupyter's extension has it
    return frozenset(plain_tag(tag) for tag in [*typed.split(","), *hidden] if tag.strip())


def split_options(source: str, start: Location) -> tuple[dict[str, Any], str, list[Finding]]:
    """The options of a code cell, the code after them, and what is wrong with them."""
    lines = source.split("\n")
    entries: list[tuple[int, list[str]]] = []
    end = 0
    for index, line in enumerate(lines):
        if match := OPTION_LINE.fullmatch(line):
            if not entries or re.match(r"\w", match[1]):
                entries.append((index, []))
            entries[-1][1].append(match[1])
            end = index + 1
        elif entries or line.strip():
            break

    options: dict[str, Any] = {}
    findings = []
    # Entry by entry, since another tool's line (`#| export`) need not be YAML.
    for index, entry in entries:
        location = Location(start.path, (start.line or 1) + index, start.cell)
        key = re.split(r"[\s:=]", entry[0].strip())[0]
        parsed = (_load_text if key in TEXT_OPTIONS else load_mapping)("\n".join(entry)) or {}
        if key in TEXT_OPTIONS and isinstance(parsed.get(key), list | dict):
            hint = "Give each figure a cell of its own, or put the whole text in single quotes."
            findings.append(BAD_OPTION.at(location, f"The option `{key}` takes one text.", hint))
        elif key in parsed:
            options[key] = parsed[key]
        elif key in OPTIONS:
            hint = f"Write `#| {key}: text`, with the text in single quotes if it holds `: `."
            findings.append(BAD_OPTION.at(location, f"The option `{key}` is not YAML.", hint))
        if meant := _meant(key, OPTIONS, cutoff=0.75):
            message = f"There is no option `{key}`."
            findings.append(MISSPELT.at(location, message, f"Did you mean `{meant}`?"))
    return options, "\n".join(lines[end:]), findings


def _load_text(entry: str) -> dict[str, Any] | None:
    """As YAML, except that `No`, `Run #3` and the TeX of `"$\\theta$"` stay as they were typed."""
    if re.match(r'[\w-]+:\s+"', entry):
        entry = _TEX.sub(lambda tex: _BACKSLASH.sub(r"\\\\", tex[0]), entry)
    parsed = load_mapping(entry)
    if parsed and (typed := _UNQUOTED.fullmatch(entry.strip())):
        return {k: v if isinstance(v, list | dict | None) else typed[1] for k, v in parsed.items()}
    return parsed


def load_mapping(text: str) -> dict[str, Any] | None:
    try:
        value = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError):  # ValueError: a date such as 2027-13-01
        return None
    return value if isinstance(value, dict) else None


def check_tags(cell: Cell) -> Iterable[Finding]:
    for tag in sorted(cell.tags):
        if meant := _meant(tag, TAGS, cutoff=0.85):
            rule = MISSPELT_SOLUTION if meant == "solution" else MISSPELT
            yield rule.at(cell.at(), f"There is no tag `{tag}`.", f"Did you mean `{meant}`?")


def check_labels(cells: Iterable[Cell]) -> Iterable[Finding]:
    first_use: dict[str, Location] = {}
    for cell in cells:
        if "label" not in cell.options:
            continue
        label = cell.options["label"]
        before = re.split(r"\| *label\b", cell.source)[0]
        location = cell.at(before.count("\n") + 1)
        if not (isinstance(label, str) and LABEL.fullmatch(label)):
            hint = "Use one word of letters, digits and hyphens, as in `#| label: peak-score`."
            yield BAD_LABEL.at(location, "This label is not a plain name.", hint)
        elif first_use.setdefault(label, location) != location:
            message = f"The label `{label}` is already used at {first_use[label]}."
            yield BAD_LABEL.at(location, message, "Rename one of the two.")


def _meant(word: str, known: set[str], cutoff: float) -> str | None:
    """The known name that `word` is probably a typo for, if any."""
    if word in known or word in FOREIGN:
        return None
    return closest(word, [name for name in known if name[0] == word[:1].lower()], cutoff)
