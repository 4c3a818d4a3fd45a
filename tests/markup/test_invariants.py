"""What is published is what was written, for Markdown that nobody wrote by hand."""

import json
import re
from collections import Counter
from itertools import count
from textwrap import indent

import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from courses import notebook, page
from documents import CODE, LINE, NESTING, as_fence, as_span, comparable, html_of, nested

COMMONMARK = MarkdownIt("commonmark")
LANGUAGE = st.sampled_from(["", "text", "python", "console", "pycon", "html", "make", "nosuch"])
SPAN = LINE.filter(str.strip)


def examples(strategy, number):
    """Seeded, for tests that build them all into one course."""
    found = []
    settings(max_examples=number)(given(strategy)(lambda value: found.append(value)))()
    return found


def blocks_of(root):
    return [code.text().removesuffix("\n") for code in root.css("pre > code")]


def spans_of(root):
    return [code.text() for code in root.css(":not(pre) > code")]


def dom(result):
    return LexborHTMLParser(html_of(result.rendered.body))


@settings(max_examples=300)
@given(CODE, LANGUAGE, NESTING)
def test_fenced_code_comes_through_unchanged(render, code, language, nesting):
    result = render(nested(f"Before\n\n{as_fence(code, language)}\n\nAfter", nesting))
    assert (blocks_of(dom(result)), result.rendered.all_nodes, result.problems) == ([code], (), [])


@settings(max_examples=200)
@given(CODE, NESTING)
def test_indented_code_comes_through_unchanged(render, code, nesting):
    code = f"x\n{code}\nx"
    result = render(nested(f"Before\n\n{indent(code, '    ', bool)}\n\nAfter", nesting))
    assert (blocks_of(dom(result)), result.rendered.all_nodes, result.problems) == ([code], (), [])


PLACES = ["Say {} now.", "## On {}", "*Say {} now*", "[Say {}](a.md)", '??? tip "On {}"\n    Text']


@settings(max_examples=300)
@given(SPAN, st.sampled_from([*PLACES, "| A | B |\n|-|-|\n| {} | b |"]), NESTING)
def test_inline_code_comes_through_unchanged(render, code, place, nesting):
    typed = as_span(code.replace("|", "\\|") if "|" in place else code)
    result = render(nested(place.format(typed), nesting))
    assert (spans_of(dom(result)), result.problems) == ([code], [])


def test_code_reaches_slides_notebooks_and_downloads_unchanged(course):
    cases = examples(st.tuples(CODE, SPAN, NESTING), 60)
    texts = [nested(f"Say {as_span(s)} now.\n\n{as_fence(c)}", names) for c, s, names in cases]
    expected = [code for code, _, _ in cases], [span for _, span, _ in cases]
    cards = "\n\n".join(
        f'??? question "Q{n}"\n\n{indent(t, "    ", bool)}' for n, t in enumerate(texts)
    )
    course.configure(markdown_extensions=["smarty"]).write(
        {
            "docs/a.md": cards,
            "docs/d.md": page("\n\n---\n\n".join(texts), kind="deck"),
            "notebooks/n.ipynb": notebook(*(("markdown", text) for text in texts)),
        }
    ).build()
    cells = json.loads((course.site / "notebooks/n/n.ipynb").read_bytes())["cells"]
    download = "".join(COMMONMARK.render("".join(cell["source"])) for cell in cells)
    roots = [course.html(url) for url in ("a", "d", "notebooks/n")] + [LexborHTMLParser(download)]
    for root in roots:
        assert (blocks_of(root), spans_of(root)) == expected


def test_an_included_file_is_shown_as_it_is(course):
    code = "\nall:\n\techo 'a'  \n\n\techo *b*\n"
    course.write(
        {"Makefile": code, "docs/a.md": '- Run\n\n    ```make\n    --8<-- "Makefile"\n    ```'}
    )
    assert course.build().article("a").css_first("pre > code").text() == code


def test_the_copy_button_gives_the_code(course, tab, host):
    codes = [code.rstrip() for code in examples(CODE, 15)]  # Material drops trailing white space
    course.write({"docs/a.md": "\n\n".join(as_fence(code, "python") for code in codes)}).build()
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.goto(f"{host(course.site)}a/")
    for number, code in enumerate(codes):
        tab.locator("[data-clipboard-target]").nth(number).click()
        assert tab.evaluate("navigator.clipboard.readText()") == code


