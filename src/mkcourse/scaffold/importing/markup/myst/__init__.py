"""MyST Markdown, as Jupyter Book and mystmd read it."""

import re
from fnmatch import fnmatch
from typing import Any, ClassVar

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath.index import math_inline_dollar
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role.index import myst_role

from mkcourse.findings import Location
from mkcourse.notebooks.options import plain_tag
from mkcourse.scaffold.importing.markup import common, front_matter, write
from mkcourse.scaffold.importing.markup.blocks import Block, make_parser
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.myst import cells, directives, roles
from mkcourse.scaffold.importing.markup.myst.directive import header_name, read_directive
from mkcourse.scaffold.importing.markup.spans import (
    ATTRIBUTES,
    Span,
    add_spans,
    pattern_rule,
    read_attributes,
)
from mkcourse.scaffold.importing.projects.model import (
    as_list,
    as_mapping,
    as_text,
    get,
    read_macros,
)
from mkcourse.scaffold.importing.report import UNKNOWN
from mkcourse.scaffold.importing.source_tree import below

_KEY = r"\w+(?:[:./-]\w+)*"


def _parser() -> MarkdownIt:
    parser = make_parser().use(colon_fence_plugin).use(myst_block_plugin)
    rules = {
        "myst_role": myst_role,
        "math": math_inline_dollar(),
        "substitution": pattern_rule(r"\{\{\s*(?P<name>[^{}\n]+?)\s*\}\}"),
        "mention": pattern_rule(rf"\[@(?P<bracketed>{_KEY})\](?!\()|(?<![\w/])@(?P<name>{_KEY})"),
    }
    add_spans(parser, rules)
    return parser


