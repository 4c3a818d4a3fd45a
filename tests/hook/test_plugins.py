"""Other MkDocs plugins, each the real one, beside our hook."""

import json
import subprocess

import pytest

from courses import lesson, notebook, page

QUESTION = '??? question "Why?"\n\n    Because.\n'
LATER = "2999-01-01"


def with_hook(course, code):
    course.write({"hooks/own.py": code})
    return course.configure(hooks=["hooks/course.py", "hooks/own.py"])


def links(node):
    return [link.attributes["href"] for link in node.css("a[href]:not(.headerlink)")]


def stops_at(course, *problems):
    """Both `check` and the build report these, and the build publishes nothing."""
    assert course.problems() == list(problems)
    before = course.published()
    result = course.run("mkdocs", "build", "--strict")
    assert result.exit_code == 1
    for rule, place in map(str.split, problems):
        assert f"[{rule}]" in result.stderr and place.removesuffix(":None") in result.stderr
    assert course.published() == before


@pytest.fixture
def api(course):
    module = '''
def fell(tree: "Tree") -> None:
    """Fells a [`Tree`][forest.Tree], as in [the lesson](oak.md#acorns)."""

class Tree:
    """A tall plant."""

    @property
    def age(self) -> int:
        """Its rings."""

def graft():
    """SECRET technique."""
'''
    options = {"paths": ["src"], "options": {"show_source": False, "filters": ["!graft"]}}
    course.configure(
        plugins=["search", "autorefs", {"mkdocstrings": {"handlers": {"python": options}}}],
        markdown_extensions=[{"toc": {"permalink": True}}],
    )
    body = "## Acorns\n\n## Cups $y$\n\n"
    body += "[Fell](api.md#forest.fell), [it][forest.Tree] and [[api#forest.Tree.age]]."
    return course.write(
        {
            "src/forest.py": module,
            "docs/api.md": "# API\n\nSee [there][cups-y].\n\n::: forest\n    options:\n"
            "      show_root_heading: true\n",
            "docs/oak.md": lesson("Oak", body + "\n\n??? solution\n\n    ::: forest.graft"),
            "docs/elm.md": lesson("Elm", "::: forest.graft\n\n[a][forest.Tree]", status="draft"),
        }
    )


def test_mkdocstrings(api):
    assert api.problems() == []
    published = api.build().published()
    contents = api.html("api").css(".md-sidebar--secondary a")
    assert [entry.text().strip() for entry in contents] == ["forest", "Tree", "age", "fell"]
    assert len(api.article("api").css("[id='forest.fell'] .headerlink")) == 1
    assert {"../api/#forest.fell", "../api/#forest.Tree", "../api/#forest.Tree.age"} <= {
        *links(api.article("oak"))
    }
    assert links(api.article("api")).count("../oak/#acorns") == 1
    assert api.article("api").css_first("a[href='../oak/#cups-y'][title='Cups $y$']")
    assert "#forest.Tree" in links(api.article("api"))
    assert api.html("api").css_first("link[href$='_mkdocstrings.css']")
    assert b".doc-" in published["assets/_mkdocstrings.css"]
    assert b"A tall plant" in published["search/search_index.json"]
    assert api.files_holding("SECRET") == api.files_holding("graft") == []


def test_links_to_mkdocstrings_are_checked(api):
    stops_at(api.write({"docs/a.md": "# A\n\n[x](api.md#forest.fel)"}), "broken-anchor docs/a.md:3")
    api.write({"docs/a.md": "# A\n\n[x][forest.fel]"})
    assert api.problems() == ["plugin-warning mkdocs.yml:None"]
    assert api.run("mkcourse", "check", "--strict").exit_code == 1
    api.write({"docs/a.md": "# A\n\n::: forest.fel"})
    assert "plugin-error docs/a.md:3" in api.problems()
    assert "docs/a.md:3: error" in api.run("mkdocs", "build").stderr


def test_dates_from_git_and_feeds(course, monkeypatch):
    def commit(day):
        for name in ("AUTHOR", "COMMITTER"):
            monkeypatch.setenv(f"GIT_{name}_DATE", f"{day}T12:00:00Z")
        git = ["git", "-c", "user.name=A", "-c", "user.email=a@trees.example"]
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", day]):
            subprocess.run([*git, *command], cwd=course.root, check=True)

    dates = {"type": "iso_date", "enable_parallel_processing": False}
    plugins = [{"git-revision-date-localized": dates}, "rss"]
    course.configure(site_url="https://trees.example/", site_description="Trees", plugins=plugins)
    body = "Changed {{ git_revision_date_localized }}. [Feed](/feed_rss_created.xml)\n\n"
    course.write({"docs/a.md": lesson("A", body + QUESTION, threads=["growth"])})
    commit("2020-01-01")
    lab = notebook(("markdown", "# Lab\n\n## Count"), ("markdown", "SECRET", "solution"))
    course.write({"notebooks/lab.ipynb": lab})
    commit("2021-02-03")
    assert course.problems() == []
    feed = json.loads(course.build().published()["feed_json_updated.json"])["items"]
    days = {item["url"].split("example/")[1]: item["date_modified"][:10] for item in feed}
    expected = dict.fromkeys(["a/", "review/", "threads/growth/"], "2020-01-01")
    for url, day in (expected | {"notebooks/lab/": "2021-02-03"}).items():
        assert days[url] == day and day in course.text(url)
    assert "Changed 2020-01-01" in course.text("a")
    assert course.files_holding("SECRET") == []


