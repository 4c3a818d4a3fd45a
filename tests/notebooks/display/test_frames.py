"""What a real kernel reads from a slider's function."""

import io
import json
import random
from itertools import accumulate

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser as parse

from mkcourse.notebooks.display.kernel.scales import number_texts

SETUP = """import numpy as np, matplotlib.pyplot as plt
plt.rcParams.update({"figure.figsize": (2, 1.5), "figure.dpi": 30})
plt.rcParams.update({"axes.xmargin": 0, "axes.ymargin": 0})
rng = np.random.default_rng(0)"""


def slider(label, body, values="[1, 2]", call="show(2)"):
    return f"#| label: {label}\n#| slider: {values}\ndef show(n):\n    {body}\n{call}"


GOOD = [
    slider(
        "lines",
        "plt.plot([0, 1, 2], [0, n, np.nan], 'r--', label='mine'); plt.axhline(1); plt.legend();"
        " plt.xlabel('time'); print('drawn'); plt.show(); return f'At <{n}>'",
        "[1, 2, 4]",
    ),
    slider(
        "log",
        "plt.subplots()[1].semilogx([1, 10, 10_000], [0, n, 1], label='unnamed in print')",
        "[1e-3, 1e-2]",
        "show(n=0.009)",
    ),
    slider(
        "kinds",
        "plt.bar(['a', 'b'], [1, n], label='bars'); plt.fill_between([0, 1], 0, 1);"
        " plt.scatter([0], [1]); plt.vlines([0], 0, 1); plt.text(0, 1, 'note'); plt.legend()",
    ),
    slider("long", "x = np.linspace(0, 1, 20_000); plt.plot(x, abs(x - 0.5) * n)"),
]
PICTURES = {
    "image": "plt.imshow([[n, 0], [0, 1]]); return f'At {n}'",
    "panels": "plt.subplots(1, 2)[1][0].contour([[0, n], [1, 0]]); plt.ylabel('wide\\n' * n)",
    "math": "plt.xlabel(f'$x^{n}$')",
    "round": "plt.plot([0, n]); plt.gca().set_aspect('equal')",
}
GOOD += [slider(label, body) for label, body in PICTURES.items()]
# Each faulty function draws nothing at first, so that its cell is quick.
BAD = {
    "raises": (slider("raises", "1 / (n - 1)"), "At 1, the slider's function raises ZeroDivision"),
    "values": (slider("values", "pass", "missing"), "`missing`, raise NameError"),
    "endless": (slider("endless", "pass", "range(10**12)"), "from 2 to 200 values"),
    "call": (slider("call", "pass", call="x = 1"), "last line is not a call"),
    "empty": (slider("empty", "pass"), "makes no figure"),
    "two": (slider("two", "if n < 2: plt.subplots(), plt.subplots()"), "makes several figures"),
    "typo": (slider("typo", "if n: plt.xlabel('$x^$')", call="show(0)"), "cannot be drawn"),
    "result": (slider("result", "return n and plt.plot([n])", call="show(0)"), "returns a `list`"),
}
UNDISTURBED = [
    "%config InlineBackend.close_figures = False\nfirst, second = plt.figure(), plt.figure()",
    "plt.figure(first); names = set(globals())",
    slider("noisy", "if n: plt.plot(rng.random(2), np.random.rand(2))", call="show(0)"),
    "#| label: after\n{'names': {name for name in set(globals()) - names if name[0] != '_'},"
    " 'figures': len(plt.get_fignums()), 'current': plt.gcf() is first and not first.axes,"
    " 'chance': rng.random() == np.random.default_rng(0).random()}",
]


@pytest.fixture(scope="module")
def display(new_bench):
    bench = new_bench()
    notebook = bench.write(SETUP, *(code for code, _ in BAD.values()), *GOOD, *UNDISTURBED)
    return bench.display(notebook, bench.run(notebook))


def chart_of(display, label):
    path = parse(display.embeds[label].html).css_first("course-slider").attributes["src"]
    return json.JSONDecoder().raw_decode(display.files[path[1:]].decode().partition("detail:")[2])[
        0
    ]


def places(chart, index):
    return list(accumulate(step for step in chart["shared"][index] if step is not None))


