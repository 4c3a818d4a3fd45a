"""Compares `mkcourse export book` with one print of the same pages. Run it in a course."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import psutil

from mkcourse.export.book import show_book
from mkcourse.export.chromium import viewer
from mkcourse.export.pdf import as_pdf
from mkcourse.hook.loading import load_site
from mkcourse.linking.book_parts import book_parts
from mkcourse.views.book.document import write_book

RUNS = 3
times: dict[str, list[tuple[float, float]]] = defaultdict(list)


@contextmanager
def timed(job: str) -> Iterator[None]:
    """CPU time is sampled from each process, since Chromium does not wait for all of its own."""
    used: dict[int, float] = {}
    is_over = Event()

    def sample() -> None:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                used[child.pid] = sum(child.cpu_times()[:2])

    def keep_sampling() -> None:
        while not is_over.wait(0.1):
            sample()

    sample()
    before, started = sum(used.values()) + time.thread_time(), time.perf_counter()
    (sampler := Thread(target=keep_sampling, daemon=True)).start()
    yield
    wall = time.perf_counter() - started
    is_over.set()
    sampler.join()
    sample()
    times[job].append((wall, sum(used.values()) + time.thread_time() - before))


def main() -> None:
    site = load_site(None, "learner", execute=True)
    html = write_book(site, book_parts(site), site.settings.paper)
    program = Path(sys.executable).with_name("mkcourse")
    for _ in range(RUNS):
        with timed("One print, with Chromium's start"), viewer(site, online=False) as chromium:
            tab = show_book(chromium, html)
            with timed("Its print call alone"):
                as_pdf(tab)
        with tempfile.TemporaryDirectory() as folder, timed("`mkcourse export book`"):
            subprocess.run([program, "export", "book", "-o", f"{folder}/book.pdf"], check=True)
    for job, runs in times.items():
        wall, cpu = map(statistics.median, zip(*runs, strict=True))
        print(f"| {job} | {wall:.1f} s | {cpu:.1f} s |")


if __name__ == "__main__":
    main()