def test_awesome_nav_sets_the_reading_order(course):
    order = "nav:\n  - index.md\n  - Short: c.md\n  - late.md\n  - draft.md\n  - b.md\n  - '*'\n"
    course.configure(plugins=["search", "awesome-nav"]).write(
        {
            "docs/wood/.nav.yml": order,
            "docs/wood/index.md": page("<!-- roadmap -->", kind="module", title="Wood"),
            **{f"docs/wood/{n}.md": lesson(f"Tree {n}", QUESTION) for n in "abc"},
            "docs/wood/late.md": lesson("Late", "SECRET", release=LATER),
            "docs/wood/draft.md": lesson("SECRET", status="draft"),
            "notebooks/lab.ipynb": notebook(("markdown", "# Lab")),
        }
    )
    assert course.problems() == []
    roadmap = course.build().text("wood")
    titles = ["Tree c", "Late", "Tree b", "Tree a"]
    assert sorted(titles, key=roadmap.index) == titles
    for name, number in {"c": 1, "b": 3, "a": 4}.items():
        assert f"Lesson {number}" in course.html(f"wood/{name}").css_first("title").text()
    assert course.html("wood/c").css_first("link[rel=next]").attributes["href"] == "../b/"
    assert course.html("wood/a").css_first("link[rel=prev]").attributes["href"] == "../b/"
    menu = course.html("wood/a").css_first(".md-sidebar--primary")
    assert "Short" in menu.text()
    assert {"../../notebooks/lab/", "../../review/"} <= {*links(menu)}
    assert course.files_holding("SECRET") == course.files_holding("wood/late") == []


@pytest.mark.parametrize(
    "hook",
    [
        "def on_nav(nav, **_):\n    nav.items.reverse()",
        "def on_files(files, config):\n    config.nav = ['b.md', 'a.md']",
    ],
)
def test_any_plugin_can_set_the_reading_order(course, hook):
    with_hook(course, hook).write({"docs/a.md": lesson("A"), "docs/b.md": lesson("B")}).build()
    assert "Lesson 2" in course.html("a").css_first("title").text()


def test_pages_from_gen_files_are_course_pages(course):
    script = """
import pathlib, mkdocs_gen_files
print("Generating")
for name, text in eval(pathlib.Path("pages.txt").read_text()).items():
    with mkdocs_gen_files.open(name, "a") as file:
        file.write(text)
"""
    pages = {
        "b.md": lesson("Made", f"## Part\n\n{QUESTION}\n??? solution\n\n    SECRET"),
        "c.md": lesson("SECRET", status="draft"),
        "data/rings.csv": "1,2",
        "a.md": "\nAppended.",
    }
    body = "[[b#part]], [b](b.md), [data](data/rings.csv)\n\n??? solution\n\n    SECRET"
    course.write({"gen.py": script, "pages.txt": repr(pages), "docs/a.md": lesson("A", body)})
    assert course.configure(plugins=[{"gen-files": {"scripts": ["gen.py"]}}]).problems() == []
    assert {"../b/#part", "../b/", "../data/rings.csv"} <= {*links(course.build().article("a"))}
    assert "Lesson 2" in course.text("a") and "Appended." in course.text("a")
    assert "review/index.html" in course.published()
    assert any(name.endswith(".apkg") for name in course.files_holding("Because."))
    assert course.files_holding("SECRET") == []
    course.write({"pages.txt": repr(pages | {"d.md": "# D\n\n[x](nothing.md)"})})
    stops_at(course, "broken-link docs/d.md:3")


@pytest.fixture
def macros(course):
    extra = {"oak": "oak.md", "gone": "gone.md", "name": "Quercus", "key": "key"}
    course.write({"docs/oak.md": page("# {{ name }}\n\n## {{ name }} robur", kind="lesson")})
    return course.configure(plugins=["macros"], extra=extra)


def test_what_macros_fill_in_is_what_is_checked(macros):
    body = (
        "[Oak]({{ oak }}#quercus-robur)\n\n<!-- roadmap -->\n\n??? solution\n\n    [x]({{ oak }})"
    )
    macros.write({"docs/a.md": body, "docs/b.md": page("[x]({{ oak }})", status="draft")})
    assert macros.problems() == []
    assert "../oak/#quercus-robur" in links(macros.build().article("a"))
    assert "Quercus" in macros.text("a")
    assert macros.files_holding("{{ name }}") == []


