"""What real libraries display, run by one kernel and seen in a browser."""

import io

import pytest
from PIL import Image, ImageStat
from pypdf import PdfReader

from courses import Course, page

CODE = """
```{python}
#| include: false
import altair as alt, bokeh.plotting as bk, ipywidgets as w, matplotlib.pyplot as plt
import pandas as pd, plotly.graph_objects as go, xarray
from IPython.display import HTML, display
from matplotlib.animation import FuncAnimation
from sklearn.dummy import DummyRegressor
from tqdm.auto import tqdm
plt.rcParams.update({"figure.figsize": (2, 1.5), "figure.dpi": 40})
trees = pd.DataFrame({"age": [1, 2], "height": [3, 5]})
```

```{python}
#| echo: false
@w.interact(n=(1, 5), kind=["oak", "ash"])
def grow(n=2, kind="ash"):
    plt.plot([0, n])

for _ in tqdm(range(3), desc="outer"):
    for _ in tqdm(range(2), desc="inner", leave=False):
        pass
display(log := w.Output())
```

```{python}
#| echo: false
with log:
    print("added later")
```

```{python}
#| tags: [solution]
with log:
    print("the answer is", 6 * 7)
```

```{python}
#| echo: false
figure, axes = plt.subplots()
plt.close()
film = FuncAnimation(figure, lambda n: axes.set_title(n), frames=3, interval=20, repeat=False)
leaky = HTML("<style>h1, p { display: none }</style><details open>Mine</details>")
display(HTML(film.to_jshtml()), trees.style.highlight_max(), xarray.DataArray([1]), leaky)
DummyRegressor()
```

<div style="height: 3000px"></div>

```{python}
#| echo: false
#| label: plotly
go.Figure(go.Bar(x=["oak"], y=[41]), {"title": "By Plotly", "width": 900})
```

```{python}
#| echo: false
#| label: altair
bars = alt.Chart(trees, title="By Altair", width=900).mark_bar()
bars.encode(x="age:O", y="height", tooltip="age")
```

```{python}
#| echo: false
#| label: bokeh
bk.output_notebook()
plot = bk.figure(title="By Bokeh", height=200)
plot.vbar([1], 1, 2, color="red")
bk.show(plot)
```

??? note "Folded"

    ```{python}
    #| echo: false
    go.Figure(go.Bar(y=[1]), {"title": "As on Colab"}).show("colab")
    ```

```{python}
#| include: false
#| label: bundle
alt.renderers.enable("mimetype")
alt.Chart("trees.csv").mark_bar().encode(x="age:O", y="height:Q")
```
"""
TABS = '## Tabs\n\n=== "A"\n    Ash\n\n=== "B"\n    Birch'
SLIDES = "\n\n---\n\n".join(["# Start", *["## Wait"] * 3, "## Chart\n\n![[a#plotly]]", TABS])


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("outputs") / "course")
    deck = page(SLIDES, kind="deck", title="Deck")
    course.write({"docs/trees.csv": "age,height\n1,3\n2,5\n", "docs/b.md": "![[a#bundle]]"})
    return course.write({"docs/a.md": f"# Outputs\n{CODE}", "docs/d.md": deck}).build()


@pytest.fixture
def visit(built, host, tab):
    """Opens a page with other hosts blocked. Asking one fails the test."""
    address, asked, elsewhere = host(built.site), [], []
    tab.context.route(lambda url: address not in url, lambda route: elsewhere.append(route.abort()))
    tab.set_default_timeout(60_000)  # Plotly's script is 5 MB
    tab.on("request", lambda request: asked.append(request.url))
    tab.on("console", lambda message: message.type == "error" and elsewhere.append(message.text))

    def visit(path):
        tab.goto(address + path)
        return lambda: {url.split("/")[-1].split(".")[0] for url in asked if "/charts/" in url}

    yield visit
    assert elsewhere == []


def picture_of(element):
    return Image.open(io.BytesIO(element.screenshot())).convert("L")


def test_widgets_show_their_last_public_state(built):
    rows = [" ".join(row.text().split()) for row in built.article("a").css(".notebook-widget")]
    assert rows[0] == "n 2 kind ash"
    assert [row.partition(" [")[0] for row in rows[1:]] == ["outer: 100% 3/3"]
    assert built.article("a").css_first(".notebook-cell:has(.notebook-widget)").css("img")
    assert "added later" in built.article("a").css_first(".notebook-cell:has(progress)").text()
    assert built.files_holding("answer is 42") == []


