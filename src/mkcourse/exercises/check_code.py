"""Faults in a check that running it cannot show, since the solution passes all the same."""

import ast
import re
from collections.abc import Iterable, Iterator

from mkcourse.exercises.model import Code, Exercise
from mkcourse.exercises.runner import parse
from mkcourse.findings import Finding, Rule

IDLE_CHECK = Rule("idle-check", "warning", "A test in an exercise's check can never fail.")
HIDDEN_IMPORT = Rule(
    "hidden-import", "warning", "A check uses a name that only the solution imports."
)

_COMPARES = re.compile(r"isinstance|issubclass|(.*\.)?(all|any)|.*\.(isclose|allclose|array_equal)")
_RUNS_TESTS = re.compile(r"(unittest|pytest)\.main|doctest\.testmod")


def check_findings(exercise: Exercise) -> Iterator[Finding]:
    codes = [*exercise.setup, exercise.solution, *exercise.checks]
    used = {name.id for code in codes for name in _names(code, ast.Load)}
    for check in exercise.checks:
        nodes = _nodes(check)
        # There a bare comparison may be meant to raise, as under `with pytest.raises(TypeError)`.
        blocks = (node for node in nodes if isinstance(node, ast.Try | ast.With))
        expected = {each for block in blocks for each in block.body if isinstance(each, ast.Expr)}
        for node in (each for each in nodes if isinstance(each, ast.stmt)):
            if node not in expected and (fault := _why_idle(node, used)):
                yield IDLE_CHECK.at(check.at(node.lineno), *fault)
    yield from _hidden_imports(exercise)


def _why_idle(statement: ast.stmt, used: set[str]) -> tuple[str, str] | None:
    """A message and a hint."""
    unasserted = "Nothing tests this result, so a wrong answer passes.", "Put `assert` before it."
    match statement:
        case ast.Assert(test=ast.Tuple(elts=[_, *_])):
            message = "This asserts a tuple, which is always true."
            return message, "Move the message out of the brackets."
        case ast.Expr(value=ast.Compare() | ast.Tuple(elts=[ast.Compare(), *_])):
            return unasserted
        case ast.Expr(value=ast.Call(func=called)) if _COMPARES.fullmatch(ast.unparse(called)):
            return unasserted
        case ast.Expr(value=ast.Call(func=called)) if _RUNS_TESTS.fullmatch(ast.unparse(called)):
            message = "The outcome of these tests is dropped, so a wrong answer passes."
            return message, "Assert that they succeeded."
        case ast.FunctionDef(name=name, col_offset=0, decorator_list=[]) if (
            name.startswith("test") and name not in used
        ):
            return f"`{name}` is never called, so a wrong answer passes.", "Call it in the cell."
    return None


def _hidden_imports(exercise: Exercise) -> Iterator[Finding]:
    statements = (node for node in _nodes(exercise.solution) if isinstance(node, ast.stmt))
    if all(isinstance(node, ast.Import | ast.ImportFrom) for node in statements):
        return  # the import is the task
    shown = [*exercise.setup, exercise.stub, *exercise.checks]
    hidden = _imported([exercise.solution]) - _imported(shown)
    hidden -= {name.id for code in shown for name in _names(code, ast.Store)}
    hidden -= set(re.findall(r"\w+", exercise.stub.text))  # which may not parse
    for check in exercise.checks:
        for name in _names(check, ast.Load):
            if name.id in hidden:
                hidden.remove(name.id)
                message = f"Only the solution imports `{name.id}`, so a right answer can fail here."
                hint = "Import it in the check, or above the solution's region."
                yield HIDDEN_IMPORT.at(check.at(name.lineno), message, hint)


def _imported(codes: Iterable[Code]) -> set[str]:
    aliases = (node for code in codes for node in _nodes(code) if isinstance(node, ast.alias))
    return {alias.asname or alias.name.partition(".")[0] for alias in aliases}


def _names(code: Code, use: type[ast.expr_context]) -> list[ast.Name]:
    return [n for n in _nodes(code) if isinstance(n, ast.Name) and isinstance(n.ctx, use)]


def _nodes(code: Code) -> list[ast.AST]:
    """None if it cannot be parsed, which the proof reports."""
    try:
        return list(ast.walk(parse(code.text)))
    except (SyntaxError, ValueError, RecursionError):
        return []