class Myst(Converter):
    keys = front_matter.KEYS | {"myst", "substitutions", "mystnb", "math", "label", "orphan"}
    parser = _parser()
    _gate = ""  # the line that opened an exercise or a solution in an earlier cell of a notebook
    _is_gate_hidden = False

    def _fence(self, block: Block) -> str | None:
        name = header_name(block)
        if name.endswith("-end"):
            return ""  # its start was in another cell, or there is none
        if not (directive := read_directive(block, self.at)):
            return None
        if name in ("python", "r") and self.page.source.lower().endswith(".rmd"):
            directive.name, directive.argument = "code-cell", name
        if name in ("exercise-start", "solution-start"):
            directive.name, opening = name.removesuffix("-start"), block.text
            inside = self.take_until(block, lambda b: header_name(b) == f"{directive.name}-end")
            self._gate = "" if self.following else opening
            self._is_gate_hidden = directives.has_hiding_class(self, directive) or (
                str(directive.options.get("hidden", False)).lower() != "false"
            )
            directive.body += "\n\n" + inside
            if self.following:
                block.end = self.following.popleft().end
            directive.typed = self.typed(block)
        return directives.convert(self, directive)

    def _target(self, block: Block) -> str:
        self.pending.append(block.token.content.strip())
        return ""

    def _comment(self, block: Block) -> str:
        text = write.trimmed(block.token.content)
        return write.comment(f"% {text.strip()}" if re.fullmatch(r"\s*[\w-]+", text) else text)

    def _break(self, block: Block) -> str:
        """`+++` starts a Markdown cell, which its tags may remove."""
        if not re.search(r"remove[-_]cell", block.token.content):
            return ""
        self.take_until(block, lambda b: b.kind == block.kind or header_name(b) == "code-cell")
        return self.hidden(self.typed(block), "remove-cell")

    def _paragraph(self, block: Block) -> str:
        first, _, rest = block.text.partition("\n")
        if re.fullmatch(rf"(?=\{{\s*[#.]){ATTRIBUTES}\s*", first):  # they are for the next block
            attributes = read_attributes(first)
            if self.course.project.hides(attributes.classes):
                if not rest and self.following:  # a fence, or a list to its last item
                    block.end = self.following.popleft().end
                    self.take_until(block, lambda b: not b.prefix)
                return self.hidden(self.typed(block), "its class")
            self.pending += filter(None, [attributes.id])
            self.note_unused("block", [*attributes.classes, *attributes.values])
            return write.trimmed(self.blocks(rest, below(self.at, 1)))
        if self.pending and re.fullmatch(r"(?s)\$\$[^$]*\$\$\s*", block.text):
            return common.equation(self, block.text.strip()[2:-2], self.pending[0])
        if found := re.fullmatch(r"\{\{\s*([\w.-]+)\s*\}\}\s*", block.text):
            return self._substituted(found[1], is_block=True) or block.text
        return common.prose(self, block)

    def _substitution(self, span: Span) -> str | None:
        return self._substituted(span["name"], is_block=False)

    def _substituted(self, name: str, *, is_block: bool) -> str | None:
        """Only a plain name is looked up: a Jinja expression is code."""
        own = as_mapping(get(self.meta, "myst", "substitutions") or self.meta.get("substitutions"))
        value = get(self.course.project.variables | own, *name.split("."))
        is_misplaced = not is_block and re.match(r"\s*(?:```|:::)", str(value))
        if value is None or name in self.including or is_misplaced:
            self.note(UNKNOWN, f"{{{{ {name} }}}}")
            return None
        self.including.append(name)
        text = self.blocks(str(value), self.at) if is_block else self.inline(str(value).strip())
        self.including.pop()
        return write.trimmed(text)

    def _math(self, span: Span) -> str | None:
        """MyST allows spaces inside the dollars, and a digit after them."""
        tex = span.token.content
        if not tex.strip() or (tex[0].isdigit() and tex[-1].isspace()):
            return None  # two prices
        tex = common.for_katex(re.sub(r"^\s+|(?<!\\)\s+$", "", tex))
        is_ambiguous = tex[-1].isspace() or span.source[span.end : span.end + 1].isdigit()
        return rf"\({tex}\)" if is_ambiguous else f"${tex}$"

    block_rules: ClassVar = common.BLOCKS | {
        "fence": _fence,
        "colon_fence": _fence,
        "myst_target": _target,
        "myst_line_comment": _comment,
        "myst_block_break": _break,
        "paragraph": _paragraph,
    }
    span_rules: ClassVar = common.SPANS | {
        "myst_role": roles.role,
        "brackets": roles.link,
        "autolink": roles.autolink,
        "mention": roles.mention,
        "substitution": _substitution,
        "math": _math,
    }

    @property
    def _settings(self) -> dict[str, Any]:
        return as_mapping(self.options.get("mystnb"))

    @property
    def _is_executed(self) -> bool:
        patterns = as_list(self._settings.get("execution_excludepatterns"))
        is_excluded = any(fnmatch(f"/{self.page.source}", f"*/{each}") for each in patterns)
        return self._settings.get("execution_mode") not in ("off", False) and not is_excluded

    def front_matter(self) -> tuple[dict[str, Any], str]:
        front, text = front_matter.opening(self, self.meta)
        self.label(as_text(self.meta.get("label")), kind="page")
        settings = self._settings
        options = {
            "echo": not settings.get("remove_code_source"),
            "output": not settings.get("remove_code_outputs"),
            "warning": not str(settings.get("output_stderr")).startswith("remove"),
            "eval": self._is_executed or self.page.path.endswith(".ipynb"),
        }
        self.execute = {key: False for key, is_on in options.items() if not is_on}
        self.execute |= {"error": True} if settings.get("execution_allow_errors") else {}
        macros = read_macros(self.meta.get("math")).items()
        definitions = "\n".join(_definition(name, tex) for name, tex in macros)
        return front, write.paragraphs(text, definitions and f"$$\n{definitions}\n$$")

    def uses_saved_outputs(self, *, is_complete: bool) -> bool:
        is_auto = self._settings.get("execution_mode", "auto") == "auto"
        return not self._is_executed or (is_auto and is_complete and not self.glued)

    def notebook_cell(self, cell: dict[str, Any], at: Location) -> list[dict[str, Any]]:
        metadata, source, gate = cell["metadata"], cell["source"], self._gate
        tags = [plain_tag(str(tag)) for tag in as_list(metadata.get("tags"))]
        is_solution = "solution-start" in gate
        is_hidden = gate and (
            self._is_gate_hidden or (is_solution and self.course.project.hides_solutions)
        )
        if cell["cell_type"] == "markdown":
            if "remove-cell" in tags:
                return [cell]
            if is_solution or is_hidden:
                reopened = re.sub(r"(?m)^:(?:label|name):.*\n", "", gate)
                source, at = f"{reopened}\n{source}", below(at, -reopened.count("\n") - 1)
            elif "exercise-end" in source:
                self._gate = ""
            return [cell | {"source": self.convert(source, at)}]
        if is_hidden:
            return [
                {
                    "cell_type": "markdown",
                    "metadata": {},
                    "source": self.hidden(source, "a solution"),
                }
            ]
        if cell["cell_type"] != "code":
            return [cell]
        others = [tag for tag in tags if tag not in cells.KEPT_TAGS]  # those stay in its metadata
        if "solution" in tags and "remove-cell" not in tags:
            self.found_solution_mark()
        new = cells.with_options(self, source, metadata | {"tags": others})
        if is_solution:
            self.publish_solutions()
            metadata = metadata | {"tags": list(dict.fromkeys([*tags, "solution"]))}
        added = (
            {"cell_type": "code", "metadata": {}, "source": each}
            for each in cells.for_embeds(self, source)
        )
        return [cell | {"source": new, "metadata": metadata}, *added]


def _definition(name: str, tex: str) -> str:
    count = max(re.findall(r"#(\d)", tex), default="")
    return rf"\newcommand{{{name}}}" + (f"[{count}]" if count else "") + f"{{{tex}}}"
