"""Outputs in the shapes in which Jupyter, VS Code and Colab save them."""

import json

import pytest
from selectolax.lexbor import LexborHTMLParser as parse

from mkcourse.notebooks.display import chart_libraries
from mkcourse.notebooks.display.styles import scoped

PLOTLY, VEGA = "application/vnd.plotly.v1+json", "application/vnd.vegalite.v5+json"
VIEW, STATE = (f"application/vnd.jupyter.widget-{kind}+json" for kind in ("view", "state"))
REMOTE = '<div id="c"></div><script src="https://cdn.example/chart.js"></script>'
PIXEL = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
BARS = {"mark": "bar", "title": "Heights", "encoding": {"x": {"field": "a"}, "y": {"field": "b"}}}
COLAB_FRAME = """<div id="df-1" class="colab-df-container"><div><style scoped>
.dataframe tbody tr th:only-of-type { vertical-align: middle }</style>
<table class="dataframe"><tr><td>12</td></tr></table></div>
<div class="colab-df-buttons"><button><svg></svg></button><style>button { fill: blue }</style>
<script>google.colab.kernel.invokeFunction("convertToInteractive")</script></div></div>"""


def shown(data):
    return {"output_type": "display_data", "data": data, "metadata": {}}


def saved(*cells, **metadata):
    """Each cell is (code, outputs, *tags)."""
    entries = [
        {"cell_type": "code", "source": code, "outputs": outputs, "metadata": {"tags": tags}}
        for code, outputs, *tags in cells
    ]
    metadata["mkcourse"] = {"execute": False}
    return {
        "notebooks/n.ipynb": json.dumps({"nbformat": 4, "metadata": metadata, "cells": entries})
    }


@pytest.fixture
def show(bench):
    def show(data, tags=()):
        display = bench.show_saved({"code": "", "outputs": [shown(data)], "tags": list(tags)})
        return parse(display.cells.get(1, "")), [each.message for each in display.findings]

    return show


@pytest.mark.parametrize(
    ("data", "selector", "text"),
    [
        ({VEGA: BARS, "text/plain": "<VegaLite 5 object>"}, ".chart-still", "Heights: b against a"),
        ({PLOTLY: {"data": [{"y": [float("nan")]}]}, "text/html": REMOTE}, "course-chart", "chart"),
        ({VEGA: BARS, "image/gif": PIXEL}, ".chart-still img", ""),
        ({"text/html": REMOTE, "image/gif": PIXEL}, "img", ""),
        ({"text/html": COLAB_FRAME}, ".jp-RenderedHTML:not(.notebook-styled) td", "12"),
        ({"application/json": {"é": [1]}, "text/plain": "<JSON object>"}, "pre", '"é": ['),
        (
            {"text/latex": r"\begin{tabular}{l}a\end{tabular}", "text/plain": "a table"},
            "pre",
            "a t",
        ),
        ({"text/latex": r"\begin{tabular}{l}a\end{tabular}"}, "pre", r"\begin{tabular}"),
        (
            {"application/vnd.google.colaboratory.intrinsic+json": {}, "text/plain": "f()"},
            "pre",
            "f",
        ),
        ({"application/x-own": "…", "text/plain": "3 metres"}, "pre", "3 metres"),
        ({"text/html": "<canvas></canvas><script>draw()</script>"}, "script", "draw()"),
    ],
)
def test_what_can_be_shown_is(show, data, selector, text):
    cell, messages = show(data)
    assert text in cell.css_first(selector).text()
    assert messages == []
    assert "cdn.example" not in cell.html
    assert not cell.css("button")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"application/geo+json": {}, "text/plain": "<a.Map at 0x1>"}, "application/geo+json"),
        ({"application/javascript": "alert(1)"}, "application/javascript"),
        ({"text/html": REMOTE, "text/plain": "a.Chart(...)"}, "another host"),
        ({VIEW: {"model_id": "w"}, "text/plain": "IntSlider(value=1)"}, "widget"),
        ({PLOTLY: {"data": 3}}, "damaged"),
        ({PLOTLY: {"data": [{"type": "scattermap"}]}}, "tiles"),
        ({PLOTLY: {"data": [{"type": "pointcloud"}]}}, "`pointcloud`"),
        (
            {PLOTLY: {"data": [{"type": "scattergeo"}], "layout": {"geo": {"scope": "x"}}}},
            "outlines",
        ),
        ({VEGA: BARS | {"data": {"url": "https://data.example/a.csv"}}}, "data.example"),
        ({VEGA: BARS | {"$schema": "https://vega.github.io/schema/vega-lite/v99.json"}}, "newer"),
        ({"application/javascript": 'var docs_json = {"a": {"version": "2.4.3"}};'}, "Bokeh 2.4"),
    ],
)
def test_what_cannot_is_a_warning_and_leaves_no_placeholder(show, data, cause):
    cell, [message] = show(data)
    assert cause in message
    assert cell.css_first(".notebook-output").text().strip().startswith("Download the notebook")
    assert show(data, ["remove-output"])[1] == []


def test_html_that_loses_a_script_is_shown_with_a_warning(show):
    cell, [message] = show({"text/html": f"{REMOTE}<table><tr><td>1</table>"})
    assert (cell.css_first("td").text(), cell.css("script")) == ("1", [])
    assert "another host" in message


def test_plotlys_script_is_the_installed_one_or_else_ours(monkeypatch):
    assert chart_libraries.script_file("plotly").parent.name == "package_data"
    monkeypatch.setattr(chart_libraries, "find_spec", lambda name: None)
    assert "vendor" in chart_libraries.script_file("plotly").parts
    assert chart_libraries.script_file("plotly").is_file()


