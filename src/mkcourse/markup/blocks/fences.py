"""Fenced blocks: code, which Superfences highlights, and our math, diagrams and cards."""

import re
from collections.abc import Sequence
from functools import partial

from markdown import Markdown
from markupsafe import Markup

from mkcourse.course.source import Line
from mkcourse.course.yaml_tree import read_yaml
from mkcourse.findings import Finding, InputError, Location, Rule
from mkcourse.markup.blocks.block import Block
from mkcourse.markup.cards import CARDS
from mkcourse.markup.cells import FENCE_INFO, cell_parts, not_run, place
from mkcourse.markup.context import ParseContext
from mkcourse.markup.diagrams import write_diagram
from mkcourse.markup.labels import ATTRIBUTE
from mkcourse.markup.math.numbering import read_formula
from mkcourse.markup.nodes import Parts
from mkcourse.markup.passes.questions import SEALED
from mkcourse.markup.placeholders import Placeholder
from mkcourse.solution_regions import learner_code

UNCLOSED_FENCE = Rule("unclosed-fence", "warning", "A block of code is opened and never closed.")
BAD_CELL = Rule("bad-cell", "error", "A page's cell is never closed, or has options in its braces.")

_CLOSE_IT = "End it with a line of {}, and indent its lines as far as this one."


def is_closed(fence: Block) -> bool:
    return fence.text.count("\n") == fence.end - fence.start - 2


def fence_lines(fence: Block, source: Sequence[Line]) -> list[Line]:
    """The lines between its marks, without their indentation."""
    texts = fence.text.split("\n")[:-1]
    last, path = fence.start + len(texts), source[fence.start].location.path
    if texts[1:] and not texts[-1] and source[last - 1].location.path != path:
        texts.pop()  # an included file's last line break
    return [Line(text, source[n].location) for n, text in enumerate(texts, fence.start + 1)]


def write_fence(
    context: ParseContext, markdown: Markdown, fence: Block, source: Sequence[Line]
) -> str:
    """Renders a fence of code, math or YAML, and returns the placeholder for its HTML."""
    at, name = source[fence.start].location, "".join(fence.info.split()[:1])
    if header := FENCE_INFO.match(fence.info):
        return _write_cell(context, fence, header["number"], source[fence.start : fence.end])
    if not is_closed(fence):
        hint = _CLOSE_IT.format(fence.markup)
        context.report(UNCLOSED_FENCE.at(at, "This code is never closed.", hint))
    lines = fence_lines(fence, source)
    if name not in ("math", "mermaid") and name not in CARDS:
        return with_stub(context, markdown, fence.info, lines, at) or _highlight(
            markdown, fence.info, list(map(str, lines))
        )

    def make() -> Parts:
        """Runs once conversion ends, since the Markdown in a card needs the same converter."""
        try:
            return context.parts(_write_own(context, fence.info, lines, at))
        except InputError as error:
            return context.report(error.finding)

    return context.stash.hold(Placeholder(fence.text.removesuffix("\n"), at, make, "block"))


def _write_cell(context: ParseContext, fence: Block, number: str, lines: Sequence[Line]) -> str:
    """Code that was not run is left out, since its options may have hidden it."""
    at = lines[0].location
    if not (span := place(context, number)):
        context.report(_why_not_run(fence, at))
        return ""
    is_enclosed = at in context.private_lines
    if span.visibility != "public" and not span.stub and not is_enclosed:
        context.private_lines |= {line.location: span.visibility for line in lines}
    make = partial(cell_parts, context, int(number), span, is_enclosed=is_enclosed)
    return context.stash.hold(Placeholder("", at, make, "block"))


def _why_not_run(fence: Block, at: Location) -> Finding:
    if not is_closed(fence):
        return BAD_CELL.at(at, "This cell is never closed.", _CLOSE_IT.format(fence.markup))
    if len(re.findall(r"[^\s,{}]+", fence.info)) > 1:
        hint = "Leave only the language here, and put each option below, as in `#| echo: false`."
        return BAD_CELL.at(at, "A cell's options are not read on this line.", hint)
    return not_run(at)


def with_stub(
    context: ParseContext, markdown: Markdown, info: str, lines: Sequence[Line], at: Location
) -> str:
    """Renders code as a stub and a private solution. Returns "" if no marker withholds a line."""
    if context.publish_solutions or at in context.private_lines:
        return ""
    code, language = "\n".join(lines), "".join(re.findall(r"\w+", info)[:1])
    learner = learner_code(code, language, lambda number: lines[number - 1].location)
    context.findings += learner.findings
    if not learner.withheld:
        return ""
    whole = _highlight(markdown, info, list(lines))
    stub = _highlight(markdown, info, learner.text.split("\n"))
    solution = context.templates.macros("nodes.html").unread_solution(SEALED, Markup(whole))
    return stub + markdown.htmlStash.store(str(solution))


def _highlight(markdown: Markdown, info: str, lines: list[str]) -> str:
    marks = "~" * max([3, *(len(line) + 1 for line in lines if line.startswith("~~~"))])
    ending = [""] * (lines[-1:] == [""])  # or a last blank line would be lost
    superfences = markdown.preprocessors["fenced_code_block"]
    # Options that it cannot read make it pass over the block, so then it gets none.
    for header in (info.strip(), ""):
        result = superfences.run([f"{marks} {header}", *lines, *ending, marks])
        if len(result) == 1:
            break
    return result[0]


def _write_own(context: ParseContext, info: str, lines: Sequence[Line], opening: Location) -> str:
    name, text = info.split()[0], "\n".join(lines)
    if name == "math":
        label, base = "".join(re.findall(ATTRIBUTE, info)[:1]), context.page_source.path
        return context.hold(read_formula("\n" + text, opening, base, display=True, label=label))
    if name == "mermaid":
        places = [line.location for line in lines] or [opening]
        return context.html(write_diagram(context, text, places), opening)
    spec, _ = read_yaml(text, lines[0].location if lines else opening)
    return CARDS[name](context, spec)
