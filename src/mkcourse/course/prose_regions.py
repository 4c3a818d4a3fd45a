"""Makes each of nbgrader's and otter's regions in Markdown a `??? solution` block."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mkcourse.course.source import Line, SourceSpan
from mkcourse.findings import Finding
from mkcourse.solution_regions import TEXT_STUB, boundary, find_regions

_FENCE = re.compile(r"([ \t>]*(?:(?:[-+*]|\d+[.)]) +)?)(`{3,}(?!.*`)|~{3,})(.*)")
_MARGIN = re.compile(r"[ \t>]*")
_HAS_MARKER = re.compile(r"(?:begin|end)[ \t_-]+(?:solution|hidden|mark|ignore)")


def fenced_blocks(lines: Sequence[str]) -> Iterator[tuple[range, str]]:
    """The indexes of the lines inside each closed fence, and its language."""
    start, opening = 0, None
    for index, line in enumerate(lines):
        if not (fence := ("```" in line or "~~~" in line) and _FENCE.match(line)):
            continue
        if not opening:
            start, opening = index + 1, fence
        elif fence[2].startswith(opening[2]) and not fence[3].strip():
            yield range(start, index), "".join(re.findall(r"\w+", opening[3])[:1])
            opening = None


def with_solution_blocks(span: SourceSpan) -> tuple[SourceSpan, list[Finding]]:
    """Regions in fenced code are left for the renderer."""
    if not _HAS_MARKER.search(span.text.lower()):
        return span, []
    lines = span.lines()
    fenced = {index for block, _ in fenced_blocks(lines) for index in block}
    prose = ["" if index in fenced else line for index, line in enumerate(lines)]
    regions, findings = find_regions(prose, lambda number: lines[number - 1].location)
    for region in reversed(regions):
        first, last = lines[region.lines.start], lines[region.lines[-1]]
        inside = [lines[index] for index in region.lines if not boundary(prose[index])]
        margin = _MARGIN.findall(first)[0]
        stub = [] if region.stub_indent is None else [TEXT_STUB, ""]
        block = [Line(margin + text, first.location) for text in ("", *stub)]
        if any(line.strip() for line in inside):
            block += [Line(margin + text, inside[0].location) for text in ("??? solution", "")]
            block += [Line(f"{margin}    {t.removeprefix(margin)}", t.location) for t in inside]
        lines[region.lines.start : region.lines.stop] = [*block, Line(margin, last.location)]
    origins = tuple(line.location for line in lines)
    return replace(span, text="\n".join(lines), origins=origins), findings
