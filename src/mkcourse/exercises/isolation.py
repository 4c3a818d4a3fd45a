"""Keeps one attempt from changing the next, in a Python that goes on running.

Like the runner, this runs in Pyodide too, and imports only the standard library.
"""

import ast
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


class Isolation:
    """The attempt's own `__main__`, and what it has changed elsewhere."""

    def __init__(self) -> None:
        self.main = ModuleType("__main__")
        vars(self.main)["__assigning__"] = self._assigning
        self._replaced: dict[tuple[ModuleType, str], object] = {}

    @contextmanager
    def entered(self) -> Iterator[None]:
        # pickle, doctest, unittest and dataclasses look for the code's names in `__main__`.
        main, sys.modules["__main__"] = sys.modules["__main__"], self.main
        stdin, sys.stdin = sys.stdin, io.StringIO()  # `exit()` closes it
        if logging := sys.modules.get("logging"):  # a handler would write to an earlier attempt
            logging.basicConfig(handlers=[], level=logging.WARNING, force=True)
        try:
            yield
        finally:
            for (module, name), value in self._replaced.items():
                setattr(module, name, value)
            sys.modules["__main__"], sys.stdin = main, stdin

    def _assigning(self, owner: object, name: str) -> object:
        if isinstance(owner, ModuleType) and name in vars(owner):
            self._replaced.setdefault((owner, name), vars(owner)[name])
        return owner


class NoteAssignments(ast.NodeTransformer):
    """Lets `Isolation` undo a slip such as `plt.title = "Loss"`, which lasts until a reload."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.Attribute:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load) and ast.unparse(node.value) != "self":
            note = ast.Name("__assigning__", ast.Load())
            call = ast.Call(note, [node.value, ast.Constant(node.attr)], [])
            node.value = ast.copy_location(call, node.value)
        return node
