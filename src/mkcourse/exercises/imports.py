"""What a piece of code imports, and on which lines."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mkcourse.exercises.runner import parse

_CAUGHT = {"ImportError", "ModuleNotFoundError", "Exception"}


class Import(NamedTuple):
    module: str  # the top-level name
    line: int
    is_guarded: bool  # by a `try` that goes on without it
    is_in_function: bool


@lru_cache(maxsize=4096)
def imports_in(code: str) -> tuple[Import, ...]:
    """Code that cannot be parsed, as a stub may be, imports nothing."""
    try:
        return tuple(_imports(parse(code), is_guarded=False, is_in_function=False))
    except (SyntaxError, ValueError, RecursionError):
        return ()


def _imports(node: ast.AST, *, is_guarded: bool, is_in_function: bool) -> Iterator[Import]:
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Import(names=names):
            for name in names:
                yield Import(name.name.partition(".")[0], node.lineno, is_guarded, is_in_function)
        case ast.ImportFrom(module=str(module), level=0):
            yield Import(module.partition(".")[0], node.lineno, is_guarded, is_in_function)
        case ast.If(test=ast.Name(id="TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
            children = list(node.orelse)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            is_in_function = True
    for child in children:
        if not isinstance(child, ast.expr):
            is_caught = is_guarded or (_catches(node) and child in getattr(node, "body", ()))
            yield from _imports(child, is_guarded=is_caught, is_in_function=is_in_function)


def _catches(node: ast.AST) -> bool:
    handlers = node.handlers if isinstance(node, ast.Try) else []
    caught = (ast.unparse(each.type) if each.type else "Exception" for each in handlers)
    return any(name in names for names in caught for name in _CAUGHT)
