"""Runs notebooks beside the preview, so that no page edit waits for one."""

from collections.abc import Callable
from threading import Thread

from mkcourse.linking.site import Site
from mkcourse.notebooks.model import Notebook
from mkcourse.pipeline import Pipeline


def _code(notebook: Notebook) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.kind == "code"]


class BackgroundRuns:
    def __init__(self, when_done: Callable[[], None]) -> None:
        self._when_done = when_done
        self._running: dict[str, list[str]] = {}

    def follow(self, pipeline: Pipeline, site: Site) -> None:
        """Runs the notebooks that are waiting, or stops a run whose code has been edited."""
        if not self._running and site.waiting:
            self._running = {path: _code(notebook) for path, notebook in site.waiting.items()}
            Thread(target=self._run, args=(pipeline, site), daemon=True).start()
        elif any(self._is_outdated(site, *running) for running in self._running.items()):
            pipeline.close()

    def _is_outdated(self, site: Site, path: str, code: list[str]) -> bool:
        if path not in site.documents:
            return True
        return _code(site.documents[path].notebook) != code

    def _run(self, pipeline: Pipeline, site: Site) -> None:
        try:
            pipeline.run_notebooks(site)
        finally:
            self._running = {}
        self._when_done()
