"""An HTML output, made fit for a page that has no kernel and asks no other host for scripts."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from mkcourse.cache import digest
from mkcourse.notebooks.display.charts import Chart, chart_in_script

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

# What Plotly, Bokeh and Colab send ahead of an output, and which shows nothing by itself.
SETS_UP = re.compile(r"PlotlyConfig|Loading BokehJS|_bokeh_onload_callbacks|setIframeHeight")
_NEEDS_MORE = re.compile(
    r"""["'`]https?://(?!www\.w3\.org)|\brequire(?:js)?\s*[.(]|\b(?:Jupyter|Bokeh|google\.colab)\."""
)
_VISIBLE = "img, svg, video, audio, iframe, object, embed, hr, input, progress, script"
_COLOUR = re.compile(r"color|background", re.IGNORECASE)
_DATA_FRAME_STYLE = re.compile(r"\s*\.dataframe (?:tbody tr th:only|thead tr:only|> thead > tr,)")
_MATH = re.compile(r"\$|\\[(\[]|\\begin\{")


@dataclass(frozen=True, slots=True)
class Html:
    text: str = ""  # empty if nothing in it can be seen
    charts: tuple[Chart, ...] = ()
    lost_scripts: bool = False
    has_math: bool = False
    scope: str = ""  # if it has styles of its own, the class that they need around it
    needs_white: bool = False  # its colours were chosen for a white page


def read_html(html: str) -> Html:
    """Its tags are balanced, and its styles confined to it. Raises `Unshowable` for a chart."""
    from selectolax.lexbor import LexborHTMLParser

    body = LexborHTMLParser(f"<body>{html}").css("body")[0]
    _remove(body, "link[href*='//'], meta, base, title:not(svg *)")
    _plain_data_frames(body)
    scripts = body.css("script")
    charts = tuple(filter(None, (chart_in_script(each.text()) for each in scripts)))
    if not charts and SETS_UP.search(html) and not body.css("div[id], table, iframe"):
        return Html()
    read = Html("", charts, lost_scripts=not charts and any(map(_needs_more, scripts)))
    if charts or read.lost_scripts:
        _remove(body, "script, button")
    sheets = "\n".join(each.text() for each in body.css("style")).strip()
    _remove(body, "style")
    if not body.text().strip() and not body.css_first(_VISIBLE):
        return read
    read = replace(read, text=body.inner_html or "", has_math=bool(_MATH.search(body.text())))
    inline = (each.attrs["style"] or "" for each in body.css("[style]"))
    has_colours = any(map(_COLOUR.search, (sheets, *inline))) or body.css("[bgcolor], svg")
    return _isolated(read, sheets, bool(has_colours)) if sheets or has_colours else read


def _isolated(html: Html, sheets: str, has_colours: bool) -> Html:
    from mkcourse.notebooks.display.styles import scoped

    scope = f"notebook-{digest(sheets)[:8]}"
    # `:not(#_)` gives the weight of an id, to win over the rule that undoes the site's styles.
    style = sheets and f"<style>{scoped(sheets, f'.notebook-styled.{scope}:not(#_)')}</style>"
    needs_white = has_colours and "--jp-" not in sheets  # we fill in Jupyter's own variables
    return replace(html, text=style + html.text, scope=scope, needs_white=needs_white)


def _needs_more(script: "LexborNode") -> bool:
    """Whether it needs another host, or Jupyter around it."""
    return "//" in (script.attrs.get("src") or "") or bool(_NEEDS_MORE.search(script.text()))


def _plain_data_frames(body: "LexborNode") -> None:
    """A data frame's stock styles and Colab's buttons go, and it looks like any other table."""
    if body.css_first(".colab-df-container"):
        _remove(body, "script, button, style:not([type])")
    for table in body.css("table.dataframe"):  # the theme styles only tables with no class
        for name in {"class", "border"} & set(table.attributes):
            del table.attrs[name]
    for style in body.css("style"):
        if _DATA_FRAME_STYLE.match(style.text()):
            style.remove()


def _remove(body: "LexborNode", selector: str) -> None:
    for node in reversed(dict.fromkeys(body.css(selector))):
        node.remove()
