import base64
import io
import random
import subprocess
import sys

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser as parse

from mkcourse.notebooks.display import is_removed, rendering
from mkcourse.notebooks.model import Run


def printed(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text}


def shown(data, metadata=None, kind="display_data"):
    return {"output_type": kind, "data": data, "metadata": metadata or {}}


def picture(colour="white", size=(340, 170), kind="PNG", **options):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind, **options)
    return base64.b64encode(file.getvalue()).decode()


@pytest.fixture
def page(bench):
    def page(*outputs, code="x = 1", tags=()):
        display = bench.show_saved({"code": code, "outputs": outputs, "tags": list(tags)})
        assert display.findings == ()
        return parse(display.cells.get(1, ""))

    return page


def test_code_is_highlighted_without_its_options_and_kept_out_of_search(page):
    cell = page(code="#| label: sum\nimport math\n%time 1 < 2").css_first("#sum")
    assert "data-search-exclude" in cell.attributes
    assert cell.css_first(".highlight code").text() == "import math\n%time 1 < 2\n"
    assert cell.css_first(".highlight .kn").text() == "import"
    assert not cell.css(".err")


def test_a_notebook_that_has_not_run_shows_its_code_alone(bench):
    display = bench.display(
        bench.write({"code": "1", "outputs": [printed("stale")]}), Run(state="waiting")
    )
    assert "highlight" in display.cells[1]
    assert "stale" not in display.cells[1]


def test_any_printed_text_stays_text(page):
    chance = random.Random(1)
    pieces = ["<b>", "</div>", "</pre>", "&amp;", "{{ 1 }}", "$x$", "[@a]", '"', " ", "\nx", "é"]
    for _ in range(30):
        text = "".join(chance.choices(pieces, k=12)).strip("\n")
        cell = page(printed(text), shown({"text/plain": text}))
        assert [each.text() for each in cell.css(".notebook-output pre")] == [text, text]


def test_a_stream_reads_as_on_a_terminal(page):
    cell = page(printed("10%\r"), printed("\x1b[2K100%\n\x1b[31m<bad>\x1b[0m ab\bc\n"))
    assert cell.css_first(".notebook-stdout pre").text() == "100%\n<bad> ac"
    assert cell.css_first(".ansi-red-fg").text() == "<bad>"


def test_an_error_shows_its_traceback(page):
    error = {"output_type": "error", "ename": "E", "evalue": "", "traceback": ["a", "<b>"]}
    assert page(error).css_first(".notebook-error pre").text().strip() == "a\n<b>"


def test_only_long_output_folds(page):
    assert not page(printed("line\n" * 30)).css("details")
    assert page(printed("line\n" * 31)).css_first(".notebook-long summary").text() == "All 31 lines"


@pytest.mark.parametrize(
    ("tag", "visible", "folded"),
    [
        ("none", "CODE OUT ERR", ""),
        ("remove-cell", "", ""),
        ("remove_input", "OUT ERR", ""),
        ("Remove-Output", "CODE", ""),
        ("remove-stderr", "CODE OUT", ""),
        ("remove-stdout", "CODE ERR", ""),
        ("hide-cell", "CODE OUT ERR", "CODE OUT ERR"),
        ("hide-input", "CODE OUT ERR", "CODE"),
        ("hide-output", "CODE OUT ERR", "OUT ERR"),
    ],
)
def test_tags(page, tag, visible, folded):
    cell = page(printed("OUT"), printed("ERR", "stderr"), code="CODE", tags=[tag])
    assert " ".join(each.text().strip() for each in cell.css("pre")) == visible
    assert " ".join(each.text().strip() for each in cell.css("details pre")) == folded


def test_markdown_cells_can_be_removed(bench):
    tags = ["remove-cell", "remove-input", "remove-output"]
    notebook = bench.write(*({"markdown": "x", "tags": [tag]} for tag in tags))
    assert list(map(is_removed, notebook.cells)) == [True, True, False]


@pytest.mark.parametrize(
    ("data", "source"),
    [
        ({"text/markdown": "**a** <b>"}, "**a** <b>"),
        ({"text/latex": r"$\displaystyle a<b$"}, "$$\n\\displaystyle a<b\n$$"),
        (
            {"text/latex": r"\begin{aligned}a\end{aligned}"},
            "$$\n\\begin{aligned}a\\end{aligned}\n$$",
        ),
        ({"text/latex": "Both $a$ and $b$"}, "Both $a$ and $b$"),
        ({"text/latex": r"\textbf{So} $\alpha$"}, r"So $\alpha$"),
    ],
)
def test_markdown_and_latex_are_left_for_the_site_to_render(page, data, source):
    assert page(shown(data | {"text/plain": "x"})).css_first("div[data-markdown]").text() == source