def test_frames_share_fixed_axes_and_unchanged_series(display):
    chart = chart_of(display, "lines")
    assert [frame["caption"] for frame in chart["frames"]] == ["At <1>", "At <2>", "At <4>"]
    assert (chart["start"], chart["x"]["label"]) == (1, "time")
    curves, rules = zip(*(frame["shapes"] for frame in chart["frames"]), strict=True)
    assert [places(chart, curve[2]) for curve in curves] == [[0, 2500], [0, 5000], [0, 10000]]
    assert chart["shared"][curves[0][2]][-1] is None
    assert rules[0] == rules[1] == rules[2]
    style = chart["shared"][curves[0][0]]
    assert (style["colour"], bool(style["dashes"]), curves[0][3]) == ("#ff0000", True, "mine")


def test_the_cell_shows_one_slider_over_its_static_figure(display):
    cell = parse(display.cells[display.embeds["lines"].cell])
    assert len(cell.css("img")) == len(cell.css("course-slider .slider-still img")) == 1
    assert cell.css_first(".slider-still p").text() == "n: 2. At <2>"
    assert cell.css_first("input[type=range]").attributes["aria-label"] == "n"
    assert [each.text() for each in cell.css(".notebook-output pre")] == ["drawn"]


def test_a_log_axis(display):
    chart = chart_of(display, "log")
    assert [frame["value"] for frame in chart["frames"]] == ["0.001", "0.01"]
    assert chart["start"] == 1
    assert places(chart, chart["frames"][0]["shapes"][0][1]) == [0, 2500, 10000]
    assert [text for _, text in chart["x"]["ticks"][0]] == ["1", "10", "100", "1,000", "10,000"]


def test_a_static_figure_is_drawn_again_only_to_name_its_curves(display):
    pictures = [path for path in display.files if path.endswith(".png")]
    unused = [path for path in pictures if path not in "".join(display.cells.values())]
    assert len(unused) <= 1 + len(PICTURES)  # a slider of pictures crops its first frame anew


@pytest.mark.parametrize("label", PICTURES)
def test_what_cannot_be_a_chart_is_pictures_of_one_size(display, label):
    cell = parse(display.embeds[label].html)
    paths = [link.attributes["href"] for link in cell.css("link[itemprop=frame]")]
    assert len(set(paths)) == 2
    assert len({Image.open(io.BytesIO(display.files[path[1:]])).size for path in paths}) == 1
    assert cell.css_first(".slider-still img").attributes["src"] == paths[1]
    assert bool(cell.css(".notebook-light")) == (label == "image")


def test_other_kinds_of_drawing(display):
    chart = chart_of(display, "kinds")
    shapes = [
        (chart["shared"][s]["kind"], label) for s, _, _, label in chart["frames"][1]["shapes"]
    ]
    areas = [("area", ""), ("area", "bars"), ("area", "")]
    assert shapes == [*areas, ("marks", ""), ("line", ""), ("text", "")]
    assert [text for _, text in chart["x"]["ticks"][0]] == ["a", "b"]


def test_a_long_curve_keeps_only_the_points_that_show(display):
    chart = chart_of(display, "long")
    _, x, y, _ = chart["frames"][1]["shapes"][0]
    assert len(places(chart, x)) < 10
    assert places(chart, y)[0] == places(chart, y)[-1] == 10000
    assert min(places(chart, y)) <= 2


@pytest.mark.parametrize("label", BAD)
def test_a_fault_is_a_finding_at_the_slider_option(display, label):
    assert len(display.findings) == len(BAD)
    finding = display.findings[list(BAD).index(label)]
    assert (finding.rule, finding.location.line) == ("bad-slider", 2)
    assert BAD[label][1] in finding.message


def test_later_cells_are_undisturbed(display):
    after = {key: display.embeds[f"after.{key}"].html for key in ("figures", "current", "chance")}
    assert after == {"figures": "2", "current": "True", "chance": "True"}
    assert display.embeds["after.names"].html == "{&#39;names&#39;}"


@pytest.mark.parametrize(
    ("values", "aligned", "texts"),
    [
        ([0.1 + 0.2, 1024, -2], False, "0.3 1,024 −2"),
        ([1e-6, 2.5e7], False, "10⁻⁶ 2.5×10⁷"),
        ([-0.5, -1e-17, 0.5, 1], True, "−0.5 0.0 0.5 1.0"),
        ([100, 100.25, 100.5], True, "100.00 100.25 100.50"),
    ],
)
def test_number_texts(values, aligned, texts):
    assert " ".join(number_texts(values, aligned)) == texts


def test_different_values_never_read_the_same():
    chance = random.Random(1)
    for _ in range(200):
        middle, spread = (10 ** chance.uniform(-9, 9) for _ in range(2))
        values = list({middle + chance.uniform(-spread, spread) for _ in range(5)})
        assert len(set(number_texts(values))) == len(values)
