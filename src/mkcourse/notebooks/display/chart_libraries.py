"""The scripts that draw charts, and their places in the site.

Plotly's and Bokeh's Python packages carry the scripts that match them, so those are used. We carry
Altair's, and Plotly's too, for saved outputs that are built where Plotly is not installed.
"""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from mkcourse.cache import digest
from mkcourse.web.templating import FOLDER

CHART_LIBRARIES = "assets/course/charts"
_VENDORED = FOLDER / "vendor/charts"


def script_file(name: str) -> Path:
    """The file of `plotly`, `vega`, `bokeh`, `bokeh-tables`, `maps/usa_110m` and the like."""
    if name == "plotly":
        installed = _in_package("plotly", "package_data/plotly.min.js")
        return installed if installed.is_file() else _VENDORED / "plotly/plotly.min.js"
    if name.startswith("bokeh"):
        return _in_package("bokeh", f"server/static/js/{name}.min.js")
    return _VENDORED / f"{name}.js"


@cache
def script_uri(name: str) -> str:
    """Its path in the site, which changes with its content, so that no browser keeps an old one."""
    return f"{CHART_LIBRARIES}/{name}.{digest(script_file(name).read_bytes())[:8]}.js"


@cache
def names_in(name: str, pattern: str) -> frozenset[str]:
    """What a script defines, such as its kinds of trace."""
    return frozenset(re.findall(pattern, script_file(name).read_text(encoding="utf-8")))


def _in_package(package: str, path: str) -> Path:
    """Without importing it. If it is not installed, there is no such file."""
    spec = find_spec(package)
    return Path(spec.origin).parent / path if spec and spec.origin else _VENDORED / package / path
