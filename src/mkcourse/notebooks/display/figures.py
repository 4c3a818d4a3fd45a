"""The HTML of a cell's pictures, charts, animations and slider, and the files that they need."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from mkcourse.notebooks.display.animations import Animation
from mkcourse.notebooks.display.chart_libraries import script_uri
from mkcourse.notebooks.display.charts import Chart
from mkcourse.notebooks.display.embeds import option_text
from mkcourse.notebooks.display.images import Image, asset_path, read_image
from mkcourse.notebooks.display.outputs import CellOutput
from mkcourse.notebooks.model import Cell
from mkcourse.web.templating import Templates

# Data goes in scripts, since a page that is opened from a disk may not fetch.
SLIDER_DATA = 'document.currentScript.dispatchEvent(new CustomEvent("chart",{{detail:{}}}))\n'
CHART_DATA = "window.chart={}\n"


class Figures:
    def __init__(self, cell: Cell, templates: Templates) -> None:
        self._cell, self._templates = cell, templates
        self.files: dict[str, bytes] = {}  # by their path in the site
        self.libraries: set[str] = set()  # as `chart_libraries.py` names them

    def html(self, output: CellOutput) -> Markup:
        still = self._picture(output.image, output.text) if output.image else Markup()
        if output.chart:
            return self._chart(output.chart, still)
        return self._animation(output.animation) if output.animation else still

    def slider(self, slider: Mapping[str, Any], still: Markup) -> Markup:
        """`slider` is what `kernel/slider.py` read, and `still` the figure that the cell drew."""
        label = option_text(self._cell, "slider-label") or slider["parameter"]
        if frames := slider.get("frames"):
            images = [read_image("image/png", frame["picture"], {}) for frame in frames]
            if slider["has_colour_map"]:
                images = [replace(image, tone="light") for image in images]
            return self._pictures(images, frames, slider["start"], label=label, animation=None)
        if slider["still"]:
            still = self._picture(read_image("image/png", slider["still"], {}))
        return self._templates.render(
            "notebook/slider.html",
            data=self._script(SLIDER_DATA.format(slider["chart"])),
            still=still,
            value=slider["value"],
            caption=slider["caption"],
            label=label,
            alt=self._alt(),
        )

    def _picture(self, image: Image, description: str = "") -> Markup:
        self.files[image.path] = image.content
        alt = self._alt(description)
        return self._templates.render("notebook/image.html", image=image, alt=alt)

    def _animation(self, animation: Animation) -> Markup:
        count = len(animation.frames)
        frames = [{"value": f"{n} / {count}", "caption": ""} for n in range(1, count + 1)]
        label = self._templates.words["animation_frame"]
        return self._pictures(animation.frames, frames, 0, label=label, animation=animation)

    def _pictures(
        self, images: Sequence[Image], frames: Sequence[Mapping[str, str]], start: int, **more: Any
    ) -> Markup:
        self.files |= {image.path: image.content for image in images}
        is_ink = all(image.tone == "ink" for image in images)
        return self._templates.render(
            "notebook/picture_slider.html",
            still=self._picture(replace(images[start], tone="ink" if is_ink else "light")),
            frames=list(zip(images, frames, strict=True)),
            start=start,
            **more,
        )

    def _chart(self, chart: Chart, still: Markup) -> Markup:
        self.libraries.update(chart.scripts)
        # As a string, for the page to parse afresh in each theme's colours.
        spec = json.dumps(_finite(chart.spec), separators=(",", ":"))
        data = self._script(CHART_DATA.format(json.dumps(spec)))
        return self._templates.render(
            "notebook/chart.html",
            chart=chart,
            scripts=[*map(script_uri, chart.scripts), data],
            still=still,
            described=option_text(self._cell, "fig-alt"),
        )

    def _script(self, text: str) -> str:
        self.files[path := asset_path(text.encode(), "js")] = text.encode()
        return path

    def _alt(self, own: str = "") -> str:
        written = option_text(self._cell, "fig-alt") or own or option_text(self._cell, "fig-cap")
        return written or self._templates.words["undescribed_figure"]


def _finite(value: Any) -> Any:
    """With null for NaN and the infinities, which Python writes and a browser does not read."""
    return json.loads(json.dumps(value), parse_constant=lambda _: None)
