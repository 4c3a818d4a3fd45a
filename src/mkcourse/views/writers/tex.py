"""TeX for the MathJax of Anki and Jupyter: each formula brings the definitions that it needs."""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from itertools import count
from typing import NamedTuple

from mkcourse.markup.math.definitions import DEFINES, Definition, definitions
from mkcourse.markup.math.numbering import STRUT
from mkcourse.markup.nodes import CrossReference, Equation, Formula

_NAME = re.compile(r"\\begin\{([\w*]+)\}|(\\(?:[a-zA-Z]+|.))")  # of an environment or a command
_PARAMETER = re.compile(r"#([1-9])")
_BLANK_LINES = re.compile(r"\n\s*\n")  # Jupyter ends a formula at one
_NOT_TEXT = re.compile(r"[\\{}$%]")  # MathJax has no one way to escape these
_BRACKETED_TAG = re.compile(r"\\tag\*\{(?:\(([^(){}]*)\))?\}")

# The commands in common use that the site has and MathJax lacks.
_MISSING = {
    r"\N": r"\mathbb{N}",
    r"\R": r"\mathbb{R}",
    r"\Z": r"\mathbb{Z}",
    r"\Reals": r"\mathbb{R}",
    r"\Complex": r"\mathbb{C}",
    r"\argmax": r"\operatorname*{arg\,max}",
    r"\argmin": r"\operatorname*{arg\,min}",
    r"\bm": r"\boldsymbol{#1}",
    r"\bold": r"\mathbf{#1}",
    r"\lang": r"\langle",
    r"\rang": r"\rangle",
    r"\larr": r"\leftarrow",
    r"\rarr": r"\rightarrow",
    r"\llbracket": r"[\![",
    r"\rrbracket": r"]\!]",
    r"\ensuremath": "{#1}",
    r"\lefteqn": r"\rlap{\displaystyle #1}\quad",
    r"\mathbbm": r"\mathbb{#1}",
    r"\mathds": r"\mathbb{#1}",
    r"\textsl": r"\textit{#1}",
    r"\protect": "",
    r"\qedhere": "",
}


class _Macro(NamedTuple):
    tex: str  # its definition; empty if MathJax has seen that already
    order: int = 0
    undo: str = ""  # TeX that restores what a `\let` copied


class Macros:
    """The macros in force: the course's, and then those of each formula that is read."""

    def __init__(self, course: Mapping[str, str]) -> None:
        self._course = course
        self._page: dict[str, _Macro] = {}
        self._order = count(1)

    def standalone(self, tex: str, *, is_kept: bool = False) -> str:
        """The formula with the definitions that it needs before it.

        `is_kept` says that MathJax will remember this formula's own definitions.
        """
        found = list(definitions(tex)) if DEFINES.search(tex) else []
        between = [
            tex[start:end]
            for start, end in zip(
                [0, *(d.end for d in found)], [*(d.start for d in found), len(tex)], strict=True
            )
        ]
        needed = self._needed([*between, *(definition.rest for definition in found)])
        pieces = [*(macro.tex for macro in needed), between[0]]
        for definition, after in zip(found, between[1:], strict=True):
            pieces += [self._define(definition, tex, is_kept), after]
        pieces += [macro.undo for macro in needed]
        return _BLANK_LINES.sub("\n", "".join(pieces)).strip() or "{}"

    def _get(self, name: str) -> _Macro | None:
        if name in self._page:
            return self._page[name]
        if (body := self._course.get(name, _MISSING.get(name))) is None:
            return None
        arguments = max(map(int, _PARAMETER.findall(body)), default=0)
        parameters = "".join(f"#{number}" for number in range(1, arguments + 1))
        return _Macro(rf"\def{name}{parameters}{{{body}}}")

    def _needed(self, waiting: list[str]) -> list[_Macro]:
        """The macros that these pieces of TeX use, directly or not, in order of definition."""
        needed: dict[str, _Macro] = {}
        while waiting:
            for name in map("".join, _NAME.findall(waiting.pop())):
                if name not in needed and (macro := self._get(name)):
                    needed[name] = macro
                    waiting.append(macro.tex)
        return sorted(needed.values(), key=lambda macro: macro.order)

    def _define(self, definition: Definition, formula: str, is_kept: bool) -> str:
        """Records a definition, and returns it in a form that MathJax accepts."""
        command, name, rest, start, end = definition
        if command == "providecommand" and self._is_defined(name):
            return ""
        tex = formula[start:end]
        if command == "def":
            tex = rf"\def{name}{rest}"
        elif command.lower().endswith("command"):
            tex = rf"\{'re' * (command == 'renewcommand')}newcommand{{{name}}}{rest}"
        macro = _Macro(tex, next(self._order))
        if command == "let":
            # It copies what the other name means now. The next card must find that meaning too.
            other = rest.lstrip("= \n")
            if meaning := self._get(other):
                macro = macro._replace(tex=f"{meaning.tex}{tex} ")
            else:
                undo = rf" \let{other}{name}" if other.startswith("\\") else ""
                macro = macro._replace(tex=f"{tex} ", undo=undo)
        self._page[name] = _Macro("") if is_kept else macro
        return tex

    def _is_defined(self, name: str) -> bool:
        if name in self._page or name in self._course:
            return True
        from pylatexenc.latex2text import get_default_latex_context_db

        is_latex = get_default_latex_context_db().get_macro_spec(name[1:]) is not None
        return is_latex and name not in _MISSING


def with_numbers(
    formula: Formula, tex: str, write: Callable[[Equation | CrossReference], str]
) -> str:
    """The formula's `tex` with the site's numbers as tags, and its references as text."""
    if not formula.slots:
        return tex
    tex = formula.filled(tex.replace(STRUT, ""), lambda held: _NOT_TEXT.sub("", write(held)))
    return _BRACKETED_TAG.sub(lambda tag: rf"\tag{{{tag[1]}}}" if tag[1] else "", tex)


def standalone_formulas(
    formulas: Iterable[Formula], course: Mapping[str, str], kept: Container[Formula]
) -> dict[Formula, str]:
    """Self-contained TeX for a page's formulas, in order. MathJax remembers those in `kept`."""
    macros = Macros(course)
    return {f: macros.standalone(f.tex.strip(), is_kept=f in kept) for f in formulas}
