"""What an existing site is likely to have beside us."""

import json
import shutil
from urllib.parse import unquote, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from courses import lesson, notebook, page

EXTENSIONS = """
markdown_extensions:
  - abbr
  - admonition
  - attr_list
  - md_in_html
  - toc: {permalink: "#", toc_depth: 2, title: On this page, slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}}
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.betterem
  - pymdownx.blocks.caption
  - pymdownx.caret
  - pymdownx.critic
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
      emoji_generator: !!python/name:material.extensions.emoji.to_svg
  - pymdownx.highlight: {anchor_linenums: true, line_spans: __span, pygments_lang_class: true}
  - pymdownx.inlinehilite
  - pymdownx.keys
  - pymdownx.magiclink
  - pymdownx.mark
  - pymdownx.smartsymbols
  - pymdownx.snippets: {auto_append: [includes/abbreviations.md], base_path: !relative $config_dir}
  - pymdownx.superfences:
      custom_fences:
        - {name: mermaid, class: mermaid, format: !!python/name:pymdownx.superfences.fence_code_format }
  - pymdownx.tabbed: {alternate_style: true}
  - pymdownx.tasklist: {custom_checkbox: true}
  - pymdownx.tilde
"""  # noqa: E501
TYPICAL = r"""
## Über uns

The HTML is ==marked== :material-tree: ++ctrl+c++ `#!python x = 1` \(a^2\) $b$ H~2~O.
[Up](#über-uns)

### Deep

=== "One"

    ```python linenums="1" hl_lines="1" title="a.py"
    print("$x$ [@a]")  # (1)!
    ```

    1.  An annotation.

=== "Two"

    See [[oak]].

```mermaid
graph LR
  A[[Sub]] --> B
```

<div class="grid cards" markdown>

- :material-clock: **Card** [[oak]]

</div>

![A tree](tree.svg)
/// caption
A caption
///
"""


def dead_links(course):
    for file in course.site.rglob("*.html"):
        for element in LexborHTMLParser(file.read_bytes()).css("[href], [src]"):
            link = element.attributes.get("href") or element.attributes.get("src") or ""
            url = urlsplit(link)
            is_relative = url.path and not url.scheme and not url.path.startswith("/")
            if is_relative and not (file.parent / unquote(url.path)).exists():
                yield f"{link} in {file.name}"


@pytest.fixture
def trees(course):
    lab = notebook(("markdown", "# Rings\n\nBack to [[oak]]."))
    return course.write(
        {
            "docs/index.md": "# Home\n\n[[oak]], [[rings.ipynb]]\n\n<!-- roadmap -->\n",
            "docs/wood/index.md": page("<!-- roadmap -->", kind="module", title="Wood"),
            "docs/wood/oak.md": lesson(
                "Oak", '## Acorns\n\n$x$\n\n??? question "Why?"\n\n    So.', tags=["Hardwood"]
            ),
            "docs/wood/talk.md": page("# Talk\n\n---\n\n[[oak]]", kind="deck", title="Talk"),
            "docs/wood/elm.md": lesson("Secret elm", status="draft", tags=["Hidden"]),
            "notebooks/rings.ipynb": lab,
        }
    )


def test_a_typical_material_sites_extensions(trees):
    config = (trees.root / "mkdocs.yml").read_text() + EXTENSIONS
    files = {"includes/abbreviations.md": "*[HTML]: Markup\n", "docs/tree.svg": "<svg/>"}
    trees.write({"mkdocs.yml": config, "docs/all.md": f"# All\n{TYPICAL}", **files})
    assert trees.problems() == []
    article = trees.build().article("all")
    for selector in (
        *("abbr[title=Markup]", "mark", ".twemoji svg", "kbd", "code.highlight", "sub"),
        *(".tabbed-set .tabbed-block a[href*=oak]", ".linenos", ".hll", ".filename"),
        *(".grid.cards a[href*=oak]", "figure figcaption", "h2#über-uns"),
    ):
        assert article.css_first(selector), selector
    assert len(article.css("math")) == 2
    assert "Sub" in article.css_first(".mermaid svg").text()
    contents = trees.html("all").css_first(".md-sidebar--secondary").text()
    assert ("On this page" in contents, "Deep" in contents) == (True, False)


def test_search_tags_and_redirects(trees):
    moved = {"old.md": "wood/oak.md#acorns", "lab.md": "notebooks/rings.ipynb"}
    trees.configure(plugins=["search", "tags", {"redirects": {"redirect_maps": moved}}])
    listing = "# Tags\n\n<!-- material/tags -->\n"
    trees.write({"docs/tags.md": listing, "docs/a.md": "# A\n\n[All](tags.md#tag:hardwood)"})
    assert trees.problems() == []
    published = trees.build().published()
    assert "Oak" in trees.text("tags")
    assert trees.article("tags").css_first("[id='tag:hardwood']")
    assert trees.article("wood/oak").css_first("a.md-tag[href$='tags/#tag:hardwood']")
    entries = json.loads(published["search/search_index.json"])["docs"]
    assert ["Hardwood"] in [entry.get("tags") for entry in entries]
    assert b"../wood/oak/#acorns" in published["old/index.html"]
    assert b"../notebooks/rings/" in published["lab/index.html"]
    assert not trees.files_holding("Secret elm")
    assert list(dead_links(trees)) == []
    assert trees.write({"docs/tags.md": "# Tags\n"}).problems() == ["broken-anchor docs/a.md:3"]


def test_a_strict_site_is_checked_strictly(course):
    course.set(timout=5)
    for strict in (False, True):
        course.configure(strict=strict)
        assert course.run("mkcourse", "check").exit_code == strict
        assert course.run("mkdocs", "build").exit_code == strict


@pytest.mark.parametrize(
    "config", [{"use_directory_urls": False}, {"plugins": ["search", "offline"]}]
)
def test_addresses_that_name_files(trees, config):
    assert trees.configure(**config).problems() == []
    assert {"wood/oak.html", "notebooks/rings.html"} <= trees.build().published().keys()
    assert {"wood/oak.html", "notebooks/rings.html"} <= {
        link.attributes["href"] for link in trees.article().css("a[href]")
    }
    assert list(dead_links(trees)) == []


@pytest.mark.parametrize("docs", ["content/pages", "../elsewhere"])
def test_a_docs_folder_elsewhere(trees, docs):
    trees.write({"docs/lab.ipynb": notebook(("markdown", "# Lab"), "import a_gpu")})
    shutil.move(trees.root / "docs", trees.root / docs)
    trees.set(ignore_notebooks=["!/notebooks/"])  # with the plugin, only docs has pages
    trees.configure(docs_dir=docs, plugins=["search", "mkdocs-jupyter"]).run("mkcourse", "init")
    assert trees.problems() == []
    assert "Lesson 1" in trees.build().text()
    assert "a_gpu" in trees.text("lab")
    assert list(dead_links(trees)) == []
    trees.write({f"{docs}/bad.md": "# Bad\n\n[[nothing]]"})
    assert [problem.split()[1] for problem in trees.problems()] == [f"{docs}/bad.md:3"]
