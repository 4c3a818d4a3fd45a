"""What matplotlib's artists would draw, as points and styles."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_hex, to_rgba
from matplotlib.lines import STEP_LOOKUP_MAP, Line2D  # type: ignore[attr-defined]
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Polygon, Rectangle
from matplotlib.path import Path
from matplotlib.text import Text

DASHES = {"--": [3.7, 2], "-.": [6.4, 2, 1, 2], ":": [1, 1.8]}
PATH_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


class CannotShow(Exception):
    """There can be no slider. Its arguments are a message and a hint."""


class NotAChart(Exception):
    """The page cannot redraw this, so the slider shows pictures."""


@dataclass
class Shape:
    style: dict[str, Any]  # lengths are in points
    points: Any  # rows of (x, y), with NaN for a gap
    in_data: tuple[bool, bool]  # if not, that coordinate is a fraction of the axis
    label: str = ""


def read_shapes(axes: Any) -> list[Shape]:
    frame_artists = {axes.patch, axes.xaxis, axes.yaxis, axes.get_legend(), *axes.spines.values()}
    group_labels = {_label_carrier(group): group.get_label() for group in axes.containers}
    shapes = []
    for artist in sorted(axes.get_children(), key=lambda artist: artist.get_zorder()):
        is_title = isinstance(artist, Text) and artist not in axes.texts
        if artist in frame_artists or is_title or not artist.get_visible():
            continue
        parts = list(_parts(artist, axes))
        label = str(group_labels.get(artist, artist.get_label()) or "")
        if parts and not label.startswith("_"):
            parts[0].label = plain_text(label)
        shapes += parts
    if axes.get_legend() and axes.get_legend().texts and not any(each.label for each in shapes):
        raise NotAChart
    return shapes


def plain_text(text: str) -> str:
    if text.replace(r"\$", "").count("$") > 1:
        raise NotAChart
    return text.replace(r"\$", "$")


def _label_carrier(group: Any) -> Any:
    """The artist that carries the label of a set of bars or error bars."""
    if bars := getattr(group, "patches", None):
        return max(bars, key=lambda bar: abs(bar.get_height() * bar.get_width()))
    return next(iter(group.get_children()), None)


def _parts(artist: Any, axes: Any) -> Iterator[Shape]:
    match artist:
        case Line2D():
            yield from _line(artist, _space(artist.get_transform(), axes))
        case Rectangle() | Polygon():
            corners = artist.get_patch_transform().transform(artist.get_path().vertices)
            style = _area(artist.get_facecolor(), artist.get_edgecolor())
            yield Shape(style, corners, _space(artist.get_data_transform(), axes))
        case PolyCollection() | LineCollection() | PathCollection():
            yield from _collection(artist, axes)
        case Text() if not getattr(artist, "arrow_patch", None):
            yield _text(artist, axes)
        case _:
            raise NotAChart


def _line(line: Any, space: tuple[bool, bool]) -> Iterator[Shape]:
    points, opacity = line.get_xydata(), line.get_alpha()
    if line.get_linestyle() != "None" and len(points):
        style = _paint("line", to_rgba(line.get_color(), opacity))
        style |= {"width": line.get_linewidth(), "dashes": DASHES.get(line.get_linestyle(), [])}
        yield Shape(style, np.transpose(STEP_LOOKUP_MAP[line.get_drawstyle()](*points.T)), space)
    marker = MarkerStyle(line.get_marker())
    if marker and len(points):
        face = to_rgba(line.get_markerfacecolor())
        hollow = not marker.is_filled() or face[3] == 0 or face[:3] == (1, 1, 1)
        colour = to_rgba(line.get_markeredgecolor() if hollow else face, opacity)
        outline = marker.get_path().transformed(marker.get_transform())
        every = line.get_markevery()
        marked = points[::every] if isinstance(every, int) else points
        yield Shape(_marks(outline, line.get_markersize(), colour, hollow), marked, space)


def _collection(group: Any, axes: Any) -> Iterator[Shape]:
    group.update_scalarmappable()
    faces, edges, paths = group.get_facecolor(), group.get_edgecolor(), group.get_paths()
    is_scatter, is_lines = isinstance(group, PathCollection), isinstance(group, LineCollection)
    space = _space(group.get_offset_transform() if is_scatter else group.get_transform(), axes)
    members = np.ma.filled(group.get_offsets(), np.nan) if is_scatter else paths
    by_style: dict[str, tuple[dict[str, Any], list[Any]]] = {}
    for index, member in enumerate(members):
        face, edge = (each[index % len(each)] if len(each) else "none" for each in (faces, edges))
        if is_scatter:
            size = np.sqrt(group.get_sizes()[index % len(group.get_sizes())])
            hollow = not len(faces) or len(paths[0].to_polygons()) == 0
            style, rows = _marks(paths[0], size, face if len(faces) else edge, hollow), [member]
        else:
            style, rows = _area(face, edge), [*member.vertices, (np.nan, np.nan)]
        if is_lines:
            dashes = DASHES["--"] if group.get_linestyle()[0][1] else []
            style = _paint("line", edge) | {"width": group.get_linewidth()[0], "dashes": dashes}
        by_style.setdefault(repr(style), (style, []))[1].extend(rows)
    for style, rows in by_style.values():
        yield Shape(style, np.array(rows, float), space)


def _text(text: Any, axes: Any) -> Shape:
    style = _paint("text", text.get_color()) | {"text": plain_text(text.get_text())}
    style |= {"align": text.get_horizontalalignment(), "baseline": text.get_verticalalignment()}
    if not hasattr(text, "xycoords"):
        position = text.get_unitless_position()
        return Shape(style, np.array([position]), _space(text.get_transform(), axes))
    if text.xycoords == "data" and text.anncoords == "data":
        return Shape(style, np.array([text.get_unitless_position()]), (True, True))
    if text.xycoords == "data" and text.anncoords == "offset points":
        style["offset"] = [float(each) for each in text.get_position()]
        return Shape(style, np.array([text.xy], float), (True, True))
    raise NotAChart


def _space(transform: Any, axes: Any) -> tuple[bool, bool]:
    """For x and y, whether the transform takes data coordinates, and not fractions of the axis."""
    for known, space in (
        (axes.transData, (True, True)),
        (axes.get_xaxis_transform(), (True, False)),
        (axes.get_yaxis_transform(), (False, True)),
        (axes.transAxes, (False, False)),
    ):
        if transform is known:
            return space
    raise NotAChart


def _paint(kind: str, colour: Any) -> dict[str, Any]:
    return {"kind": kind, "colour": to_hex(colour), "opacity": round(float(to_rgba(colour)[3]), 2)}


def _area(face: Any, edge: Any) -> dict[str, Any]:
    hollow = to_rgba(face)[3] == 0
    return _paint("area", edge if hollow else face) | {"hollow": bool(hollow)}


def _marks(outline: Any, size: float, colour: Any, hollow: bool) -> dict[str, Any]:
    path = "".join(
        PATH_COMMANDS[code] + " ".join(f"{each * size:.1f}" for each in vertices)
        if code in PATH_COMMANDS
        else "Z"
        for vertices, code in outline.iter_segments(simplify=False)
    )
    return _paint("marks", colour) | {"path": path, "hollow": bool(hollow)}
