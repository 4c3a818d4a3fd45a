"""Which notebooks are running, on standard error: a bar on a terminal, and lines in a log."""

import sys
from typing import Any


class Progress:
    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        self._running: list[str] = []
        self._total = self._begun = 0
        self._bar: Any = None

    def __enter__(self) -> None:
        if self._enabled and sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            self._bar = progress.Progress(
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeElapsedColumn(),
                progress.TextColumn("{task.description}", markup=False),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._task = self._bar.add_task("")
            self._bar.start()

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def expect(self, count: int) -> None:
        self._total = count

    def start(self, path: str) -> None:
        if self._enabled and not self._bar:
            sys.stderr.write(f"Running {path}\n")
        self._running.append(path)
        self._begun += 1
        self._draw()

    def finish(self, path: str) -> None:
        self._running.remove(path)
        self._draw()

    def _draw(self) -> None:
        if self._bar:
            running = list(self._running)
            self._bar.update(
                self._task,
                description=", ".join(path.rpartition("/")[2] for path in running),
                completed=self._begun - len(running),
                total=max(self._total, self._begun),
            )