@pytest.mark.parametrize(
    ("css", "confined"),
    [
        ("p, :is(a, b) { color: red }", "S p,S :is(a, b){color: red}"),
        (":root { --a: 1 } html body p { top: 0 }", "S{--a: 1}S p{top: 0}"),
        ("@media print { p { top: 0 } }", "@media print{S p{top: 0}}"),
        ("@media (prefers-color-scheme: dark) { p { top: 0 } }", ""),
        ('@import "a.css"; @font-face { src: url(//fonts.example/a) }', ""),
        (r'p { content: "\3c /style>" }', r'S p{content: "<\/style>"}'),
    ],
)
def test_an_outputs_styles_are_confined(css, confined):
    assert scoped(css, "S") == confined


def test_math_in_html_is_typeset_and_data_that_is_not_math_stays(course):
    cells = [r"$\alpha$", r"\(R^2\)", "$5 or $9", "$$", "$a_b_c$", "<code>$x$</code>"]
    table = "<table><tr>" + "".join(f"<td>{text}" for text in cells)
    course.write(saved(("x", [shown({"text/html": table})]))).build()
    found = course.article("notebooks/n").css("td")
    assert [bool(cell.css(".katex")) for cell in found[:2]] == [True, True]
    assert [cell.text() for cell in found[2:]] == ["$5 or $9", "$$", "$a_b_c$", "$x$"]


def panel(text):
    outputs = [{"output_type": "stream", "name": "stdout", "text": [text, "\n"]}]
    return {"model_name": "OutputModel", "state": {"outputs": outputs}}


def view(model, text="Output()"):
    return [shown({VIEW: {"model_id": model}, "text/plain": text})]


@pytest.mark.parametrize("as_colab", [False, True])
def test_saved_widgets_show_their_state_but_not_a_solutions(course, as_colab):
    bar = {"model_name": "FloatProgressModel", "state": {"value": 3, "max": 3}}
    models = {"a": panel("mean height 12"), "b": panel("the answer is 42"), "bar": bar}
    cells = [("one", view("a")), ("loop()", view("bar") + view("closed", " 0%|  | 0/3"))]
    cells += [("two = Output()\nwith two: print(x)\ntwo", view("b"), "solution")]
    course.write(saved(*cells, widgets={STATE: models if as_colab else {"state": models}})).build()
    assert "mean height 12" in course.text("notebooks/n")
    assert course.article("notebooks/n").css_first("progress").attributes["value"] == "1.000"
    assert course.files_holding("answer is 42") == course.files_holding("0%|") == []


def test_a_saved_widget_that_a_solution_wrote_into_is_withheld(course):
    cells = ("out", view("a")), ("with out:\n    print(x)", [], "solution")
    course.write(saved(*cells, widgets={STATE: {"state": {"a": panel("the answer is 42")}}}))
    assert course.problems() == ["unshown-output notebooks/n.ipynb:1"]
    course.run("mkdocs", "build")
    assert "Download the notebook" in course.text("notebooks/n")
    assert course.files_holding("answer is 42") == []


def test_a_private_chart_brings_neither_its_data_nor_its_library(course):
    course.write({"notebooks/answers.csv": "a,b\n1,987654\n"})
    charts = [shown({VEGA: BARS | {"data": {"url": "answers.csv"}, "title": "Unsaid title"}})]
    course.write(saved(("1", []), ("chart", charts, "solution"))).build()
    assert course.files_holding("Unsaid title") == course.files_holding("987654") == []
    assert not (course.site / "assets/course/charts").exists()
    course.set(publish_solutions=True).build()
    assert course.files_holding("987654") == ["notebooks/answers.csv"]
    assert [file.name[:5] for file in (course.site / "assets/course/charts").iterdir()] == ["vega."]


def frame(address):
    return [shown({"text/html": f'<iframe src="{address}" title="Demo"></iframe>'})]


@pytest.mark.parametrize(("folder", "up"), [("notebooks", ""), ("demos", "../")])
def test_a_framed_page_brings_what_it_loads_and_no_more(course, folder, up):
    files = {
        "demo.html": '<link rel=stylesheet href="css/a.css?v=2"><script src="js/a.js"></script>',
        "css/a.css": "/* url(../unused.txt) */ p { background: url(../tile.svg) }",
        "js/a.js": 'import "./b.js"; fetch("data.json"); fetch(".env"); fetch("../mkdocs.x")',
        **dict.fromkeys(["js/b.js", "tile.svg", "data.json"], " "),
    }
    private = {
        "key.html": '<script src="key.js"></script>',
        "key.js": "1",
        ".env": "",
        "unused.txt": "",
    }
    course.write({f"{folder}/{name}": text for name, text in (files | private).items()})
    path = f"{up}{folder}/" if up else ""
    course.write(
        saved(("a", frame(f"{path}demo.html")), ("b", frame(f"{path}key.html"), "solution"))
    )
    published = (name.partition(f"{folder}/")[2] for name in course.build().published())
    assert {name for name in published if name and not name.startswith(("n/", "n."))} == set(files)


def test_a_file_that_a_framed_page_lacks_is_a_warning(course):
    course.write(
        {"notebooks/demo.html": '<script src="gone.js"></script><img src="//a.example/b">'}
    )
    course.write(saved(("a", frame("demo.html"))))
    assert course.problems() == ["broken-frame notebooks/n.ipynb:1"]
