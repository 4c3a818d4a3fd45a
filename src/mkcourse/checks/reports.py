"""Findings as text for people, as JSON, and as GitHub annotations."""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from mkcourse.checks.source_lines import SourceLines
from mkcourse.findings import Finding, Severity

_COLOURS: dict[Severity, str] = {"error": "red", "warning": "yellow", "note": "cyan"}
_NOTES_SHOWN = 5  # of one rule
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def summary(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    named = [f"{n} {name}{'s' * (n != 1)}" for name in _COLOURS if (n := counts[name])]
    return ", ".join(named) + "." if named else "No findings."


def as_text(findings: Sequence[Finding], lines: SourceLines | None) -> str:
    """The report for a terminal. Notes come first, so that errors are nearest the prompt."""
    blocks = []
    notes: Counter[str] = Counter()
    for finding in sorted(findings, key=lambda finding: finding.severity != "note"):
        notes[finding.rule] += finding.severity == "note"
        if notes[finding.rule] <= _NOTES_SHOWN:
            blocks.append(_block(finding, lines))
        elif notes[finding.rule] == _NOTES_SHOWN + 1:
            blocks.append(f"More `{finding.rule}` notes are left out; `--format json` has all.")
    return "\n\n".join([*blocks, summary(findings)])


def _block(finding: Finding, lines: SourceLines | None) -> str:
    def safe(text: str) -> str:
        # The bar keeps an author's line from being read as a command by CI.
        return _CONTROL.sub("", text).replace("##[", "## [").replace("\n", "\n  | ")

    severity = click.style(finding.severity, fg=_COLOURS[finding.severity], bold=True)
    where, rule = click.style(safe(str(finding.location)), bold=True), f"[{finding.rule}]"
    headline, *detail = safe(finding.message).split("\n")
    rows = [f"{where}: {severity}: {headline} {click.style(rule, dim=True)}", *detail]
    for line in lines.up_to(finding.location, 1) if lines else []:
        rows.append(f"  {finding.location.line} | {safe(_excerpt(line.strip(), finding))}")
    return "\n".join([*rows, *([f"  hint: {safe(finding.hint)}"] if finding.hint else [])])


def _excerpt(line: str, finding: Finding, width: int = 120) -> str:
    """At most `width` characters of a line, around the text that the message quotes."""
    offsets = (line.find(quoted) for quoted in re.findall(r"`([^`]+)`", finding.message))
    offset = next((offset for offset in offsets if offset >= 0), 0)
    start = max(min(offset - width // 3, len(line) - width), 0)
    return "…" * (start > 0) + line[start : start + width] + "…" * (start + width < len(line))


def as_json(findings: Sequence[Finding]) -> str:
    rows = [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "path": finding.location.path,
            "line": finding.location.line,
            "cell": finding.location.cell,
            "message": finding.message,
            "hint": finding.hint,
        }
        for finding in findings
    ]
    return json.dumps({"findings": rows}, indent=1)


def as_annotations(findings: Sequence[Finding], root: Path) -> str:
    def escape(text: str, special: str = "") -> str:
        return re.sub(f"[%\r\n{special}]", lambda found: f"%{ord(found[0]):02X}", text)

    rows = []
    for finding in findings:
        at = finding.location
        path = Path(os.path.relpath(root / at.path, os.environ.get("GITHUB_WORKSPACE", root)))
        line = {"line": at.line} if at.line and not at.cell else {}  # not a line of the JSON
        fields = {"file": path.as_posix(), **line, "title": finding.rule}
        properties = ",".join(f"{key}={escape(str(value), ':,')}" for key, value in fields.items())
        # GitHub places ten annotations a step. Of the rest, its log shows only the message.
        message = f"{at}: {finding.message} {finding.hint}"
        level = "notice" if finding.severity == "note" else finding.severity
        rows.append(f"::{level} {properties}::{escape(message.strip())}")
    return "\n".join([*rows, summary(findings)])