def test_html_cannot_close_the_page_around_it(page):
    cell = page(shown({"text/html": '</div></div><table class="dataframe"><tr><td>1'}))
    assert cell.css_first(".notebook-scroll[tabindex] table:not([class]) td").text() == "1"


SVG = '<svg width="72pt" viewBox="0 0 20 10"><path d="M0 0h9"/></svg>'


@pytest.mark.parametrize(
    ("data", "metadata", "expected"),
    [
        ({"image/png": picture()}, {}, "340 170 ink"),
        ({"image/png": picture(dpi=(170, 170))}, {}, "200 100 ink"),
        ({"image/png": picture(dpi=(72, 72))}, {}, "340 170 ink"),
        ({"image/png": picture()}, {"image/png": {"width": 170, "height": 85}}, "170 85 ink"),
        ({"image/png": picture()}, {"image/png": {"width": 34}}, "34 17 ink"),
        ({"image/png": picture()}, {"needs_background": "dark"}, "340 170 dark"),
        ({"image/jpeg": picture("teal", kind="JPEG")}, {}, "340 170 light"),
        ({"image/svg+xml": SVG}, {}, "100 50 ink"),
    ],
)
def test_a_picture_is_a_file_with_its_display_size(bench, data, metadata, expected):
    display = bench.show_saved(
        {"code": "#| fig-alt: A <line>\n1", "outputs": [shown(data, metadata)]}
    )
    image = parse(display.cells[1]).css_first("img[loading=lazy]").attributes
    assert f"{image['width']} {image['height']} {image['class'].split('-')[-1]}" == expected
    assert image["alt"] == "A <line>"
    assert [f"/{path}" for path in display.files] == [image["src"]]


def test_attachments_become_files(bench):
    attachments = {
        "a.png": {"image/png": picture()},
        "b.svg": {"image/svg+xml": base64.b64encode(SVG.encode()).decode()},
    }
    display = bench.show_saved("1", {"markdown": "x", "attachments": attachments})
    assert display.files[display.attachments[2, "a.png"]] == base64.b64decode(picture())
    assert b"xmlns" in display.files[display.attachments[2, "b.svg"]]


def test_a_damaged_picture_is_a_finding(bench):
    display = bench.show_saved(
        {"code": "1", "outputs": [shown({"image/png": "bm90IGEgcGljdHVyZQ=="})]},
        {"markdown": "x", "attachments": {"a.pdf": {"application/pdf": "AAAA"}}},
    )
    found = [(each.rule, each.location.cell) for each in display.findings]
    assert found == [("bad-notebook-image", 1), ("bad-notebook-image", 2)]


def test_a_prose_edit_is_a_hit_and_any_other_is_a_miss(bench, monkeypatch):
    calls, render = [], rendering.render_cell
    monkeypatch.setattr(rendering, "render_cell", lambda *all: calls.append(1) or render(*all))
    code = {"code": "1", "outputs": [printed("a")]}
    edits = [{"code": "2"}, {"tags": ["hide-input"]}, {"outputs": [printed("b")]}]
    for prose in ("One", "Two"):
        bench.show_saved({"markdown": prose}, code)
    assert len(calls) == 1
    for edit in edits:
        bench.show_saved({"markdown": "One"}, code | edit)
    assert len(calls) == 1 + len(edits)


def test_a_course_can_replace_the_cell_template(new_bench, tmp_path):
    (tmp_path / "notebook").mkdir()
    for text in ("first", "second"):
        (tmp_path / "notebook/cell.html").write_text(text + "{{ nb.cells[0].source }}")
        assert f"{text}1" in new_bench(tmp_path).show_saved("1").cells[1]


def test_ordinary_cells_are_shown_without_the_slow_libraries():
    script = "import sys, mkcourse.notebooks.display as d; d.warm_up(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "mkdocs_jupyter" in modules
    assert not {"nbconvert", "nbformat", "matplotlib", "numpy", "IPython"} & set(modules)