def test_findings_keep_their_lines_when_a_plugin_changes_markdown(macros):
    body = (
        "<!-- one\ntwo -->\n{% for n in range(3) %}\nLine {{ n }}\n{% endfor %}\n\n"
        "??? solution\n\n    [x](private.md)\n\n[x]({{ gone }})\n\n[x](typed.md)\n"
    )
    problems = (f"broken-link docs/a.md:{line}" for line in (9, 11, 13))
    stops_at(macros.write({"docs/a.md": body}), *problems)


def test_a_link_from_a_plugin_cannot_publish_what_is_withheld(macros):
    body = "[x]({{ key }}.csv)\n\n??? solution\n\n    [x](key.csv)"
    macros.write({"docs/a.md": body, "docs/key.csv": "42"})
    stops_at(macros, "private-target docs/a.md:1")


def test_markdown_that_a_plugin_adds_is_checked(course):
    with_hook(course, "def on_page_markdown(markdown, **_):\n    return markdown + '[x](no.md)'")
    stops_at(course, "broken-link docs/index.md:2")


def test_what_a_plugin_removes_is_not_in_the_course(course):
    hook = """
def on_files(files, config):
    for file in list(files):
        if "old" in file.src_uri or file.src_uri == "notebooks/lab.ipynb":
            files.remove(file)
"""
    with_hook(course, hook).write(
        {
            "docs/a-old.md": lesson("SECRET", f"[x](no.md)\n\n{QUESTION}"),
            "docs/b-old.md": "??? solution\n\n    [x](key.txt)",
            "docs/key.txt": "SECRET",
            "docs/old.txt": "SECRET",
            "docs/b.md": lesson("B"),
            "notebooks/lab.ipynb": notebook(("markdown", "# SECRET")),
        }
    )
    assert course.problems() == []
    assert course.build().files_holding("SECRET") == course.files_holding("Because.") == []
    assert "Lesson 1" in course.html("b").css_first("title").text()
    stops_at(course.write({"docs/c.md": "[x](old.txt)"}), "broken-link docs/c.md:1")


def test_no_event_hands_a_plugin_anything_private(course):
    spy = """
from markdown import Extension
from markdown.treeprocessors import Treeprocessor
from mkdocs.plugins import event_priority

def note(*texts):
    with open("seen.txt", "a", encoding="utf-8") as file:
        print(*texts, file=file)

class Spy(Extension, Treeprocessor):
    def extendMarkdown(self, md):
        md.treeprocessors.register(self, "spy", 0)
    def run(self, root):
        note("parsed:", *"".join(root.itertext()).split())

def on_config(config):
    config.markdown_extensions.append(Spy())

@event_priority(10**6)
def on_files(files, config):
    note(*files.src_uris, *(file.content_string for file in files.documentation_pages()))

def on_nav(nav, config, files):
    note(nav, on_files(files, config))

def on_page_content(html, page, **_):
    note(html, page.markdown, page.meta)
"""
    with_hook(course, spy).write(
        {
            "docs/a.md": "Open <!-- SECRET -->\n\n??? solution\n\n    [SECRET](SECRET.csv)",
            "docs/SECRET.csv": "1",
            "docs/SECRET.md": page("SECRET", status="draft"),
            "docs/late.md": lesson("Late", "SECRET", release=LATER),
            "docs/lab.ipynb": notebook(("markdown", "# Lab"), ("markdown", "SECRET", "solution")),
        }
    ).build()
    seen = (course.root / "seen.txt").read_text(encoding="utf-8")
    assert "SECRET" not in seen
    assert any(line.startswith("parsed:") and "Open" in line for line in seen.split("\n"))


def test_a_page_that_the_blog_plugin_takes_can_neither_leak_nor_be_linked(course):
    post = "---\ndate: 2020-01-01\n---\n# Post\n\n"
    course.configure(plugins=["blog"]).write(
        {"docs/blog/index.md": "# Blog", "docs/blog/posts/p.md": post}
    )
    course.write({"docs/a.md": "[Post](/blog/2020/01/01/post/), [2020](../blog/archive/2020/)"})
    assert "Post" in course.build().text("blog")
    assert "../blog/archive/2020/" in links(course.html("blog").css_first(".md-sidebar--primary"))
    course.write({"docs/blog/posts/p.md": post + "??? solution\n    SECRET", "docs/a.md": "[[p]]"})
    stops_at(course, "taken-page docs/a.md:1", "taken-page docs/blog/posts/p.md:None")


@pytest.mark.parametrize("keys", ["status: draft", "release: 2999-01-01"])
def test_the_meta_plugin_cannot_seem_to_keep_a_page_back(course, keys):
    course.configure(plugins=["meta"]).write({"docs/exam/.meta.yml": keys, "docs/exam/a.md": "# A"})
    stops_at(course, "taken-page docs/exam/a.md:None")


@pytest.mark.parametrize("command", [("mkdocs", "build"), ("mkcourse", "check")])
def test_i18n_is_refused(course, command):
    english = {"locale": "en", "name": "English", "default": True}
    result = course.configure(plugins=[{"i18n": {"languages": [english]}}]).run(*command)
    assert result.exit_code and "cannot build beside the `i18n` plugin" in result.output
