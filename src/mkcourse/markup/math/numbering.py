"""Finds a formula's numbered rows and its references, and leaves a slot in the TeX for each.

Numbers are not known until pages are linked. So KaTeX typesets a placeholder character, which a
writer replaces, and a new number never needs a formula to be typeset again.
"""

import re
from dataclasses import dataclass, field, replace
from string import ascii_lowercase

from mkcourse.findings import Location
from mkcourse.markup.labels import REFERENCE, label_id, latex_reference
from mkcourse.markup.math.definitions import definitions, end_of_argument
from mkcourse.markup.nodes import CrossReference, Equation, Formula, Parts, slot

MAX_CHARACTERS = 20_000
STRUT = r"\rule[-0.25em]{0em}{1em}"  # KaTeX knows no height for a slot

_ONE_ROW = ("equation", "multline")
_MANY_ROWS = ("align", "alignat", "flalign", "gather", "eqnarray")
_ENVIRONMENTS = "|".join(_ONE_ROW + _MANY_ROWS)
_IS_DISPLAY = re.compile(rf"\\tag(?![a-zA-Z])|\\begin\s*\{{(?:{_ENVIRONMENTS})\*?\}}")
_HAS_NUMBERS = re.compile(
    rf"\\tag(?![a-zA-Z])|\\begin\s*\{{(?:{_ENVIRONMENTS})\}}|\\label\s*\{{|{REFERENCE}"
)
_TOKEN = re.compile(
    rf"""%[^\n]*
    | \\(?P<edge>begin|end)\s*\{{(?P<environment>[^{{}}]*)\}}
    | \\label\s*\{{(?P<label>[^{{}}]*)\}}
    | {REFERENCE}
    | (?P<tag>\\tag(?![a-zA-Z])\s*\*?\s*)
    | \\(?:[a-zA-Z]+|(?s:.)) | [{{}}]""",
    re.VERBOSE,
)
_OPENS_TEXT = re.compile(r"\\(?:text(?!color|style)[a-z]*|[mh]box|tag)\s*\*?\s*$")
_BLANK_ROW = re.compile(r"(?:\[[^\[\]]*\])?(?:\s|%[^\n]*+)*+")
_PLAIN_TAG = re.compile(r"[^\W_]+(?:\.[^\W_]+)*")


def read_formula(
    tex: str, location: Location, base: str, *, display: bool, label: str = ""
) -> Formula:
    """`label` is one that was typed after the formula, as `{#label}`."""
    formula = Formula(tex, display, location)
    if (label or _HAS_NUMBERS.search(tex)) and len(tex) <= MAX_CHARACTERS:
        _Reader(formula, base).read(label)
    return formula


@dataclass
class _Row:
    start: int
    is_automatic: bool = False  # its environment numbers it
    labels: list[tuple[str, int]] = field(default_factory=list)  # each with its offset
    tag: str | None = None
    end: int = 0
    group: Equation | None = None  # the `subequations` around it


