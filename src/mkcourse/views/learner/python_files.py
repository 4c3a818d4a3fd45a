"""The files that let exercises run in a browser. A site with no such exercise has none of them."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

import mkcourse.exercises
from mkcourse.course.model import Page
from mkcourse.exercises.model import Exercise
from mkcourse.linking.exercises import needs_of, runnable_on, runs_exercises
from mkcourse.linking.site import Site
from mkcourse.linking.urls import LINKED_FILES
from mkcourse.notebooks.learner_copies import learner_copy
from mkcourse.views.assets import ASSETS_FOLDER, files_in
from mkcourse.web.templating import FOLDER

RUNTIME = f"{ASSETS_FOLDER}/exercise"
MANIFEST = f"{RUNTIME}/python.json"
_INPUTS = f"{LINKED_FILES}/exercises"
_PYODIDE_FILES = ("pyodide.asm.wasm", "python_stdlib.zip")
_OUR_MODULES = ("worker.py", "runner.py", "isolation.py", "plot_backend.py")

Source = Path | bytes


def runtime_uris(site: Site) -> Iterable[str]:
    return [*_scripts(), *site.derived(_python)] if site.derived(runs_exercises) else []


def runtime_at(site: Site, uri: str) -> Source | None:
    """One of our scripts, a wheel, or the manifest that lists the wheels."""
    if not uri.startswith(RUNTIME) or not site.derived(runs_exercises):
        return None
    return _scripts().get(uri) or site.derived(_python).get(uri)


def input_uris(site: Site) -> Iterable[str]:
    return site.derived(_inputs)


def input_at(site: Site, uri: str) -> Source | None:
    return site.derived(_inputs).get(uri) if uri.startswith(_INPUTS) else None


def input_files(site: Site, page: Page, exercise: Exercise) -> dict[str, tuple[str, Source]]:
    """For the path of each file that the exercise reads, its place in the site and its content."""
    files = {}
    for path in needs_of(site, page, exercise).files:
        file = site.project.root / path
        copy = None if site.privacy.shows_solutions_in(path) else learner_copy(path, file)[0]
        source = file if copy is None else copy
        files[path] = f"{_INPUTS}/{_sha256(source)[:20]}{PurePosixPath(path).suffix}", source
    return files


def download(uri: str, source: Source) -> dict[str, Any]:
    """What the browser must know of a file to show its progress, and to trust a stored copy."""
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    return {"url": quote(uri), "size": size, "sha256": _sha256(source)}


def _sha256(source: Source) -> str:
    from mkcourse.exercises.wheels import sha256_of

    return hashlib.sha256(source).hexdigest() if isinstance(source, bytes) else sha256_of(source)


@cache
def _scripts() -> Mapping[str, Path]:
    return files_in(FOLDER / "exercise")


def _inputs(site: Site) -> dict[str, Source]:
    files = (input_files(site, p, each) for p in site.pages for each in runnable_on(site, p))
    return dict(file for each in files for file in each.values())


def _python(site: Site) -> dict[str, Source]:
    """The wheels, and a manifest that is also Pyodide's lock file."""
    from mkcourse.exercises import pyodide

    needs = (needs_of(site, page, each) for page in site.pages for each in runnable_on(site, page))
    wheels = {name: wheel for each in needs for name, wheel in each.wheels.items()}
    files: dict[str, Source] = {}
    packages = {}
    for name, wheel in sorted(wheels.items()):
        uri = f"{RUNTIME}/wheels/{wheel.file.name}"
        files[uri] = wheel.file
        packages[name] = download(uri, wheel.file) | {
            "name": name,
            "version": wheel.version,
            "file_name": wheel.file.name,
            "imports": wheel.package.modules,
            "depends": wheel.package.depends,
            "install_dir": pyodide.lock()["packages"].get(name, {}).get("install_dir", "site"),
        }
    ours = Path(mkcourse.exercises.__file__).parent
    manifest = {
        "info": pyodide.lock()["info"],
        "packages": packages,
        "runtime": {
            name: download(f"{ASSETS_FOLDER}/vendor/pyodide/{name}", pyodide.FOLDER / name)
            for name in _PYODIDE_FILES
        },
        "modules": {name: (ours / name).read_text(encoding="utf-8") for name in _OUR_MODULES},
    }
    return files | {MANIFEST: json.dumps(manifest, separators=(",", ":")).encode()}
