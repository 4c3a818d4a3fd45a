"""A broken mkdocs.yml is reported with its line and cause. The preview shows the same finding."""

import pytest

START = "site_name: Trees\nhooks:\n  - hooks/course.py\ntheme:\n  name: material\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (" features: []", 6, "not valid YAML"),
        ("nav: [index.md\n\nextra:\n  a: 1", 6, "not valid YAML"),
        ("copyright: 'Ann\n\nextra:\n  a: 1", 6, "not valid YAML"),
        ("extra:\n\ta: 1", 7, "not tabs"),
        ("copyright: Ann: Oak", 6, "quotes"),
        ("extra:\n  a: *nothing", 7, "undefined alias"),
        ("extra:\n  a: !!python/name:no_such.thing", 7, "no_such"),
        ("plugins:\n  - search\n  - tagz", 8, "not installed"),
        ("plugins:\n  - search:\n      enabled: true\n      lang: 3", 9, "lang"),
        ("markdown_extensions:\n  - toc\n  - no_such", 8, "No module named"),
        ("\nuse_directory_urls: sometimes", 7, "bool"),
        ("docs_dir: pages", 6, "isn't an existing directory"),
        ("strict: true\nsite_nmae: Oaks", 7, "Unrecognised"),
        ("INHERIT: none.yml", 6, "does not exist"),
        ("copyright: \udce9", 6, "not UTF-8"),
    ],
)
def test_the_line_and_the_cause_are_named(course, text, line, cause):
    course.write({"mkdocs.yml": f"{START}{text}\n".encode(errors="surrogateescape")})
    result = course.run("mkcourse", "check")
    said = result.stderr.splitlines()[-1]
    assert result.exit_code == 2
    assert said.startswith(f"Error: mkdocs.yml:{line}: ")
    assert cause in said


@pytest.mark.parametrize("text", ["extra: {}\nnav: [a", "extra: {}\nsite_url: 3"])
def test_so_is_an_inherited_file(course, text):
    course.write({"base/site.yml": text}).configure(INHERIT="base/site.yml")
    assert "Error: base/site.yml:2: " in course.run("mkcourse", "check").stderr


def test_and_the_line_of_a_hook_that_fails(course):
    course.write({"hooks/course.py": "from mkcourse.hook import *\nnothing"})
    assert "Error: hooks/course.py:2: " in course.run("mkcourse", "check").stderr
