"""Finds the specification of a Plotly, Altair or Bokeh chart in an output, and what it needs."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from html import unescape
from typing import Any, Literal

from mkcourse.notebooks.display.chart_libraries import names_in, script_file
from mkcourse.notebooks.display.latex import as_plotly_text
from mkcourse.notebooks.display.unshowable import Unshowable

_VEGA_TYPE = re.compile(r"application/vnd\.vega(lite)?\.v\d")
_VEGA_MAJOR_VERSION = 6
_IS_REMOTE = re.compile(r"\s*(?:https?:)?//", re.IGNORECASE)
_PLOTLY_TRACE = r'moduleType:"trace",name:"(\w+)"'
_BOKEH_MODEL = r'__name__="(\w+)"'
_BOKEH_ONLINE = re.compile(r"TileSource$|^AjaxDataSource$|^ServerSentDataSource$|^GMap")


@dataclass(frozen=True, slots=True)
class Chart:
    library: Literal["plotly", "vega", "bokeh"]
    spec: Mapping[str, Any]
    scripts: tuple[str, ...]  # as `chart_libraries.py` names them
    title: str = ""
    axes: tuple[str, str] = ("", "")  # what x and y show
    files: tuple[str, ...] = ()  # the addresses of those that it reads, as typed


def chart_in_bundle(data: Mapping[str, Any]) -> Chart | None:
    """Raises `Unshowable`."""
    for kind, content in data.items():
        if kind == "application/vnd.plotly.v1+json":
            return _read(_plotly, content)
        if _VEGA_TYPE.match(kind):
            return _read(_vega, content)
    return chart_in_script(data.get("application/javascript", ""))


def chart_in_script(script: str) -> Chart | None:
    """The chart that one of these libraries' own scripts would draw. Raises `Unshowable`."""
    if figure := _values_after(r'Plotly\.newPlot\(\s*"[^"]+",', script):
        frames = _values_after(r"Plotly\.addFrames\(\s*'[^']+',", script)
        parts = dict(zip(("data", "layout", "config"), figure, strict=False))
        return _read(_plotly, parts | {"frames": frames[0] if frames else []})
    if "vegaEmbed" in script and (spec := _values_after(r"(?:\}\)\(|\bspec =)(?=\s*\{)", script)):
        return _read(_vega, spec[0])
    if documents := _values_after(r"\bdocs_json =(?=\s*\{)", script):
        return _read(_bokeh, next(iter(documents[0].values()), None))
    return None


def _values_after(pattern: str, script: str) -> list[Any]:
    """The JSON values, with commas between, that follow the pattern."""
    values, found = [], re.search(pattern + r"\s*", script)
    while found:
        try:
            value, end = json.JSONDecoder().raw_decode(script, found.end())
        except (ValueError, RecursionError):
            break
        values.append(value)
        found = re.compile(r"\s*,\s*").match(script, end)
    return values


def _read(read: Callable[[Any], Chart], spec: Any) -> Chart:
    try:
        return read(spec)
    except (AttributeError, LookupError, TypeError, RecursionError):
        raise Unshowable("This cell's chart is damaged.", "Run the cell again.") from None


def _plotly(figure: dict[str, Any]) -> Chart:
    figure = _with_plain_math(figure)
    layout = figure.get("layout") or {}
    kinds = {trace.get("type", "scatter") for trace in figure["data"]}
    if any(re.fullmatch(r"(scatter|choropleth|density)map(box)?", kind) for kind in kinds):
        hint = "Draw it on outlines, as `px.scatter_geo` and `px.choropleth` do."
        raise Unshowable("This cell's map needs tiles from another host.", hint)
    if unknown := kinds - names_in("plotly", _PLOTLY_TRACE):
        message = f"This version of Plotly cannot draw a `{min(unknown)}` trace."
        raise Unshowable(message, "Run the cell again, with the Plotly that builds the site.")
    for each in [*figure["data"], *layout.get("images", ())]:
        _refuse_remote(each.get("source"), each.get("geojson"))
    maps = _outlines(figure["data"], layout)
    x, y = (_title(layout.get(axis)) for axis in ("xaxis", "yaxis"))
    return Chart("plotly", figure, ("plotly", *maps), _title(layout), (x, y))


def _outlines(traces: list[dict[str, Any]], layout: dict[str, Any]) -> list[str]:
    """The scripts with the outlines of countries that a figure's maps need."""
    on_maps = (each for each in traces if each.get("type") in ("scattergeo", "choropleth"))
    geos = [layout.get(trace.get("geo", "geo"), {}) for trace in on_maps]
    names = {
        f"maps/{geo.get('scope', 'world').replace(' ', '-')}_{geo.get('resolution', 110)}m"
        for geo in geos
    }
    if not all(
        re.fullmatch(r"maps/[\w-]+", name) and script_file(name).is_file() for name in names
    ):
        hint = "Leave `resolution` out, and make `scope` the world, a continent or the USA."
        raise Unshowable("This cell's map needs outlines from another host.", hint)
    return sorted(names)


