"""Calls a slider's function for each value, and makes a chart of the frames, or else pictures."""

import ast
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

from mkcourse.notebooks.display.kernel.chart import describe_chart, value_texts
from mkcourse.notebooks.display.kernel.pictures import as_png, draw_pictures, has_colour_map
from mkcourse.notebooks.display.kernel.shapes import CannotShow, NotAChart, read_shapes

MAX_FRAMES = 200
VALUES_HINT = "Give a Python expression for them, as in `#| slider: [1, 2, 4, 8]`."
CALL_HINT = "End the cell by calling the function with its starting value, as in `show(8)`."

Draw = Callable[..., Any]


def read(shell: Any, code: str, expression: str) -> dict[str, Any]:
    caption, names = shell.last_execution_result.result, shell.user_ns
    try:
        with _without_side_effects(names):
            values = _values(expression, names)
            parameter, draw, first = _call(shell.transform_cell(code), names)
            start = _index_of(first, values)
            slider = _as_chart(draw, values, start, caption) or _as_pictures(draw, values, start)
    except CannotShow as problem:
        return {"problem": problem.args}
    except Exception as error:  # matplotlib's own, such as for a formula that it cannot read
        message = f"This slider's figure cannot be drawn: {_error_text(error)}"
        return {"problem": (message, "Try the function with each of its values.")}
    return {"slider": slider | {"parameter": parameter}}


def _as_chart(draw: Draw, values: list[Any], start: int, caption: object) -> dict[str, Any] | None:
    """Reads the frames off their axes, without drawing them. None if only pictures would do."""
    try:
        with patch.object(plt, "tight_layout", lambda **_: None):
            drawn = (_frame(draw, value) for value in values)
            frames = [(_plain_axes(figure), text) for figure, text in drawn]
        chart = describe_chart(frames, values, start)
    except CannotShow:
        raise
    except Exception:  # `NotAChart`, or an artist that is set up in a way that we did not foresee
        return None
    still = _still(frames[start][0])
    caption = caption if isinstance(caption, str) and not still else frames[start][1]
    return {"chart": chart, "value": value_texts(values)[start], "caption": caption, "still": still}


def _as_pictures(draw: Draw, values: list[Any], start: int) -> dict[str, Any]:
    figures, captions = zip(*(_frame(draw, value) for value in values), strict=True)
    parts = zip(draw_pictures(figures), value_texts(values), captions, strict=True)
    return {
        "frames": [dict(zip(("picture", "value", "caption"), each, strict=True)) for each in parts],
        "start": start,
        "has_colour_map": any(map(has_colour_map, figures)),
    }


def _plain_axes(figure: Any) -> Any:
    """The figure's one pair of axes, if a chart can show all that the figure does."""
    axes, *others = figure.axes
    has_more = others or figure.texts or figure.legends or figure.artists or figure.images
    if has_more or axes.name != "rectilinear" or axes.get_aspect() != "auto" or not axes.axison:
        raise NotAChart
    read_shapes(axes)  # it raises now, before the other frames are made for nothing
    return axes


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


def _call(code: str, names: dict[str, Any]) -> tuple[str, Draw, Any]:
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


def _frame(draw: Draw, value: Any) -> tuple[Any, str]:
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
    drawn = [figure for figure in figures if figure.axes]
    if len(drawn) != 1:
        what = "several figures" if drawn else "no figure"
        hint = "Make one figure in the function, as `plt.subplots` does."
        raise CannotShow(f"At {value}, the slider's function makes {what}.", hint)
    if not isinstance(caption, str | None):
        message = f"The slider's function returns a `{type(caption).__name__}`."
        raise CannotShow(message, "Return the caption as a string, or return nothing.")
    return drawn[0], caption or ""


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
    return as_png(axes.figure)


def _error_text(error: Exception) -> str:
    return traceback.format_exception_only(error)[-1].strip().rstrip(".") + "."