def test_without_scripts_a_chart_says_what_it_shows(built):
    titles = [each.text() for each in built.article("a").css(".chart-still strong")]
    assert titles == ["By Plotly", "By Altair: height against age", "By Bokeh", "As on Colab"]
    assert not any(text in built.text("a") for text in ("alt.Chart", "BokehJS", "Download the n"))


def test_charts_load_when_near_follow_the_theme_and_fit_a_phone(visit, tab):
    tab.set_viewport_size({"width": 380, "height": 700})
    libraries = visit("a/")
    tab.wait_for_selector("course-slider[ready]")
    assert libraries() == set()
    charts = [tab.locator(f"#{name} course-chart") for name in ("plotly", "altair", "bokeh")]
    for chart in charts:
        chart.scroll_into_view_if_needed()
        chart.and_(tab.locator("[ready]")).wait_for()
        assert chart.evaluate("(chart) => chart.scrollWidth <= chart.clientWidth")
    assert libraries() == {"plotly", "vega", "bokeh"}
    assert tab.locator("details course-chart iframe").count() == 0
    inside = charts[1].frame_locator("iframe")
    inside.locator(".mark-rect path").last.hover()
    assert inside.locator("#vg-tooltip-element.visible").inner_text() == "2"

    tab.evaluate("document.body.dataset.mdColorScheme = 'slate'")
    for chart in charts:
        chart.scroll_into_view_if_needed()
        chart.frame_locator("iframe").locator("html[style*=dark]").wait_for()
        tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        shades = picture_of(chart)
        assert shades.getpixel((2, 2)) < 50
        assert shades.getextrema()[1] > 130  # its text
    tab.get_by_text("Folded").click()
    tab.frame_locator("details iframe").get_by_text("As on Colab").wait_for()


@pytest.mark.firefox
def test_a_chart_reads_a_data_file_of_the_course(built, host, tab):
    tab.goto(host(built.site) + "b/")
    bars = tab.wait_for_selector("course-chart[ready] iframe").content_frame()
    assert bars.locator(".mark-rect path").count() == 2


def test_charts_print_though_they_were_never_scrolled_to(visit, tab):
    visit("a/")
    pages = PdfReader(io.BytesIO(tab.pdf())).pages
    text = "".join(each.extract_text() for each in pages)
    assert all(words in text for words in ("By Plotly", "oak", "By Altair"))
    assert "JavaScript" not in text
    pictures = [picture.image.convert("RGB") for each in pages for picture in each.images]
    means = [ImageStat.Stat(picture).mean for picture in pictures]
    assert any(red > green + 80 for red, green, _ in means)  # Bokeh's bar


def test_an_animation_plays_and_styled_html_is_isolated(visit, tab):
    tab.emulate_media(color_scheme="dark")
    visit("a/")
    picture = tab.locator("course-slider[ready] .slider-live img")
    first = picture.get_attribute("src")
    tab.get_by_role("button", name="Play").click()
    tab.locator("[aria-valuetext='3 / 3']").wait_for()
    tab.get_by_role("button", name="Play").wait_for()
    assert picture.get_attribute("src").split("/")[-1] != first.split("/")[-1]

    assert tab.locator("h1").is_visible()
    border = "(element) => getComputedStyle(element).borderLeftWidth"
    assert tab.locator(".notebook-styled > details").evaluate(border) == "0px"
    for selector in ("td.row1.col0", "td.row0.col0", ".xr-obj-type", ".sk-estimator label"):
        darkest, lightest = picture_of(tab.locator(selector).first).getextrema()
        assert lightest - darkest > 120, selector


def test_a_deck_draws_a_later_chart_and_steps_through_tabs(visit, tab):
    libraries = visit("d/")
    tab.wait_for_selector("course-deck[ready]")
    assert libraries() == set()
    for _ in range(4):
        tab.keyboard.press("PageDown")
    chart = tab.locator(".present course-chart[ready]")
    box = chart.bounding_box()
    assert box["height"] > 350
    tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    chart.frame_locator("iframe").locator(".hovertext", has_text="41").wait_for()

    def seen():
        return tab.locator(".present .tabbed-block:visible").all_inner_texts()

    tab.keyboard.press("PageDown")  # though the focus is in the chart
    assert seen() == ["Ash"]
    tab.keyboard.press("PageDown")
    assert seen() == ["Birch"]
    tab.locator(".present label").first.click()
    assert seen() == ["Ash"]
