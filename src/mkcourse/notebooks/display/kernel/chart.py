"""A slider's frames as the JSON that `web/scripts/slider.js` draws."""

import json
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.path import Path

from mkcourse.notebooks.display.kernel.scales import UNITS, Scale, number_texts
from mkcourse.notebooks.display.kernel.shapes import NotAChart, Shape, plain_text, read_shapes

MAX_MEGABYTES = 1
UNSEEN_UNITS = 2  # a fifth of a pixel, on a slide


def describe_chart(frames: list[tuple[Any, str]], values: list[Any], start: int) -> str:
    """The chart's JSON, from each frame's axes and caption.

    A shape becomes (style, x, y, label), of which the first three are indices into `shared`.
    """
    shapes = [read_shapes(axes) for axes, _ in frames]
    every_axes = [frames[start][0], *(axes for axes, _ in frames)]
    x, y = Scale([each.xaxis for each in every_axes]), Scale([each.yaxis for each in every_axes])
    shared: dict[str, int] = {}

    def describe(shape: Shape) -> list[int | str]:
        parts = (shape.style, *map(_deltas, _coordinates(shape, x, y).T))
        return [*(shared.setdefault(json.dumps(each), len(shared)) for each in parts), shape.label]

    described = [
        {
            "value": text,
            "caption": caption,
            "title": plain_text("".join(map(axes.get_title, ("left", "center", "right")))),
            "shapes": list(map(describe, drawn)),
        }
        for text, (axes, caption), drawn in zip(value_texts(values), frames, shapes, strict=True)
    ]
    chart = {"units": UNITS, "x": x.describe(), "y": y.describe(), "start": start}
    chart |= {"frames": described, "shared": list(map(json.loads, shared))}
    text = json.dumps(chart, separators=(",", ":"))
    if len(text) > MAX_MEGABYTES * 1_000_000:
        raise NotAChart
    return text


def value_texts(values: list[Any]) -> list[str]:
    are_numbers = all(isinstance(each, Real) and not isinstance(each, bool) for each in values)
    return number_texts(list(map(float, values))) if are_numbers else list(map(str, values))


def _coordinates(shape: Shape, x: Scale, y: Scale) -> Any:
    """A shape's points in chart units, less those of a long curve that make no visible change."""
    coordinates = np.c_[
        x.to_units(shape.points[:, 0], shape.in_data[0]),
        y.to_units(shape.points[:, 1], shape.in_data[1]),
    ]
    if shape.style["kind"] not in ("line", "area") or len(coordinates) < 50:
        return coordinates
    path = Path(coordinates)
    path.simplify_threshold = UNSEEN_UNITS
    rows: list[Any] = []
    for vertex, code in path.iter_segments(simplify=True):
        rows += [(np.nan, np.nan), vertex] if code == Path.MOVETO and rows else [vertex]
    return np.reshape(rows, (-1, 2))


def _deltas(coordinates: Any) -> list[int | None]:
    """Delta-encodes coordinates, which takes fewer digits. None stands for a gap."""
    is_gap = np.isnan(coordinates)
    deltas = iter(np.diff(coordinates[~is_gap].round(), prepend=0).astype(int).tolist())
    return [None if gap else next(deltas) for gap in is_gap]
