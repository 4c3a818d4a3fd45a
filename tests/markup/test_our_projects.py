"""The starter code of our own projects."""

import subprocess
import sys

import pytest

from courses import REPOSITORY


@pytest.mark.parametrize(
    "project", sorted((REPOSITORY / "docs/projects").glob("[0-9]*.md")), ids=lambda p: p.stem
)
def test_our_starter_code_runs_as_copied_from_its_page(our_site, tab, host, project):
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.goto(f"{host(our_site)}projects/{project.stem}/")
    tab.locator("[data-clipboard-target]").first.click()
    code = tab.evaluate("navigator.clipboard.readText()")
    assert f"```python\n{code}\n```" in project.read_text(encoding="utf-8")
    subprocess.run([sys.executable, "-c", code], check=True)