MARKERS = ["", "", "", "- ", "* ", "1. ", "2. ", "> ", ">", " ", "  ", "    ", "\t", "# ", "## "]
PHRASES = [
    *("a", "b c", "*d*", "**e**", "_f_", "g_h_i", "`j`", "[k](l)", "![m](n)", "[o]", "[o]: p"),
    *("<b>q</b>", "<br>", "<div>r</div>", "&amp;", "&", "\\*", "C#", "#", "2017.", "s  ", '"t"'),
    *("---", "===", "***", "*", "`", "<", ">", "[", "]", "(", ")", "!", "-", "?"),
]
MARKED_LINE = st.builds(
    lambda markers, phrases: "".join(markers) + " ".join(phrases),
    st.lists(st.sampled_from(MARKERS), max_size=2),
    st.lists(st.sampled_from(PHRASES), min_size=1, max_size=3),
)
DOCUMENT = st.lists(MARKED_LINE | st.sampled_from(["", "", "```"]), min_size=1, max_size=7)


def test_we_agree_wherever_stock_and_commonmark_do(render):
    stock, agreed = markdown.Markdown(extensions=["fenced_code"]), 0
    for text in ("\n".join(lines) + "\n" for lines in examples(DOCUMENT, 1000)):
        expected = comparable(COMMONMARK.render(text))
        if expected == comparable(stock.reset().convert(text)):
            agreed += 1
            assert comparable(html_of(render(text).rendered.body)) == expected, text
    assert agreed > 300


# Each `W` becomes a word of its own.
PROSE = [
    *("W W", "# W W#", "## W {W, W}", "W\n===", "- W\n- W", "1. W\n2. W", "W\n2017. W", "> W\nW"),
    *(
        "**W**{W}",
        "[W](a.md){W: W}",
        "| W | W |\n|-|-|\n| W | W | W |",
        "W\n: W",
        "W[^n]\n\n[^n]: W",
    ),
    *(
        "!!! W W W",
        "!!! W, W.",
        "??? W W",
        "!!! note W W\n    W",
        '=== "W"\n    W',
        "::: W\nW\n:::",
    ),
    *(
        '<iframe src="a" />\n\nW',
        '<video src="a">\n\nW',
        "W <title> W",
        "W <textarea> W",
        "W<b W>W",
    ),
    *(
        "<script/>\n\nW",
        "<W> W </W>",
        '<img alt="W>\n\nW',
        "<div>\nW\n\nW",
        "</div>\nW",
        "W $5 W $6",
    ),
    *("> [!TIP] W\n> W", "[W][W]", "W \\W", "/// W | W\nW\n///", "<select>\n\nW", "W {{W}} W"),
]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(PROSE), NESTING), min_size=1, max_size=3))
def test_no_word_of_prose_is_lost(render, pieces):
    text, numbers = "\n\n".join(nested(*piece) for piece in pieces), count()
    labels = count()  # each call and its footnote get one
    text = re.sub(r"\[\^n\]", lambda _: f"[^{next(labels) // 2}]", text)
    text = re.sub("W", lambda _: f"Word{next(numbers)}x", text)
    shown = dom(render(text))
    shown.strip_tags(["iframe", "video", "script", "select", "textarea", "title"])
    assert set(re.findall(r"Word\d+x", text)) == set(re.findall(r"Word\d+x", shown.text()))


WITH_IDS = [
    *("## Drift", "## Drift", "## Drift 1", "## Drift_1", "Text[^a]\n\n[^a]: Note.", "- [ ] Task"),
    *('=== "A"\n    a\n\n=== "B"\n    b', '??? question "Q"\n    A', "```python\nx\n```"),
    *('<a id="drift"></a>', "## Other {#drift}", "Text\n{#named}", "## Named", "## Slide 2"),
]


@pytest.mark.parametrize("texts", examples(st.lists(st.sampled_from(WITH_IDS), min_size=12), 3))
def test_no_id_stands_twice_in_a_page(course, texts):
    course.set(rules={"repeated-id": "off", "lost-footnote": "off"})
    course.configure(markdown_extensions=[{"pymdownx.highlight": {"line_spans": "__span"}}])
    cells = [*(("markdown", text) for text in texts * 2), "#| label: drift\n1"]
    course.write(
        {
            "docs/a.md": "\n\n".join(texts * 2),
            "docs/d.md": page("\n\n---\n\n".join(texts * 2), kind="deck"),
            "notebooks/n.ipynb": notebook(*cells),
        }
    ).build()
    for url in ("a", "d", "notebooks/n"):
        root = course.html(url)
        ids = Counter(element.id for element in root.css("[id]"))
        assert [name for name, times in ids.items() if times > 1] == []
        assert all(label.attrs["for"] in ids for label in root.css(".tabbed-labels label"))
    assert "1" in course.html("notebooks/n").css_first("#drift").text()
