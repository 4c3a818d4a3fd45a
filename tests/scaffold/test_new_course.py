import json
import subprocess
import sys
from importlib.metadata import PathDistribution

import pytest
import yaml


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def empty(course, tmp_path):
    course.root = tmp_path / "a new cöurse"
    course.site = course.root / "site"
    course.root.mkdir()
    return course


def test_the_starter_has_no_finding_and_shows_each_feature(empty):
    assert "Note" not in empty.run("mkcourse", "init").output
    assert empty.findings("--strict") == []
    empty.build()

    lesson = "1-birthdays/2-the-chance-of-a-match"
    for words in ("Lesson 2", "one half at 23 people", "Figure 2", "Diaconis and Mosteller"):
        assert words in empty.text(lesson)
    for selector in ("math", "figure img", "course-slider", "details", "a[href*=glossary]"):
        assert empty.article(lesson).css_first(selector), selector
    for words in ("Theorem 1 of Lesson 1", "Write Equation 1", "Exercise 1", "In Table 1"):
        assert words in empty.text(lesson)
    assert "120 has 7140 of them" in empty.text("1-birthdays/1-counting-pairs")
    assert "Week 1" in empty.text("schedule")
    assert empty.files_holding("Why a small room is enough")
    assert not empty.files_holding("The exact answer")
    assert not empty.files_holding("Ask for guesses")
    workflow = yaml.safe_load((empty.root / ".github/workflows/course.yml").read_bytes())
    assert workflow["permissions"] == {}


def test_the_starters_week_follows_term_start(empty):
    empty.run("mkcourse", "init")
    config = (empty.root / "mkdocs.yml").read_text(encoding="utf-8")
    top, start, settings = config.partition("# extra:")
    settings = (start + settings).replace("\n# ", "\n")[2:].replace("2027-09-06", "2031-01-06")
    empty.write({"mkdocs.yml": top + settings}).build()
    assert "6 January 2031" in empty.text("schedule")
    assert b"20310106" in empty.published()["calendar.ics"]


def test_a_new_course_is_started_without_importing_mkdocs(tmp_path):
    code = "import sys, pathlib, mkcourse.scaffold as s; s.start_course(pathlib.Path())"
    code += "; sys.exit('mkdocs' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 0


def test_a_second_run_changes_nothing(empty):
    empty.run("mkcourse", "init", "new/course")
    before = files_in(empty.root)
    assert "Nothing was changed" in empty.run("mkcourse", "init", "new/course").output
    assert files_in(empty.root) == before


@pytest.mark.parametrize(
    "own",
    [
        {"docs/index.md": "# Mine\n", ".gitignore": "mine\n"},
        {"refs.bib": "", "requirements.txt": "scipy\n"},
        {"notebooks/helper.py": "", "hooks/course.py": "MINE = 1\n"},
    ],
)
def test_a_folder_with_files_keeps_them_and_gets_no_sample(empty, own):
    before = files_in(empty.write(own).root)
    assert "Left out the sample" in empty.run("mkcourse", "init").output
    assert before.items() <= files_in(empty.root).items()
    assert not (empty.root / "docs/1-birthdays").exists()
    assert empty.problems() == []


def test_a_file_in_the_way_is_named(empty):
    result = empty.write({"hooks": ""}).run("mkcourse", "init")
    assert result.exit_code == 2
    assert "hooks" in result.output


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123"}}


@pytest.mark.parametrize(
    ("origin", "url"),
    [
        ({"url": "https://example.org/a.git", **GIT}, "git+https://example.org/a.git@abc123"),
        ({"url": "https://me:key@example.org/a", **GIT}, "git+https://example.org/a@abc123"),
        ({"url": "ssh://git@example.org/a", **GIT}, "git+ssh://git@example.org/a@abc123"),
        (
            {"url": "https://example.org/a", "subdirectory": "b", **GIT},
            "git+https://example.org/a@abc123#subdirectory=b",
        ),
        ({"url": "https://example.org/a.whl?k=1", "archive_info": {}}, "https://example.org/a.whl"),
        ({"url": "file:///a.whl", "archive_info": {}}, "REPLACE-WITH-ITS-URL"),
        ({"url": "file:///a", "dir_info": {"editable": True}}, "REPLACE-WITH-ITS-URL"),
        (None, "REPLACE-WITH-ITS-URL"),
    ],
)
def test_the_requirement_is_where_this_copy_came_from(empty, tmp_path, monkeypatch, origin, url):
    if origin:
        (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    installed = [PathDistribution(tmp_path)]
    monkeypatch.setattr("mkcourse.scaffold.requirements.distributions", lambda name: installed)
    output = empty.run("mkcourse", "init").output
    assert (empty.root / "requirements.txt").read_text().splitlines()[-1] == f"mkcourse @ {url}"
    assert ("requirements.txt" in output) == url.startswith("REPLACE")