def _with_plain_math(value: Any, key: str = "") -> Any:
    """Plotly would need MathJax for a label that is a formula."""
    if isinstance(value, dict):
        return {name: _with_plain_math(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_with_plain_math(each, key) for each in value]
    is_label = isinstance(value, str) and key in ("text", "name", "ticktext", "title")
    return as_plotly_text(value) if is_label and "$" in value else value


def _vega(spec: dict[str, Any]) -> Chart:
    written_for = re.search(r"/v(\d+)", spec.get("$schema", ""))
    if written_for and int(written_for[1]) > _VEGA_MAJOR_VERSION:
        message = f"This chart needs a Vega newer than version {_VEGA_MAJOR_VERSION}."
        raise Unshowable(message, f"Install `altair<{_VEGA_MAJOR_VERSION + 1}`, and run it again.")
    parts = list(_mappings(spec, without=("datasets", "values")))
    files = [each["url"] for each in parts if isinstance(each.get("url"), str)]
    _refuse_remote(*files)
    encoding: Any = next((each["encoding"] for each in parts if "encoding" in each), {})
    channels = (encoding.get(axis) or {} for axis in "xy")
    x, y = (_title(each) or _plain(each.get("field")) for each in channels)
    return Chart("vega", spec, ("vega",), _title(spec), (x, y), tuple(dict.fromkeys(files)))


def _bokeh(document: dict[str, Any]) -> Chart:
    from importlib.metadata import version

    needed = ".".join(document["version"].split(".")[:2])
    if not script_file("bokeh").is_file() or not version("bokeh").startswith(f"{needed}."):
        message = f"This chart needs the scripts of Bokeh {needed}, which is not installed."
        raise Unshowable(message, f"Install `bokeh=={needed}.*`, or run the cell again.")
    models = [each for each in _mappings(document["roots"]) if each.get("type") == "object"]
    plot: Any = next((m["attributes"] for m in models if "below" in m.get("attributes", {})), {})
    sides = (_mappings(plot.get(side)) for side in ("below", "left"))
    x, y = (next((_plain(m["axis_label"]) for m in s if "axis_label" in m), "") for s in sides)
    title = _plain((plot.get("title") or {}).get("attributes", {}).get("text"))
    scripts = _bokeh_scripts({model["name"] for model in models}, json.dumps(document["roots"]))
    return Chart("bokeh", document, scripts, title, (x, y))


def _bokeh_scripts(models: set[str], text: str) -> tuple[str, ...]:
    if any(map(_BOKEH_ONLINE.search, models)):
        raise Unshowable("This cell's chart needs tiles or data from another host.")
    extras = models - names_in("bokeh", _BOKEH_MODEL) - {"Figure"}
    widgets, tables = (names_in(f"bokeh-{name}", _BOKEH_MODEL) for name in ("widgets", "tables"))
    if unknown := extras - widgets - tables:
        raise Unshowable(f"This chart needs `{min(unknown)}`, an extension of Bokeh.")
    needs = {
        "bokeh": True,
        "bokeh-gl": '"webgl"' in text,
        "bokeh-widgets": extras,
        "bokeh-tables": extras & tables,
        "bokeh-mathjax": re.search(r'\$\$|\\\\[(\[]|"name": "(?:TeX|MathML|Ascii)', text),
    }
    return tuple(name for name in needs if needs[name])


def _mappings(value: Any, without: tuple[str, ...] = ()) -> Iterator[dict[str, Any]]:
    """Every mapping at any depth, but not under the keys in `without`."""
    if isinstance(value, dict):
        yield value
        value = [each for key, each in value.items() if key not in without]
    for each in value if isinstance(value, list) else ():
        if isinstance(each, dict | list):
            yield from _mappings(each, without)


def _refuse_remote(*addresses: object) -> None:
    for address in addresses:
        if isinstance(address, str) and _IS_REMOTE.match(address):
            message = f"This cell's chart needs `{address}`, from another host."
            raise Unshowable(message, "Read it in Python, and give the chart the data itself.")


def _title(holder: Any) -> str:
    title = (holder or {}).get("title")
    return _plain(title.get("text") if isinstance(title, dict) else title)


def _plain(label: object) -> str:
    text = label if isinstance(label, str) else ""
    return unescape(re.sub(r"</?[a-z][^<>]*>", "", text.replace("<br>", " ")))