class _Reader:
    """Goes through a formula's TeX once, noting its rows and the edits that put slots in it."""

    def __init__(self, formula: Formula, base: str) -> None:
        self._formula, self._tex, self._base = formula, formula.tex, base
        self._slots: list[Equation | CrossReference] = []
        self._edits: list[tuple[int, int, str]] = []
        self._whole = self._row = _Row(0)  # the formula as one row, outside any environment
        self._rows: list[_Row] = []
        self._open: list[str] = []  # environments, and braces as "{" or, around text, "text"
        self._rows_at = 0  # the depth in `_open` of the environment that has the rows
        self._group: Equation | None = None

    def read(self, label: str) -> None:
        tex = self._tex
        self._whole.labels += [(label_id(label), len(tex))] if label else []
        is_display = self._formula.display or bool(_IS_DISPLAY.search(tex))
        macros = [(macro.start, macro.end) for macro in definitions(tex)][::-1]
        for token in _TOKEN.finditer(tex):
            while macros and macros[-1][1] <= token.start():
                macros.pop()
            is_in_definition = bool(macros) and macros[-1][0] <= token.start()
            if not is_in_definition and (is_display or token["label"] is None):
                self._read_token(token)
        self._number_rows()
        pieces, position = [], 0
        for start, end, text in sorted(self._edits):
            pieces += [tex[position:start], text, "\n" * tex.count("\n", start, end)]
            position = end
        self._formula.tex = "".join([*pieces, tex[position:]])
        self._formula.slots = tuple(self._slots)

    def _read_token(self, token: re.Match[str]) -> None:
        start, end = token.span()
        if token["edge"]:
            self._read_edge(token)
        elif token["label"] is not None:
            self._read_label(label_id(token["label"]), start)
            self._edits.append((start, end, " "))
        elif token["command"]:
            text = STRUT + self._hold(latex_reference(token, self._at(start), self._base))
            self._edits.append((start, end, text if "text" in self._open else rf"\text{{{text}}}"))
        elif token["tag"]:
            argument = self._tex[end : end_of_argument(self._tex, end)]
            self._row.tag = argument.removeprefix("{").removesuffix("}").strip()
        elif token[0] in (r"\nonumber", r"\notag"):
            self._row.is_automatic = False
            self._edits.append((start, end, " "))
        elif token[0] == "{":
            is_text = _OPENS_TEXT.search(self._tex, max(start - 20, 0), start)
            self._open.append("text" if is_text else "{")
        elif token[0] == "}":
            del self._open[-1:]
        elif token[0] in ("\\\\", r"\cr") and self._is_among_rows():
            self._row.end = start
            self._start_row(end, self._open[-1])

    def _is_among_rows(self) -> bool:
        return 0 < self._rows_at == len(self._open) and self._open[-1].rstrip("*") in _MANY_ROWS

    def _read_label(self, label: str, offset: int) -> None:
        if self._group and self._row is self._whole and not self._group.label:
            self._group.label, self._group.location = label, self._at(offset)
        else:
            self._row.labels.append((label, offset))

    def _read_edge(self, token: re.Match[str]) -> None:
        name = token["environment"].strip()
        if name in _ONE_ROW + _MANY_ROWS:  # or KaTeX would number it, with a CSS counter
            self._edits.append((*token.span("environment"), f"{name}*"))
        if name == "subequations":
            self._group = self._equation(token.start()) if token["edge"] == "begin" else None
            self._slots += [self._group] if self._group else []
        elif token["edge"] == "begin":
            self._open.append(name)
            if not self._rows_at and name.rstrip("*") in _ONE_ROW + _MANY_ROWS:
                self._rows_at = len(self._open)
                self._start_row(token.end(), name)
        else:
            if 0 < self._rows_at == len(self._open):
                self._row.end = token.start()
                if _BLANK_ROW.fullmatch(self._tex, self._row.start, self._row.end):
                    self._rows.pop()  # after a last `\\`
                self._row, self._rows_at = self._whole, 0
            del self._open[-1:]

    def _start_row(self, offset: int, environment: str) -> None:
        self._row = _Row(offset, not environment.endswith("*"), group=self._group)
        self._rows.append(self._row)

    def _number_rows(self) -> None:
        """As in amsmath, the label of a row without a number goes to the next row that has one."""
        whole, waiting = self._whole, list(self._whole.labels)
        for row in (row for row in self._rows if row.end):  # KaTeX reports one that never ends
            waiting += row.labels
            if whole.tag is None and (row.is_automatic or row.tag is not None):
                self._number(row, waiting)
                waiting = []
        if whole.tag is not None or any(label in waiting for label in whole.labels[:1]):
            self._number(replace(whole, end=len(self._tex)), waiting)
        else:
            for label, offset in waiting:
                self._hold(self._equation(offset, label, is_counted=False))

    def _number(self, row: _Row, labels: list[tuple[str, int]]) -> None:
        (label, offset), *others = labels or [("", row.start)]
        equation = self._equation(offset, label, self._typed_number(row, bool(labels)))
        equation.is_tag, place = True, self._hold(equation)
        if row.tag is None:
            last_line = self._tex[row.start : row.end].rpartition("\n")[2]
            after_comment = "\n" if "%" in last_line else ""
            self._edits.append((row.end, row.end, rf"{after_comment}\tag*{{{place}}}"))
        for other, offset in others:
            self._hold(self._equation(offset, other, (equation,)))

    def _typed_number(self, row: _Row, is_labelled: bool) -> Parts:
        if row.tag is not None and is_labelled and not _PLAIN_TAG.fullmatch(row.tag):
            at = self._at(row.start)
            return (read_formula(rf"\text{{{row.tag}}}", at, self._base, display=False),)
        if row.tag is not None:
            return (row.tag,)
        if not row.group:
            return ()
        laps, letter = divmod(row.group.part_count, len(ascii_lowercase))
        row.group.part_count += 1
        return row.group, ascii_lowercase[letter] * (laps + 1)

    def _equation(
        self, offset: int, label: str = "", typed_number: Parts = (), *, is_counted: bool = True
    ) -> Equation:
        return Equation(
            location=self._at(offset),
            base=self._base,
            label=label,
            typed_number=typed_number,
            is_counted=is_counted,
        )

    def _hold(self, node: Equation | CrossReference) -> str:
        self._slots.append(node)
        return slot(len(self._slots) - 1)

    def _at(self, offset: int) -> Location:
        first = self._formula.location
        return replace(first, line=(first.line or 1) + self._tex.count("\n", 0, offset))
