"""Runs one attempt at an exercise: the setup, the learner's code, then the checks.

The build's proof runs this file in a kernel, and the page runs it in Pyodide. So it needs only
the standard library, and its results are plain JSON data.
"""

import ast
import base64
import io
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from itertools import groupby
from types import ModuleType
from typing import Any, NamedTuple, TypedDict

from mkcourse.exercises.isolation import Isolation, NoteAssignments

MOST_PRINTED = 20_000  # characters
LONGEST_VALUE = 2_000
MOST_VALUES = 6
MOST_FRAMES = 5
MOST_FIGURES = 10

_JUPYTER_ONLY = re.compile(r"^%(matplotlib|config|(re)?load_ext|autoreload|pip)\b.*", re.MULTILINE)
_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Frame(TypedDict):
    line: int
    function: str  # empty at the top level
    source: str


class Failure(TypedDict):
    part: str  # what was being run: "setup", "code" or "check"
    index: int  # which setup or check, from 0
    line: int  # in that code, from 1
    source: str  # the statement on that line
    error: str  # the exception's class; empty for an assertion of the author's
    message: str
    values: list[tuple[str, str]]  # the expressions that the assertion compared, and their values
    traceback: list[Frame]  # the learner's lines only, outermost first


class Result(TypedDict):
    passed: bool
    error: Failure | None  # in the setup or the learner's code; then no check was run
    checks: list[Failure | None]  # None for each that passed
    printed: str
    is_cut: bool  # whether more was printed
    value: str | None  # of the last expression in the learner's code
    figures: list[str]  # PNG, in base64


class _Part(NamedTuple):
    name: str
    number: int
    text: str

    @property
    def file(self) -> str:
        return "<your code>" if self.name == "code" else f"<{self.name} {self.number + 1}>"


def run_attempt(
    setup: Sequence[str],
    code: str,
    checks: Sequence[str],
    on_print: Callable[[str], object] = lambda text: None,
) -> Result:
    """Runs them in order, in one new namespace. What the setup prints or draws is dropped."""
    isolation, printed = Isolation(), _Printed(on_print)
    attempt = _Attempt(vars(isolation.main))
    with redirect_stdout(printed), redirect_stderr(printed), isolation.entered():
        failures = (attempt.run(_Part("setup", n, text)) for n, text in enumerate(setup))
        error = next(filter(None, failures), None)
        _take_figures()
        printed.is_muted = False  # one stream throughout, since the setup may give it to a logger
        error = error or attempt.run(_Part("code", 0, code))
        parts = [] if error else [_Part("check", n, text) for n, text in enumerate(checks)]
        outcomes = list(map(attempt.run, parts))
        figures = _take_figures()
    return Result(
        passed=not error and not any(outcomes),
        error=error,
        checks=outcomes,
        printed=printed.text,
        is_cut=printed.is_cut,
        value=attempt.value,
        figures=figures,
    )


def parse(code: str, file: str = "<unknown>") -> ast.Module:
    """Python's parser, less the magics that only configure Jupyter."""
    return ast.parse(_JUPYTER_ONLY.sub("", code), file)


class _Attempt:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.value: str | None = None
        self._watched: dict[tuple[str, int], dict[str, object]] = {}  # by file and line of assert
        self._namespace = namespace
        self._namespace |= {
            "__watch__": self._watch,
            "__watched__": self._watched,
            "display": lambda *values: print(*map(_shown, values), sep="\n"),
        }

    def run(self, part: _Part) -> Failure | None:
        lines = io.StringIO(part.text, newline=None).readlines()
        linecache.cache[part.file] = (len(part.text), None, lines, part.file)
        try:
            self._execute(part)
        except KeyboardInterrupt:  # the build's time limit
            raise
        except BaseException as error:
            return self._failure(part, error)
        return None

    def _execute(self, part: _Part) -> None:
        tree, last = parse(part.text, part.file), None
        transformer = NoteAssignments() if part.name == "code" else _WatchAsserts(part.file)
        tree = ast.fix_missing_locations(transformer.visit(tree))
        if part.name == "code" and tree.body and isinstance(statement := tree.body[-1], ast.Expr):
            last = compile(ast.Expression(statement.value), part.file, "eval")
            tree.body.pop()
        exec(compile(tree, part.file, "exec", optimize=0), self._namespace)
        value = eval(last, self._namespace) if last else None
        if value is not None and not part.text.rstrip().endswith(";"):
            self.value = _shown(value)

    def _watch(self, assertion: tuple[str, int], expression: str, value: object) -> object:
        self._watched[assertion][expression] = value
        return value

    def _failure(self, part: _Part, error: BaseException) -> Failure:
        stack = traceback.extract_tb(error.__traceback__)
        places = [(frame.filename, frame.lineno or 1, frame.name) for frame in stack]
        if isinstance(error, SyntaxError) and error.filename == part.file:
            places.append((part.file, error.lineno or 1, "<module>"))
        line = next((line for file, line, _ in reversed(places) if file == part.file), 1)
        own = [place for place, _ in groupby(places) if place[0] == "<your code>"]
        is_assertion = isinstance(error, AssertionError) and part.name == "check" and not own
        watched = self._watched.get(places[-1][:2], {}) if is_assertion else {}
        values = [(text, _shown(value)) for text, value in watched.items() if _is_data(value)]
        return Failure(
            part=part.name,
            index=part.number,
            line=line,
            source=_statement(part, line),
            error="" if is_assertion else type(error).__name__,
            message=_message(error),
            values=[pair for pair in values if pair[0] != pair[1]][-MOST_VALUES:],
            traceback=[_frame(*place) for place in own[-MOST_FRAMES:]],
        )


