import os
import subprocess
import sys

import pytest


def test_text_shows_the_place_the_line_and_the_hint(course):
    course.write({"docs/acorns.md": "", "docs/b.md": "# B\n\nSee [[acrons]]."})
    result = course.run("mkcourse", "check")
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "docs/b.md:3: error: No page has the id `acrons`. [unknown-id]",
        "  3 | See [[acrons]].",
        "  hint: Did you mean `acorns`?",
        "",
        "1 error.",
    ]


def test_annotations_keep_an_authors_text_as_text(course, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(course.root.parent))
    course.write({"docs/a,b.md": '<a href="x%0A\n::error::y">z</a>'})
    line, _ = course.run("mkcourse", "check", "--format", "github").stdout.splitlines()
    assert line.startswith("::error file=course/docs/a%2Cb.md,line=1,title=broken-link::")
    assert line.partition("broken-link::")[2].startswith("docs/a,b.md:1: ")
    assert "x%250A%0A::error::y" in line


@pytest.mark.parametrize("form", ["text", "github", "json"])
def test_a_pipe_that_lacks_a_character_gets_its_escape(course, form):
    course.write({"docs/a.md": "[[λ]]"})
    result = subprocess.run(
        [sys.executable, "-c", "from mkcourse.cli import main; main()", "check", "--format", form],
        cwd=course.root,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert rb"`\u03bb`" in result.stdout and b"Traceback" not in result.stderr


@pytest.mark.parametrize(("arguments", "code"), [((), 0), (("--strict",), 1)])
def test_a_warning_fails_only_a_strict_check(course, arguments, code):
    assert (
        course.write({"docs/a.md": "x[^n]"}).run("mkcourse", "check", *arguments).exit_code == code
    )


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"mkdocs.yml": "site_name: [x"}, "mkdocs.yml:1"),
        ({"mkdocs.yml": "site_name: x"}, "mkcourse init"),
        ({"hooks/course.py": "import nothing_like_it"}, "nothing_like_it"),
    ],
)
def test_a_check_that_cannot_run_says_why(course, files, cause):
    result = course.write(files).run("mkcourse", "check")
    assert (result.exit_code, cause in result.stderr) == (2, True)
