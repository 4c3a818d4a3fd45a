import json
from pathlib import Path

import pytest
import yaml

from mkcourse.cache import Cache, digest
from mkcourse.execute.runner import Runner
from mkcourse.notebooks.display import display_notebook
from mkcourse.notebooks.model import Run
from mkcourse.notebooks.reading import read_notebook
from mkcourse.web.templating import FOLDER, Templates

WORDS = yaml.safe_load((FOLDER / "words.yml").read_text(encoding="utf-8"))


class Bench:
    """One notebook in a course's folder, taken as far as its `Display`."""

    def __init__(self, root: Path, overrides: Path | None = None):
        self.root, self.cache = root, Cache(root / ".cache")
        self.templates = Templates(overrides, WORDS)

    def write(self, *cells, path="notebooks/n.ipynb", metadata=None):
        """A cell is its code, or a dict with `code` or `markdown`, and perhaps `tags`."""
        entries = []
        for cell in ({"code": each} if isinstance(each, str) else each for each in cells):
            kind = "code" if "code" in cell else "markdown"
            own = {"metadata": {"tags": cell.get("tags", []), "author": "private"}}
            extras = {key: cell[key] for key in ("outputs", "attachments") if key in cell}
            entries.append({"cell_type": kind, "source": cell[kind], **own, **extras})
        self.add(path, json.dumps({"nbformat": 4, "metadata": metadata or {}, "cells": entries}))
        return read_notebook(self.root, path, self.cache)

    def add(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def run(self, notebook):
        runner = Runner(self.root, self.root / ".cache", timeout=120)
        try:
            run = runner.run([notebook], progress=False)[notebook.path]
        finally:
            runner.close()
        assert run.findings == ()
        return run

    def display(self, notebook, run):
        return display_notebook(notebook, run, self.templates, self.cache)

    def show_saved(self, *cells):
        notebook = self.write(*cells)
        outputs = {cell.number: cell.saved_outputs for cell in notebook.cells}
        fingerprint = digest(repr(outputs))
        run = Run(outputs, fingerprint=fingerprint, state="saved")
        return self.display(notebook, run)


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "course")


@pytest.fixture(scope="session")
def new_bench(tmp_path_factory):
    return lambda overrides=None: Bench(tmp_path_factory.mktemp("course"), overrides)
