"""What other plugins are given, and the audit of what they write."""

import pytest

from courses import Course, lesson, page

INSTRUCTOR = {"MKCOURSE_AUDIENCE": "instructor"}
KEY = 'The "größte" ring is < 3 mm & the oak\'s last, so count_rings(x) gives up early.'
LESSON = f"""Count the rings of the oak on the table.[^a]

??? solution

    {KEY}
"""
WRITER = """
import gzip, html, io, json, sqlite3, tarfile, zipfile
from pathlib import Path
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

def on_post_build(config):
    site, text = Path(config.site_dir), Path("docs/a.md").read_text(encoding="utf-8")
    {}
"""
FORMS = {
    "raw.txt": "file.write_text(text, 'utf-8')",
    "cut.html": "file.write_text(f'<meta content=\"{html.escape(text[:-25])}\">', 'utf-8')",
    "feed.xml": "file.write_text(html.escape(html.escape(text)), 'utf-8')",
    "feed.json": "file.write_text(json.dumps(json.dumps(html.escape(text))))",
    "code.html": "file.write_text(highlight(text, PythonLexer(), HtmlFormatter()), 'utf-8')",
    "wide.txt": "file.write_text(text, 'utf-16')",
    "a.gz": "file.write_bytes(gzip.compress(text.encode()))",
    "a.tgz": "t = tarfile.open(file, 'w:gz'); t.add('docs/a.md', 'a.md'); t.close()",
    "a.apkg": "d = sqlite3.connect(':memory:'); d.execute('create table n(a, b)'); "
    "d.execute('insert into n values(?, ?)', ('x', text)); z = zipfile.ZipFile(file, 'w', 8); "
    "z.writestr('collection.anki2', d.serialize()); z.close()",
}


def with_hook(course, code):
    return course.write({"hooks/own.py": code}).configure(hooks=["hooks/course.py", "hooks/own.py"])


@pytest.fixture
def solved(course):
    return course.write({"docs/a.md": f"# A\n\n{LESSON}".replace("[^a]", "")})


@pytest.mark.parametrize("name", FORMS)
def test_a_plugins_leak_stops_the_build_and_both_places_are_named(solved, name):
    before = solved.build().published()
    with_hook(solved, WRITER.format(f"file = site / {name!r}; {FORMS[name]}"))
    result = solved.run("mkdocs", "build")
    assert result.exit_code != 0 and solved.published() == before
    assert "docs/a.md:7" in result.output and f"`{name}" in result.output


@pytest.mark.parametrize(
    "source",
    [
        "# A\n\n??? solution\n\n    HIDDEN1\n",
        "# A\n\n??? solution\n\n    这道题的答案是四十二个年轮\n",
        "# A\n\n<!-- Ask about this in the exam -->\n",
        page("The exam asks for the age of an oak.", status="draft"),
        page("## One\n\n<!-- notes: Pause here and ask the room -->", kind="deck", title="D"),
        "# A\n\n```python\n### BEGIN SOLUTION\nage = count_rings(oak)\n### END SOLUTION\n```\n",
    ],
)
def test_every_kind_of_private_text_is_looked_for_on_every_build(course, source):
    course.write({"docs/a.md": source}).build()
    with_hook(course, WRITER.format("(site / 'a.txt').write_text(text, 'utf-8')"))
    for _ in ("found", "found in the cache"):
        assert "`a.txt`" in course.run("mkdocs", "build").output


def test_a_copy_of_a_source_among_the_authors_files_is_a_leak(solved):
    solved.write({"docs/a.txt": (solved.root / "docs/a.md").read_bytes()})
    assert "`a.txt`" in solved.run("mkdocs", "build").output


def test_text_that_is_public_too_is_no_leak(course):
    code = ["rings = count_the_rings(oak)", "age = rings + years_as_a_seedling"]
    solution = "\n    ".join(
        [
            "??? solution\n",
            "Count the rings of the oak on the table by the door.",
            "Ann Oak (2020). The oaks of the northern forests.",
            "Lesson 1. Rings and their uses",
            *code,
        ]
    )
    task = "Count the *rings* of [the oak](index.md) on the table by the door [@oak]."
    course.write(
        {
            "refs.bib": "@book{oak, title={The oaks of the northern forests}, author={Ann Oak}, "
            "year=2020}",
            "docs/a.md": lesson("Rings and their uses", f"{task}\n\n{solution}"),
            "docs/copy.md": lesson("Rings and their uses", task, status="draft"),
            "docs/starter.py": code[0],
        }
    )
    assert course.run("mkdocs", "build").exit_code == 0


def test_the_rss_plugin_gets_no_private_text(course):
    body = f"<!-- SECRET -->\n{LESSON}\n    SECRET[^b]\n\n[^a]: Gently.\n[^b]: SECRET\n\n"
    question = '??? question "Why?"\n\n    Because.\n'  # which adds a generated page
    course.write({"docs/a.md": lesson("A", body + question, date="2020-01-01")})
    rss = {"rss": {"use_git": False, "abstract_chars_count": 5000}}
    course.configure(site_url="https://trees.example/", plugins=[rss])
    assert course.run("mkdocs", "build").exit_code == 0
    assert "feed_rss_created.xml" in course.files_holding("Count the rings")
    assert "review/index.html" in course.published()
    assert course.files_holding("SECRET") == course.files_holding("gives up early") == []


def test_a_plugin_that_changes_markdown_loses_nothing_that_its_reader_may_see(tmp_path):
    macros = """
from pathlib import Path
def on_page_markdown(markdown, **_):
    return markdown.replace("{{ n }}", "42").replace("{{ key }}", "??? solution\\n\\n    SECRET")
def on_page_content(html, page, config, **_):
    Path(config.site_dir).mkdir(parents=True, exist_ok=True)
    Path(config.site_dir, f"{page.file.name}.txt").write_text(page.markdown)
"""
    body = (
        "| {{ n }} |\n| - |\n<!-- SECRET -->\n| row |\n\n<!-- contents -->\n\n## Part\n\n"
        "`<!-- span -->`\n\n```html\n<!-- fenced -->\n```\n\n    <!-- indented -->\n\n"
        "??? solution\n\n    SECRET is {{ n }}, as in [this](key.md).\n\n{{ key }}\n"
    )
    deck = "## {{ n }}\n\n<!-- align: center -->\n\nText. <!-- notes: SECRET -->\n"
    course = with_hook(Course(tmp_path), macros).write(
        {
            "docs/a.md": lesson("A", body),
            "docs/key.md": "# SECRET\n",
            "docs/d.md": page(deck, kind="deck", title="D"),
        }
    )
    course.build()
    assert course.files_holding("SECRET") == []
    assert [cell.text() for cell in course.article("a").css("th, td")] == ["42", "row"]
    assert course.article("a").css_first("a[href='#part']:not(.headerlink)")
    assert all(f"<!-- {name} -->" in course.text("a") for name in ("span", "fenced", "indented"))
    assert "Text." in course.html("d").css_first(".align-center").text()

    course.build(env=INSTRUCTOR).site = tmp_path / "site-instructor"
    assert "SECRET is 42" in course.text("a") and "d/index.html" in course.files_holding("SECRET")
