import random

import pytest

from courses import notebook
from mkcourse.checks.css import css_urls

POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'


def test_a_git_lfs_pointer(course):
    page = "# A\n\n![A tree](tree.png)\n\n[Data](data.csv)\n\n<!-- ![Old](tree.png) -->\n"
    course.configure(theme={"name": "material", "logo": "tree.png"})
    course.write({"docs/a.md": page, "docs/tree.png": POINTER, "docs/data.csv": POINTER})
    places = ["docs/a.md:3", "docs/a.md:5", "mkdocs.yml:4"]
    assert course.problems() == [f"lfs-pointer {place}" for place in places]
    assert "git lfs pull" in course.findings()[0]["hint"]
    assert course.write({"docs/tree.png": SVG, "docs/data.csv": "version\n1\n"}).problems() == []


@pytest.mark.parametrize(
    ("config", "line"),
    [
        ({"theme": {"name": "material", "logo": "img/own.svg"}}, 4),
        ({"theme": {"name": "material", "favicon": "img/own.svg"}}, 4),
        ({"extra_javascript": ["https://trees.example/a.js", "img/own.svg?v=2"]}, 7),
        ({"extra_javascript": [{"path": "img/own.svg", "defer": True}]}, 6),
    ],
)
@pytest.mark.parametrize("folder", ["docs", "overrides"])
def test_a_file_that_the_configuration_names(course, config, line, folder):
    course.configure(**config).write({"docs/own.svg": SVG})
    assert course.problems() == [f"broken-link mkdocs.yml:{line}"]
    assert course.findings()[0]["hint"] == "Did you mean `own.svg`?"
    assert course.write({f"{folder}/img/own.svg": SVG}).problems() == []


def test_the_themes_own_files_are_there(course):
    theme = {"name": "material", "logo": "assets/images/favicon.png"}
    assert course.configure(theme=theme).problems() == []


def test_addresses_in_style_sheets(course):
    sheet = """@import "more.css"; @import url(https://trees.example/a.css);
        /* url(old.png) */ a::after { content: "url(text.png)"; fill: url(#paint); }
        a { background: url("../a leaf.svg?v=1#x"), url(data:image/png;base64,AAAA); }
        :root { --icon: url(../../a.svg); background: url(gone.png); }
        b { background: url(/course/gone.png), url(/other/site.png), url(/course/a%20leaf.svg); }
    """
    course.configure(extra_css=["css/own.css"], site_url="https://trees.example/course/")
    course.write(
        {
            "docs/a leaf.svg": SVG,
            "docs/css/own.css": sheet,
            "docs/css/more.css": "@import 'own.css';\n@import 'gone.css';",
            "docs/css/unused.css": "a { background: url(gone.png) }",
            "overrides/home.css": "@font-face { src: URL('gone.woff2') format('woff2') }",
        }
    )
    assert course.problems() == [
        "broken-link docs/css/more.css:2",
        "broken-link docs/css/own.css:4",
        "broken-link docs/css/own.css:5",
        "broken-link overrides/home.css:1",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_each_address_is_found_at_its_line(seed):
    chance = random.Random(seed)
    real = ["@import 'N';", "a{b:url( N )}", '@media x{a{--c:1;b:image-set("N" 2x)}}']
    others = ["/* url(N) */", "a{content:'url(N)'}", "a{--b:url(N)}", ""]
    lines = chance.choices(real + others, k=40)
    css = "\n".join(line.replace("N", f"{n}.png") for n, line in enumerate(lines, 1))
    expected = [(f"{n}.png", n) for n, line in enumerate(lines, 1) if line in real]
    assert css_urls(css) == expected


def test_colabs_links_lead_to_their_cells(course):
    ids = ["c2", "c3&line=2", "c4", "c5", "colab", "Roots_shoots", "unknown"]
    links = " ".join(f"[x](#scrollTo={name})" for name in ids)
    cells = notebook(
        ("raw", "---\nexecute: false\n---"),
        ("markdown", f"# N\n\n{links}"),
        ("markdown", "## Roots & shoots"),
        ("markdown", "More."),
        "#| label: growth\n1",
        ("markdown", "## Secret", "solution"),
        ("markdown", "## Bark", "colab"),
    ).replace('{"tags": ["colab"]}', '{"id": "colab"}')
    page = "# A\n\n[x](../notebooks/n.ipynb#scrollTo=c2) [x](#scrollTo=c2)"
    course.write({"notebooks/n.ipynb": cells, "docs/a.md": page}).build()

    def anchors(url):
        found = (a for a in course.article(url).css("a") if a.text() == "x")
        return [a.attrs["href"].partition("#")[2] for a in found]

    roots = "roots-shoots"
    assert anchors("notebooks/n") == [roots, roots, "growth", "growth", "bark", roots, ""]
    assert anchors("a") == [roots, ""]
