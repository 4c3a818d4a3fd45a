"""The starter on a plain web server, and the steps of its workflow."""

import os
import posixpath
import re
import subprocess
import sys

import pytest
import yaml

from courses import REPOSITORY
from mkcourse.scaffold.new_course import STARTER

WORKFLOW = ".github/workflows/course.yml"
PAGES = "https://me.example/trees"


def steps(root):
    return yaml.safe_load((root / WORKFLOW).read_bytes())["jobs"]["build"]["steps"]


def test_every_module_that_a_script_imports_is_published_as_js(course):
    files = course.build().published()
    imported = [
        posixpath.normpath(posixpath.join(posixpath.dirname(uri), name))
        for uri, data in files.items()
        if uri.startswith("assets/course/scripts/")
        for name in re.findall(r'(?:from |import\(?) ?"(\.[^"]+)"', data.decode())
    ]
    assert any("/vendor/" in uri for uri in imported)
    assert [uri for uri in imported if uri not in files or not uri.endswith(".js")] == []


@pytest.mark.parametrize(
    ("name", "line", "address"),
    [
        ("mkdocs.yml", "", PAGES),
        ("mkdocs.yaml", "site_url:", PAGES),
        ("mkdocs.yaml", "INHERIT: base.yml", "https://own.example"),
    ],
)
def test_the_workflow_fills_in_a_missing_site_url(course, name, line, address):
    config = (course.root / "mkdocs.yml").read_text(encoding="utf-8")
    (course.root / "mkdocs.yml").unlink()
    course.write({name: config + line, "base.yml": "site_url: https://own.example/"})
    (script,) = [step["run"] for step in steps(STARTER) if step.get("shell") == "python"]
    environment = os.environ | {"URL": PAGES}
    subprocess.run([sys.executable, "-c", script], cwd=course.root, env=environment, check=True)
    assert course.build().html().css_first("link[rel=canonical]").attrs["href"] == f"{address}/"


def test_the_workflow_uploads_well_known_files(course):
    course.write({"docs/.well-known/security.txt": "Contact: me"})
    assert ".well-known/security.txt" in (
        course.configure(exclude_docs="!.well-known").build().published()
    )
    assert steps(STARTER)[-1]["with"]["include-hidden-files"]


def test_our_own_workflow_publishes_as_the_starters_does():
    assert steps(REPOSITORY)[-5:] == steps(STARTER)[-5:]
