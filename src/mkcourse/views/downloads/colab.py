"""The "Open in Colab" link. Colab opens one file on GitHub: every cell, and no other files."""

import posixpath
import re
from dataclasses import replace
from urllib.parse import quote, urljoin

from mkcourse.course.model import Page
from mkcourse.course.project import Project
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Private
from mkcourse.notebooks.model import Run

_GITHUB = r"https?://(?:www\.)?github\.com/([^/]+/[^/]+?)(?:\.git)?"
_COLAB = "https://colab.research.google.com/github"


def colab_for_download(site: Site, uri: str) -> str:
    """The link to a file of the built site, which `site_repository` says is on GitHub."""
    return f"{_COLAB}/{site.settings.site_repository}/{quote(uri)}"


def without_styles(run: Run) -> Run:
    """The run less the inputs that it does as well without."""
    inputs = {
        number: frozenset(path for path in paths if posixpath.basename(path) != "matplotlibrc")
        for number, paths in run.inputs.items()
    }
    return replace(run, inputs=inputs)


def colab_for_source(site: Site, page: Page) -> str | None:
    """The link; None if the notebook needs other files, has private cells or is not on GitHub."""
    notebook, run = site.documents[page.path].notebook, site.documents[page.path].run
    if (
        run.state == "waiting"
        or page.kind == "assignment"  # only its download can be graded
        or notebook.language != "python"
        or not page.path.lower().endswith(".ipynb")
    ):
        return None
    needs_files = any(paths - {page.path} for paths in without_styles(run).inputs.values())
    kinds = {node.visibility for node, _ in site.nodes(page, Private)}
    has_private = not site.readers_see(page) >= kinds | {cell.visibility for cell in notebook.cells}
    on_github = None if needs_files or has_private else _on_github(site.project, page.path)
    return on_github and f"{_COLAB}/{on_github}"


def _on_github(project: Project, path: str) -> str | None:
    """A file as `OWNER/REPO/blob/BRANCH/PATH`. The branch and folder come from `edit_uri`."""
    repository = re.fullmatch(_GITHUB, project.repo_url.rstrip("/"), re.IGNORECASE)
    if not repository:
        return None
    edit = urljoin(f"https://github.com/{repository[1]}/", project.edit_uri.lstrip("/"))
    docs = re.fullmatch(rf"{_GITHUB}/(?:edit|blob|tree)/(.+)", edit)
    if not docs:
        return f"{repository[1]}/blob/HEAD/{quote(path)}"
    file = posixpath.normpath(f"{docs[2]}/{quote(posixpath.relpath(path, project.docs))}")
    # MkDocs says `master` wherever nobody has named a branch.
    return f"{docs[1]}/blob/{re.sub('^master/', 'HEAD/', file)}"
