import base64
import io
import json
import re

import mistune
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import escape
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from courses import Course, lesson, notebook
from mkcourse.views.downloads.markdown import to_markdown

PROSE = r"""# Rings

See [[bark]], [the roots](../docs/bark.md#roots) and [[late]] [@oak, p. 3].
It has ![[#count]] rings, costs \$5, and $a_1 * b_2 < \E$. <!-- HIDDEN -->

$$
x_1 \\
- y
$$

??? question "Is $a<b$ *true*?"

    Yes, **always**.

??? solution

    HIDDEN

![A dot](dot.png) ![A ring](ring.svg) ![Pasted](attachment:pasted.png)

```python
a_b * [[bark]]
```
"""
COLAB = "https://colab.research.google.com/github/"


def png(colour):
    file = io.BytesIO()
    Image.new("RGB", (2, 2), colour).save(file, "png")
    return file.getvalue()


def saved(*cells):
    """A notebook that needs no kernel."""
    metadata = {"metadata": {"mkcourse": {"execute": False}}}
    return json.dumps(json.loads(notebook(*cells)) | metadata)


def colab(course, name):
    link = course.article(f"notebooks/{name}").css_first(f"a[href^='{COLAB}']")
    return link and link.attrs["href"].removeprefix(COLAB)


@pytest.fixture(scope="module")
def rings(tmp_path_factory):
    document = json.loads(notebook(("markdown", PROSE), "#| label: count\n6 * 7"))
    pasted = {"image/png": base64.b64encode(png("blue")).decode()}
    document["cells"][0]["attachments"] = {"pasted.png": pasted}
    course = Course(tmp_path_factory.mktemp("rings")).set(macros={"E": r"\mathbb{E}"})
    course.configure(site_url="https://trees.example/", repo_url="https://github.com/oak/trees")
    return course.write(
        {
            "refs.bib": "@book{oak, title={Oaks}, author={Ann Oak}, year=2020}",
            "docs/bark.md": lesson("Bark", "## Roots", notebook="rings.ipynb"),
            "docs/cork.md": lesson("Cork", "It has ![[rings.ipynb#count]]."),
            "docs/late.md": lesson("Late", release="2999-01-01", notebook="rings.ipynb"),
            "notebooks/rings.ipynb": json.dumps(document),
            "notebooks/dot.png": png("red"),
            "notebooks/ring.svg": "<svg/>",
            "notebooks/helped.ipynb": notebook("import helper"),
            "notebooks/helper.py": "x = 1\n",
            "notebooks/trained.ipynb": saved("from tools import fit"),
            "notebooks/tools.py": "import helper\n",
            "notebooks/gpu.ipynb": saved("1"),
            "notebooks/worked.ipynb": saved(("code", "1", "solution")),
        }
    ).build()


def test_references_citations_and_values_read_as_text_and_links(rings, read_download):
    prose = read_download(rings, "rings").prose
    assert prose.startswith(
        "# Rings\n\nSee [Lesson 1](https://trees.example/bark/), "
        "[the roots](https://trees.example/bark/#roots) and Lesson 3 (Oak 2020, p. 3).\n"
        "It has 42 rings, costs \\$5, and "
    )
    assert prose.endswith("## References\n\n- Ann Oak (2020). Oaks.")
    assert "HIDDEN" not in prose


def test_math_code_and_questions_are_in_jupyters_own_markdown(rings, read_download):
    prose = read_download(rings, "rings").prose
    assert r"$\def\E{\mathbb{E}}a_1 * b_2 < \E$" in prose
    assert "\n$$\nx_1 \\\\\n- y\n$$\n" in prose
    assert "```python\na_b * [[bark]]\n```" in prose
    question = LexborHTMLParser(mistune.html(prose)).css_first("details")
    assert question.css_first("summary").inner_html == r"Is $a\lt b$ <em>true</em>?"
    assert question.css_first("p").inner_html == "Yes, <strong>always</strong>."


def test_pictures_come_along(rings, read_download):
    found = read_download(rings, "rings")
    dot, ring, pasted = re.findall(r"!\[[\w ]+\]\((.+?)\)", found.prose)
    attached = {
        f"attachment:{name}": base64.b64decode(data["image/png"])
        for name, data in found.cells[0].attachments.items()
    }
    assert attached == {dot: png("red"), pasted: png("blue")}
    assert found.files == {ring: b"<svg/>"}


def test_helpers_come_along(rings, read_download):
    assert read_download(rings, "helped").files == {"helper.py": b"x = 1\n"}
    assert set(read_download(rings, "trained").files) == {"helper.py", "tools.py"}  # never run


def test_a_page_names_its_lessons_and_says_if_its_outputs_were_saved(rings):
    users = rings.article("notebooks/rings").css(".course-used-in a")
    assert [a.text() for a in users] == ["Lesson 1", "Lesson 2"]
    assert "saved by the author" in rings.text("notebooks/gpu")
    assert "saved by the author" not in rings.text("notebooks/rings")


def test_colab_is_not_offered_where_it_would_fail_or_show_solutions(rings):
    assert colab(rings, "gpu") == "oak/trees/blob/HEAD/notebooks/gpu.ipynb"
    assert [colab(rings, name) for name in ("helped", "trained", "worked", "rings")] == [None] * 4


@pytest.mark.parametrize(
    ("repo_url", "edit_uri", "expected"),
    [
        ("https://github.com/o/t.git", "edit/v2/x/docs/", "o/t/blob/v2/x/notebooks/a%20b.ipynb"),
        ("https://github.com/o/t/", "", "o/t/blob/HEAD/notebooks/a%20b.ipynb"),
        ("https://gitlab.com/o/t", "edit/main/docs/", None),
    ],
)
def test_colab_follows_the_repositorys_settings(course, repo_url, edit_uri, expected):
    course.configure(repo_url=repo_url, edit_uri=edit_uri).set(publish_solutions=True)
    course.write({"notebooks/a b.ipynb": saved(("code", "1", "solution"))})
    assert colab(course.build(), "a b") == expected


def test_a_download_with_no_site_url_or_directory_urls(course):
    course.configure(use_directory_urls=False)
    cell = ("markdown", "See [[index]] and [this](https://oak.example/).")
    files = course.write({"notebooks/n.ipynb": saved(cell)}).build().published()
    assert LexborHTMLParser(files["notebooks/n.html"]).css_first("a[download][href='n.ipynb']")
    source = json.loads(files["notebooks/n.ipynb"])["cells"][0]["source"]
    assert source == ["See Home and [this](https://oak.example/)."]


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<p>Lesson 10. A_b [1] a < b</p>", "Lesson 10. A_b [1] a < b"),
        ("<pre><code>```\nx\n```</code></pre>", "````\n```\nx\n```\n````"),
        ("<table><tr><th>a|b</th></tr></table>", "| a\\|b |\n| --- |"),
        (
            '<div class="admonition"><p class="admonition-title">Note</p><p>Mind.</p></div>',
            "> **Note**\n>\n> Mind.",
        ),
        ('<p>A<sup><a class="footnote-ref" href="#fn:1">1</a></sup></p>', "A<sup>1</sup>"),
    ],
)
def test_html_becomes_markdown(html, markdown):
    assert to_markdown(html) == markdown


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"a1 *_`\\<>[]()#-+.&;:~$!=", "\na", "\n- ", "&amp;"])))
def test_text_stays_text(pieces):
    text = "".join(pieces).strip()
    rendered = LexborHTMLParser(mistune.html(to_markdown(f"<p>{escape(text)}</p>"))).body
    assert rendered.text().split() == text.split()
