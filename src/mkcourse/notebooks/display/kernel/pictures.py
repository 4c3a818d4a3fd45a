"""A slider's frames as pictures, for a drawing that the page cannot redraw as a chart."""

import base64
import io
from collections.abc import Sequence
from typing import Any

from matplotlib.collections import QuadMesh
from matplotlib.contour import ContourSet
from matplotlib.image import AxesImage
from matplotlib.transforms import Bbox

from mkcourse.notebooks.display.kernel.shapes import CannotShow

MAX_MEGABYTES = 14  # in base64, that is within the limit on a cell's output


def draw_pictures(figures: Sequence[Any]) -> list[str]:
    """Each figure as a PNG in base64. All are cropped alike, so that nothing jumps between them."""
    box = Bbox.union(list(map(_extent, figures))).padded(0.1)
    pictures, size = [], 0
    for figure in figures:
        pictures.append(as_png(figure, box))
        size += len(pictures[-1]) * 3 // 4
        if size > MAX_MEGABYTES * 1_000_000:
            message = f"This slider's pictures are over the limit of {MAX_MEGABYTES} MB."
            raise CannotShow(message, "Give it fewer values, or a smaller figure.")
    return pictures


def as_png(figure: Any, box: Any = "tight") -> str:
    figure.savefig(picture := io.BytesIO(), format="png", bbox_inches=box)
    return base64.b64encode(picture.getvalue()).decode()


def has_colour_map(figure: Any) -> bool:
    """Whether lightness stands for a value in it, so that a dark page must not invert it."""
    is_filled = (each.filled for each in figure.findobj(ContourSet))
    return bool(figure.findobj(AxesImage) or figure.findobj(QuadMesh) or any(is_filled))


def _extent(figure: Any) -> Any:
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    return figure.get_tightbbox()
