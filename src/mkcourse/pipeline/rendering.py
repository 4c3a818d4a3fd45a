"""Renders the pages that the cache lacks, on every core when there are many."""

import os
import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from mkcourse.cache import Cache, digest
from mkcourse.course.documents import Document
from mkcourse.course.source import PageSource
from mkcourse.markup.dialect import Dialect
from mkcourse.markup.rendered_page import RenderedPage
from mkcourse.pipeline.tuning import tune_process

if TYPE_CHECKING:
    from mkcourse.markup.renderer import Renderer

PAGES_WORTH_A_PROCESS = 50
CHUNK = 8  # pages


class Rendering:
    def __init__(self, dialect: Dialect, templates_fingerprint: str, cache: Cache) -> None:
        self.dialect, self._cache = dialect, cache
        self._key = ""
        if dialect.is_pure:  # without the folder's path, so that a clone elsewhere hits too
            self._key = digest(
                pickle.dumps(replace(dialect, templates=None)), templates_fingerprint
            )

    def render(self, documents: Mapping[str, Document]) -> dict[str, RenderedPage]:
        if not self._key:
            return {path: self.renderer.render(d.page_source) for path, d in documents.items()}
        keys = {path: self._key + document.fingerprint for path, document in documents.items()}
        found = {path: self._cache.get(key) for path, key in keys.items()}
        page_sources = [documents[path].page_source for path, page in found.items() if not page]
        for source, rendered in self._render_all(page_sources):
            self._cache.put(keys[source.path], rendered)
            found[source.path] = rendered
        return {path: rendered for path, rendered in found.items() if rendered}

    def render_one(self, document: Document) -> RenderedPage:
        return self.render({document.path: document})[document.path]

    @cached_property
    def renderer(self) -> "Renderer":
        return _renderer(self.dialect, self._cache)

    def _render_all(
        self, page_sources: Sequence[PageSource]
    ) -> Iterator[tuple[PageSource, RenderedPage]]:
        workers = min(os.cpu_count() or 1, len(page_sources) // PAGES_WORTH_A_PROCESS)
        if workers < 2:
            yield from ((each, self.renderer.render(each)) for each in page_sources)
            return
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        # Not forked: this process may have threads, and V8.
        spawn = get_context("spawn")
        pool = ProcessPoolExecutor(workers - 1, spawn, _start_worker, (self.dialect,))
        try:
            chunks = [page_sources[n : n + CHUNK] for n in range(0, len(page_sources), CHUNK)]
            tasks = [pool.submit(_render_in_worker, chunk) for chunk in chunks]
            # This process works too, from the other end, until it meets the pool.
            while tasks and tasks[-1].cancel():
                tasks.pop()
                yield from ((each, self.renderer.render(each)) for each in chunks.pop())
            for chunk, task in zip(chunks, tasks, strict=True):
                yield from zip(chunk, task.result(), strict=True)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _renderer(dialect: Dialect, cache: Cache | None = None) -> "Renderer":
    from mkcourse.markup.renderer import Renderer
    from mkcourse.markup.slides.layout import lay_out

    return Renderer(dialect, layouts={"deck": lay_out}, cache=cache)


_worker: list["Renderer"] = []


def _start_worker(dialect: Dialect) -> None:
    tune_process()
    _worker.append(_renderer(dialect))


def _render_in_worker(page_sources: Sequence[PageSource]) -> list[RenderedPage]:
    return list(map(_worker[0].render, page_sources))
