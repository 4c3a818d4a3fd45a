"""Calls a slider's function for each value, and reads the frames off its axes without drawing."""

import ast
import base64
import io
import random
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from itertools import islice
from numbers import Real
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np

from mkcourse.notebooks.display.kernel.chart import describe_chart
from mkcourse.notebooks.display.kernel.shapes import CAN_SHOW, CannotShow

MAX_FRAMES = 200
VALUES_HINT = "Give a Python expression for them, as in `#| slider: [1, 2, 4, 8]`."
CALL_HINT = "End the cell by calling the function with its starting value, as in `show(8)`."


def read(shell: Any, code: str, expression: str) -> dict[str, Any]:
    caption = shell.last_execution_result.result
    try:
        with _without_side_effects(shell.user_ns):
            values = _values(expression, shell.user_ns)
            parameter, draw, first = _call(shell.transform_cell(code), shell.user_ns)
            frames = [_frame(draw, value) for value in values]
            start = _index_of(first, values)
            chart = describe_chart(frames, values, start)
            still = _still(frames[start][0])
    except CannotShow as problem:
        return {"problem": problem.args}
    except Exception as error:  # an artist, set up in a way that we did not foresee
        return {
            "problem": (f"This slider's drawing cannot be read: {_error_text(error)}", CAN_SHOW)
        }
    caption = caption if isinstance(caption, str) and not still else frames[start][1]
    return {"slider": {"chart": chart, "parameter": parameter, "caption": caption, "still": still}}


@contextmanager
def _without_side_effects(names: dict[str, Any]) -> Iterator[None]:
    """Restores random states and figures afterwards, so that later cells run as in Jupyter."""
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        for value in names.values():
            if type(value) is np.random.Generator:
                stack.callback(setattr, value.bit_generator, "state", value.bit_generator.state)
        if plt.get_fignums():
            stack.callback(plt.figure, plt.gcf())
        else:  # a first figure sets up the backend, which the next line must not undo
            plt.close(plt.figure())
        stack.enter_context(plt.rc_context({"interactive": False}))
        stack.enter_context(patch.object(plt, "show", lambda *_, **__: None))
        stack.enter_context(patch.object(plt, "tight_layout", lambda **_: None))
        stack.enter_context(redirect_stdout(io.StringIO()))
        stack.enter_context(redirect_stderr(io.StringIO()))
        yield


def _values(expression: str, names: dict[str, Any]) -> list[Any]:
    try:
        values = list(islice(eval(expression, dict(names)), MAX_FRAMES + 1))
    except Exception as error:
        message = f"The slider's values, `{expression}`, raise {_error_text(error)}"
        raise CannotShow(message, VALUES_HINT) from None
    if not 2 <= len(values) <= MAX_FRAMES:
        raise CannotShow(f"A slider takes from 2 to {MAX_FRAMES} values.", VALUES_HINT)
    return values


def _call(code: str, names: dict[str, Any]) -> tuple[str, Callable[[Any], Any], Any]:
    """Reads the cell's last line as (parameter's name, function, starting value)."""

    def evaluate(node: ast.expr) -> Any:
        return eval(ast.unparse(node), dict(names))

    match ast.parse(code).body[-1:]:
        case [ast.Expr(ast.Call(function, [argument], []))]:
            draw = evaluate(function)
            variables = getattr(getattr(draw, "__code__", None), "co_varnames", ())
            return (*variables, "")[0], draw, evaluate(argument)
        case [ast.Expr(ast.Call(function, [], [ast.keyword(str(name), argument)]))]:
            draw = evaluate(function)
            return name, lambda value: draw(**{name: value}), evaluate(argument)
    raise CannotShow("This slider's last line is not a call with one argument.", CALL_HINT)


def _frame(draw: Callable[[Any], Any], value: Any) -> tuple[Any, str]:
    before = set(plt.get_fignums())
    plt.figure()
    try:
        caption = draw(value)
    except Exception as error:
        hint = "Mend the function, or take that value out of `#| slider:`."
        raise CannotShow(
            f"At {value}, the slider's function raises {_error_text(error)}", hint
        ) from None
    finally:
        figures = [plt.figure(number) for number in set(plt.get_fignums()) - before]
        for figure in figures:
            plt.close(figure)
    axes = [each for figure in figures for each in figure.axes]
    if len(axes) != 1 or axes[0].name != "rectilinear":
        message = f"At {value}, the slider's function does not draw on one plain pair of axes."
        raise CannotShow(message, "Use `plt.plot` and the like, with no subplots or colour bar.")
    if not isinstance(caption, str | None):
        message = f"The slider's function returns a `{type(caption).__name__}`."
        raise CannotShow(message, "Return the caption as a string, or return nothing.")
    return axes[0], caption or ""


def _index_of(first: Any, values: list[Any]) -> int:
    if all(isinstance(value, Real) for value in (first, *values)):
        return min(range(len(values)), key=lambda index: abs(float(values[index]) - float(first)))
    if str(first) not in (texts := list(map(str, values))):
        raise CannotShow(f"{first} is not among the slider's values.", CALL_HINT)
    return texts.index(str(first))


def _still(axes: Any) -> str:
    """A static PNG in base64, if the cell's own figure is missing or has no legend; or else ""."""
    is_unnamed = not axes.get_legend() and axes.get_legend_handles_labels()[1]
    if is_unnamed:
        axes.legend()
    elif "inline" in plt.get_backend():
        return ""
    axes.figure.savefig(picture := io.BytesIO(), format="png", bbox_inches="tight")
    return base64.b64encode(picture.getvalue()).decode()


def _error_text(error: Exception) -> str:
    return traceback.format_exception_only(error)[-1].strip().rstrip(".") + "."
