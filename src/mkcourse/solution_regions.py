"""nbgrader's and otter's markers, and the text that a learner gets in place of what they mark.

A region runs from `BEGIN SOLUTION` to `END SOLUTION`, and `# SOLUTION` marks a single line.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from mkcourse.findings import Finding, Location, Rule

UNCLOSED_REGION = Rule("unclosed-region", "error", "A `BEGIN SOLUTION` or its `END` is missing.")
AMBIGUOUS_MARKER = Rule(
    "ambiguous-marker", "warning", "A `# solution` hides its line, but may be only a comment."
)

TEXT_STUB = "YOUR ANSWER HERE"

Locate = Callable[[int], Location]
"""From a line's number in a text, counted from 1, to where it was typed."""

_MARKER_WORDS = ("solution", "hidden", "scheme", " ignore", "begin prompt", '"notes"')
_BOUNDARY = re.compile(
    r"(?:^[ \t>]*+|(?P<comment><!--|/\*|[#/%;=*!-])[ \t]*+)(?P<side>begin|(?-i:START)|end)[ \t_-]+"
    r"(?P<kind>solution|hidden[ _-]+test|mark[ _-]+scheme|ignore)s?\b"
    r"(?P<silent> +no prompt)?(?P<rest>.*)",
    re.IGNORECASE,
)
_KIND_FIRST = re.compile(r"\b(SOLUTION)[ _-]+(BEGIN|START|END)\b")
# `# seed` and `# ignore` in lower case are everyday comments, and otter leaves them too.
_DROPPED_LINE = re.compile(
    r"# ?(?:(?i:solution no prompt|(?:begin|end) prompt)|SEED|IGNORE)[ \t]*$"
)
_SOLUTION_LINE = re.compile(r"(?:#|//|--|%) ?SOLUTION\b(?![\"'])|# ?(?i:solution)[ \t]*$")
_SOLVER = re.compile(r"solv|\bsol\b|\bode|root|minimi[sz]e|lstsq|\binv\b")
_STRING_OR_COMMENT = re.compile(r"\"[^\"]*\"|'[^']*'|#.*")
_TARGET = r"[\w.$]++(?:\[[^\]=]*+\])*+"
_ASSIGNMENT = re.compile(rf"\s*+{_TARGET}(?:, *{_TARGET})*+(?:: *{_TARGET})? *(?:=(?!=)|<-)")
_LONGEST_STATEMENT = 200  # lines
_SCRIPT_CELL = re.compile(r"\s*# ?%%")
_PRIVATE_SCRIPT_CELL = re.compile(
    r"""\s*\#\ ?(?:%%|\|)(?>.*?\btags\b).*(?<![\w-])solution(?![\w-])
    |\s*\#\ ?\|\s*-\ *["']?solution(?![\w-])
    |\s*\#\ ?%%.*"slide_type":\ *"notes"
    |\s*\#\ +(?:\?\?\?|!!!|///|<div\b|<details\b).*\bsolution\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ANSWER_SCRIPT_CELL = re.compile(r'\s*# ?%%.*"solution": *true', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Region:
    lines: range  # indexes, with those of both markers
    stub_indent: str | None  # None where a learner has nothing to write, as for hidden tests
    comment: str = "#"


@dataclass(frozen=True, slots=True)
class LearnerText:
    text: str
    withheld: frozenset[int] = frozenset()  # the indexes of the lines that are not in it as typed
    findings: tuple[Finding, ...] = ()


def may_have_markers(text: str) -> bool:
    """A quick first test, which most text fails."""
    lowered = text.lower()
    return any(word in lowered for word in _MARKER_WORDS) or "SEED" in text or "IGNORE" in text


def learner_code(code: str, language: str, locate: Locate) -> LearnerText:
    """Code with a stub for each solution. An unclosed region is withheld all the same."""
    if not may_have_markers(code):
        return LearnerText(code)
    lines = code.split("\n")
    regions, findings = find_regions(lines, locate)
    replacements: dict[int, list[str]] = {}
    for index, line in enumerate(lines):
        if _DROPPED_LINE.search(line):
            replacements[index] = []
        elif (marker := _SOLUTION_LINE.search(line)) and line[: marker.start()].strip(" \t#/"):
            statement = _statement(lines, index)
            replacements |= {n: [] for n in statement}
            replacements[statement.start] = [_line_stub(lines[statement.start], language)]
            if _may_describe_its_line(marker):
                message = "This comment is read as otter's marker, so learners do not get the line."
                hint = "Reword it, or end the line with `# SOLUTION` if that is meant."
                findings.append(AMBIGUOUS_MARKER.at(locate(index + 1), message, hint))
    for region in [*regions, *_private_script_cells(lines, regions)]:
        replacements |= {index: [] for index in region.lines}
        if region.stub_indent is not None:
            stub = code_stub(language, region.comment).split("\n")
            replacements[region.lines.start] = [region.stub_indent + line for line in stub]
    kept = (new for index, line in enumerate(lines) for new in replacements.get(index, [line]))
    return LearnerText("\n".join(kept), frozenset(replacements), tuple(findings))


def _statement(lines: Sequence[str], index: int) -> range:
    """The lines around `index` that its brackets join to it."""

    def depth(line: str) -> int:
        code = _STRING_OR_COMMENT.sub("", line)
        return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))

    start, end, total = index, index + 1, depth(lines[index])
    while total < 0 and start > max(index - _LONGEST_STATEMENT, 0):
        start -= 1
        total += depth(lines[start])
    while total > 0 and end < min(index + _LONGEST_STATEMENT, len(lines)):
        total += depth(lines[end])
        end += 1
    return range(start, end)


def _may_describe_its_line(marker: re.Match[str]) -> bool:
    """As in `x = solve(a, b)  # solution` and `# SOLUTION of the ODE`."""
    code, rest = marker.string[: marker.start()], marker.string[marker.end() :]
    return bool(re.match(r" +[a-z]", rest) or (not marker[0].isupper() and _SOLVER.search(code)))


def learner_prose(text: str, locate: Locate) -> LearnerText:
    """The same for text that is no code, in which `# Solution` may be a heading."""
    lines = text.split("\n")
    regions, findings = find_regions(lines, locate)
    withheld = frozenset(index for region in regions for index in region.lines)
    stubs = {r.lines.start: r.stub_indent + TEXT_STUB for r in regions if r.stub_indent is not None}
    kept = (stubs.get(n, line) for n, line in enumerate(lines) if n in stubs or n not in withheld)
    return LearnerText("\n".join(kept), withheld, tuple(findings))


def code_stub(language: str, comment: str = "#") -> str:
    """nbgrader's, which learners may know already."""
    if _is_python(language):
        return "# YOUR CODE HERE\nraise NotImplementedError()"
    forms = {"/": "// {}", "/*": "/* {} */", "-": "-- {}", "<!--": "<!-- {} -->", "%": "% {}"}
    return forms.get(comment, "# {}").format("YOUR CODE HERE")


def find_regions(lines: Sequence[str], locate: Locate) -> tuple[list[Region], list[Finding]]:
    """The outermost regions. One that lacks a marker reaches as far as it could have."""
    regions: list[Region] = []
    findings = []
    opened: list[tuple[int, re.Match[str]]] = []
    for index, line in enumerate(lines):
        if not (marker := boundary(line)):
            continue
        if marker["side"].lower() != "end":
            opened.append((index, marker))
        elif opened and _kind(opened[-1][1]) == _kind(marker):
            start, first = opened.pop()
            regions += [] if opened else [_region(first, range(start, index + 1))]
        else:
            findings.append(unclosed(marker, locate(index + 1)))
            start = regions[-1].lines.stop if regions else 0
            regions += [] if opened else [Region(range(start, index + 1), None)]
    if opened:
        start, first = opened[0]
        findings.append(unclosed(first, locate(start + 1)))
        regions.append(_region(first, range(start, len(lines))))
    return regions, findings


def boundary(line: str) -> re.Match[str] | None:
    """The marker that opens or closes a region, unless the line only quotes or mentions one."""
    if not (marker := may_have_markers(line) and _BOUNDARY.search(_KIND_FIRST.sub(r"\2 \1", line))):
        return None
    before, rest = line[: marker.start()], marker["rest"].strip()
    is_quoted = re.search(r"[\"`]|(?<![\w)\]])'", re.sub(r"([\"'`]).*?\1", "", before))
    is_joined = marker["comment"] in ("-", "/") and before[-1:].isalnum()  # "a back-end solution"
    stands_alone = not re.search(r"[^\W\d]|\.", rest) and (marker["comment"] or not rest)
    is_in_sentence = re.match(r"[a-z]", rest) and (
        marker["comment"] in (None, "-") if not before.strip() else re.search(r"\w", before)
    )
    is_mention = is_in_sentence or before.lstrip().startswith("|")
    is_marker = (stands_alone or marker["kind"].isupper()) and not is_mention
    return marker if is_marker and not is_quoted and not is_joined else None


def unclosed(marker: re.Match[str], at: Location) -> Finding:
    kind = marker["kind"].upper() + "S" * (_kind(marker) == "hid")
    if marker["side"].lower() != "end":
        message, hint = f"`BEGIN {kind}` is never closed.", f"Add `END {kind}` after its last line."
    else:
        message, hint = f"`END {kind}` closes nothing.", f"Add `BEGIN {kind}` above its first line."
    return UNCLOSED_REGION.at(at, message, hint)


def _kind(marker: re.Match[str]) -> str:
    return marker["kind"][:3].lower()


def _region(first: re.Match[str], lines: range) -> Region:
    has_stub = _kind(first) == "sol" and not first["silent"]
    return Region(lines, _indent(first.string) if has_stub else None, first["comment"] or "#")


def _private_script_cells(lines: Sequence[str], regions: Sequence[Region]) -> Iterator[Region]:
    """The `# %%` cells that are private as a whole, where the code is a notebook's script."""
    starts = [index for index, line in enumerate(lines) if _SCRIPT_CELL.match(line)]
    marked = {region.lines.start for region in regions}
    for cell in map(range, starts, [*starts[1:], len(lines)]):
        if any(_PRIVATE_SCRIPT_CELL.match(lines[index]) for index in cell):
            yield Region(cell, None)
        elif _ANSWER_SCRIPT_CELL.match(lines[cell.start]) and marked.isdisjoint(cell) and cell[1:]:
            yield Region(cell[1:], _indent(lines[cell.start]))


def _line_stub(line: str, language: str) -> str:
    """otter's: an assignment keeps its left side."""
    value = "NULL  # YOUR CODE HERE" if language.lower() == "r" else "..."
    assignment = _ASSIGNMENT.match(line)
    return f"{assignment[0]} {value}" if assignment else _indent(line) + value


def _is_python(language: str) -> bool:
    return bool(re.fullmatch(r"i?py(thon)?\d?", language.lower()))


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t>"))]
