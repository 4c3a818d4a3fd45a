import json
import shutil
import sys
from pathlib import Path

import pytest

from mkcourse.cache import Cache
from mkcourse.execute.launchers import Launcher, Launchers
from mkcourse.execute.runner import Runner
from mkcourse.notebooks.reading import is_notebook, read_notebook


class Lab:
    """A course's folder. Each `build` has a new `Runner`, as each command has."""

    def __init__(self, root, launchers, starts):
        self.root, self.launchers, self._starts = root, launchers, starts

    def write(self, name, text):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def notebook(self, name, *cells, **metadata):
        """A cell is its code, or a dict of what differs from an empty code cell."""
        blank = {"cell_type": "code", "metadata": {}, "source": "", "outputs": []}
        cells = [blank | (cell if isinstance(cell, dict) else {"source": cell}) for cell in cells]
        document = {"nbformat": 4, "metadata": metadata, "cells": cells}
        self.write(f"notebooks/{name}.ipynb", json.dumps(document))

    def notebooks(self):
        files = sorted(filter(is_notebook, (self.root / "notebooks").rglob("*")))
        cache = Cache(self.root / ".cache/reading")
        return [read_notebook(self.root, f.relative_to(self.root).as_posix(), cache) for f in files]

    def runner(self, timeout=60):
        runner = Runner(self.root, self.root / ".cache/notebooks", timeout)
        runner._launchers = self.launchers  # shared, to spare each test two seconds of imports
        return runner

    def build(self, runner=None):
        """The runs by name. `starts` is then the number of kernels that they took."""
        self._starts.clear()
        runs = (runner or self.runner()).run(self.notebooks(), progress=False)
        self.starts = len(self._starts)
        return {Path(path).stem: run for path, run in runs.items()}

    def printed(self, name="n"):
        return self.text(self.build()[name])

    @staticmethod
    def text(run):
        assert run.findings == ()
        outputs = [output for cell in run.outputs.values() for output in cell]
        return "".join(output.get("text", "") for output in outputs).strip()

    def stale(self):
        runner = self.runner()
        return {Path(each.path).stem for each in self.notebooks() if not runner.cached(each)}

    def moved(self, root):
        shutil.copytree(self.root, root, copy_function=shutil.copyfile)
        shutil.rmtree(self.root)
        return Lab(root, self.launchers, self._starts)


@pytest.fixture(scope="session")
def launchers():
    launchers = Launchers()
    yield launchers
    launchers.close()


@pytest.fixture
def supervised():
    if sys.platform != "linux":
        pytest.skip("only Linux shows a kernel's system calls")


@pytest.fixture
def unsupervised(monkeypatch):
    """As on macOS and Windows."""
    monkeypatch.setattr("mkcourse.execute.launchers.CAN_SUPERVISE", False)


@pytest.fixture(params=["supervised", "unsupervised"])
def either_way(request):
    request.getfixturevalue(request.param)


@pytest.fixture
def lab(tmp_path, launchers, monkeypatch):
    starts, start = [], Launcher.start

    def counted(self, **request):
        starts.append(request)
        return start(self, **request)

    monkeypatch.setattr(Launcher, "start", counted)
    return Lab(tmp_path / "course", launchers, starts)