class _WatchAsserts(ast.NodeTransformer):
    """Makes each `assert` note the values that it compares, without evaluating any twice."""

    def __init__(self, file: str) -> None:
        self._file = file

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        key = ast.Constant((self._file, node.lineno))  # type: ignore[arg-type]
        texts = {part: ast.unparse(part) for part in _worth_showing(node.test)}

        class Wrap(ast.NodeTransformer):
            def visit(self, part: ast.AST) -> Any:
                self.generic_visit(part)
                if not isinstance(part, ast.expr) or part not in texts:
                    return part
                watch = ast.Name("__watch__", ast.Load())
                call = ast.Call(watch, [key, ast.Constant(texts[part]), part], [])
                return ast.copy_location(call, part)

        forget = ast.Assign(
            [ast.Subscript(ast.Name("__watched__", ast.Load()), key, ast.Store())], ast.Dict([], [])
        )
        # Two statements, so that every Python blames the first line of a long assertion.
        outcome = ast.Name("__outcome__", ast.Load())
        evaluate = ast.Assign([ast.Name("__outcome__", ast.Store())], Wrap().visit(node.test))
        return [
            ast.copy_location(new, node)
            for new in (forget, evaluate, ast.Assert(outcome, node.msg))
        ]


def _worth_showing(test: ast.expr) -> Iterator[ast.expr]:
    """The operands of a condition, and the variables and plain calls that they are made of."""
    match test:
        case ast.BoolOp(values=conditions):
            for condition in conditions:
                yield from _worth_showing(condition)
        case ast.UnaryOp(op=ast.Not(), operand=condition):
            yield from _worth_showing(condition)
        case ast.Call(func=ast.Attribute(value=condition, attr="all" | "any"), args=[]):
            yield from _worth_showing(condition)
        case ast.Call(args=[ast.Compare() as condition]):  # np.all(a > b)
            yield from _worth_showing(condition)
        case ast.Compare(left=left, comparators=others):
            yield from _operands([left, *others])
        case ast.Call(func=ast.Attribute(), args=[_, *_] as arguments):  # np.isclose(a, b)
            yield from _operands(arguments)
        case _:
            yield from _operands([test])


def _operands(operands: Sequence[ast.AST], is_whole: bool = True) -> Iterator[ast.expr]:
    for node in operands:
        match node:
            case _ if isinstance(node, (*_SCOPES, ast.JoinedStr)):
                continue
            case ast.Name(ctx=ast.Load()) | ast.Call(func=ast.Name()):
                yield node
            case ast.expr() if is_whole and not isinstance(node, ast.Starred | ast.Constant):
                yield node
        yield from _operands(list(ast.iter_child_nodes(node)), is_whole=False)


def _is_data(value: object) -> bool:
    return not callable(value) and not isinstance(value, ModuleType)


def _shown(value: object) -> str:
    is_numpy_number = type(value).__module__ == "numpy" and getattr(value, "shape", None) == ()
    try:
        return _cut(str(value) if is_numpy_number else repr(value))
    except Exception:  # the learner's own `__repr__`
        return object.__repr__(value)


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…"


def _message(error: BaseException) -> str:
    """With Python's own "Did you mean", where it has one."""
    if isinstance(error, SyntaxError):
        return str(error.msg)
    described = "".join(traceback.TracebackException.from_exception(error).format_exception_only())
    return _cut(described.partition(": ")[2].strip())


def _frame(file: str, line: int, function: str) -> Frame:
    source = _cut(linecache.getline(file, line).strip())
    return Frame(line=line, function="" if function == "<module>" else function, source=source)


def _statement(part: _Part, line: int) -> str:
    """The line's whole assertion without its message, or else the line."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(parse(part.text)):
            if isinstance(node, ast.Assert) and node.lineno <= line <= (node.end_lineno or 0):
                return _cut(f"assert {ast.unparse(node.test)}")
    return _cut(linecache.getline(part.file, line).strip())


class _Printed(io.TextIOBase):
    """Standard output and error together, up to `MOST_PRINTED` characters."""

    def __init__(self, on_print: Callable[[str], object]) -> None:
        self.text, self.is_cut, self.is_muted = "", False, True
        self._on_print = on_print

    def write(self, text: str) -> int:
        if self.is_muted:
            return len(text)
        if kept := text[: MOST_PRINTED - len(self.text)]:
            self.text += kept
            self._on_print(kept)
        self.is_cut |= len(kept) < len(text)
        return len(text)


_figures: list[str] = []


def keep_figures() -> None:
    """Keeps a picture of each open figure, and closes it."""
    if not (pyplot := sys.modules.get("matplotlib.pyplot")):
        return
    try:
        for number in pyplot.get_fignums()[: MOST_FIGURES - len(_figures)]:
            picture = io.BytesIO()
            pyplot.figure(number).savefig(picture, format="png", dpi=192, bbox_inches="tight")
            _figures.append(base64.b64encode(picture.getvalue()).decode())
    finally:
        pyplot.close("all")


def _take_figures() -> list[str]:
    try:
        keep_figures()
    except Exception as error:  # such as bad TeX in a label, which fails only when it is drawn
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
    taken, _figures[:] = _figures[:], []
    return taken
