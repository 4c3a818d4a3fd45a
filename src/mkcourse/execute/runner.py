"""The package's entry point: gives a notebook's `Run`, from the cache or from a kernel."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mkcourse.execute.faults import STOPPED
from mkcourse.execute.fingerprints import Subject
from mkcourse.execute.launchers import Launchers
from mkcourse.execute.outputs import fingerprint, tidy
from mkcourse.execute.program import Program
from mkcourse.execute.records import Records
from mkcourse.notebooks.imports import imported
from mkcourse.notebooks.model import Notebook, Run

if TYPE_CHECKING:
    from mkcourse.execute.batch import Batch


class Runner:
    """Runs notebooks and caches the results. While one thread is in `run`, others may call in."""

    def __init__(self, root: Path, cache_folder: Path, timeout: int) -> None:
        self._root, self._cache_folder, self._timeout = root.resolve(), cache_folder, timeout
        self._records = Records(self._root, cache_folder / "runs", timeout)
        self._launchers = Launchers()
        self._batches: set[Batch] = set()

    def all_cached(self, notebooks: Iterable[Notebook]) -> dict[str, Run | None]:
        """Each notebook's run if it is up to date, or else None. It starts no kernel."""
        known: dict[Subject, str] = {}  # notebooks depend on much the same files
        return {notebook.path: self.cached(notebook, known) for notebook in notebooks}

    def cached(self, notebook: Notebook, known: dict[Subject, str] | None = None) -> Run | None:
        if not notebook.execute:
            return _saved_run(notebook, self._root)
        program = Program.of(notebook)
        if not program.steps:
            return Run()
        record = self._records.current(program, known)
        return record.as_run(program) if record else None

    def run(self, notebooks: Sequence[Notebook], *, progress: bool) -> dict[str, Run]:
        """Every notebook's run by its path, starting kernels only for those that need one.

        Give it all of a course's notebooks: an up-to-date one may read what another will write.
        """
        cached = self.all_cached(notebooks)
        runs = {path: run for path, run in cached.items() if run}
        if len(runs) == len(cached):
            return runs

        from mkcourse.execute.batch import Batch, Stopped

        programs = [Program.of(notebook) for notebook in notebooks if notebook.execute]
        programs = sorted((each for each in programs if each.steps), key=lambda each: each.path)
        batch = Batch(self._records, self._launchers, self._timeout, progress)
        self._batches.add(batch)
        try:
            records = batch.run(programs, self._cache_folder / "running.lock")
            runs |= {each.path: records[each.path].as_run(each) for each in programs}
        except Stopped:
            self._launchers.close()
            for each in programs:
                runs.setdefault(each.path, Run(findings=(STOPPED.finding(each),), state="failed"))
        except BaseException:  # Ctrl-C, above all
            self.close()
            raise
        finally:
            self._batches.discard(batch)
        return {path: runs[path] for path in cached}

    def close(self) -> None:
        """Ends every kernel. A `run` under way gives failures that are not remembered."""
        for batch in list(self._batches):
            batch.stop.set()
        self._launchers.close()

    def prune(self) -> None:
        self._records.prune()


def _saved_run(notebook: Notebook, root: Path) -> Run:
    """A `Run` of the outputs saved in the file. Its inputs are the helpers that it imports."""
    folder = (root / notebook.path).parent
    files = (file for pattern in ("*.py", "*/*.py") for file in folder.glob(pattern))
    helpers = [file.relative_to(root).as_posix() for file in files]
    cells = [cell for cell in notebook.cells if cell.kind == "code"]
    outputs = {cell.number: tidy(cell.saved_outputs, root) for cell in cells}
    inputs = {cell.number: imported(root, cell.source, helpers) for cell in cells}
    return Run(outputs, inputs, fingerprint=fingerprint(outputs), state="saved")
