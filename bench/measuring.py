"""Wall time and peak memory of real commands. Linux only."""

import math
import os
import signal
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

PATIENCE_SECONDS = 90
# Installed packages have their bytecode, and so should a checkout.
_ENVIRONMENT = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: float  # of the largest process

    def __str__(self) -> str:
        if self.seconds == math.inf:
            return f"not shown in {PATIENCE_SECONDS} s"
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"


def median(measures: list[Measure]) -> Measure:
    seconds = statistics.median(measure.seconds for measure in measures)
    return Measure(seconds, max(measure.megabytes for measure in measures))


def _start(root: Path, command: list[str]) -> subprocess.Popen[bytes]:
    with (root.parent / "log.txt").open("wb") as log:
        return subprocess.Popen(command, cwd=root, stdout=log, stderr=log, env=_ENVIRONMENT)


def run(root: Path, command: list[str]) -> Measure:
    started = time.perf_counter()
    process = _start(root, command)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit((root.parent / "log.txt").read_text())
    return Measure(time.perf_counter() - started, usage.ru_maxrss / 1024)


class Server:
    def __init__(self, client: httpx.Client, pid: int) -> None:
        self._client, self._pid = client, pid

    def wait_for(self, url: str, text: str) -> bool:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                response = self._client.get(url)
                if response.is_success and text in response.text:
                    return True
            time.sleep(0.004)
        return False

    def wait_until_idle(self) -> None:
        """As an author's pause would: until it uses under a fifth of a core, with its children."""

        def busy() -> float:
            process = psutil.Process(self._pid)
            return sum(sum(p.cpu_times()[:4]) for p in (process, *process.children(recursive=True)))

        before = -1.0
        while abs((now := busy()) - before) > 0.3:
            before = now
            time.sleep(1.5)

    def edit(self, change: Callable[[int], str], url: str, times: int) -> Measure:
        """`change(n)` saves a file, and gives the text that the page at `url` will then show."""
        measures = []
        for number in range(times):
            self.wait_for(url, "</html>")
            self.wait_until_idle()
            expected = change(number)
            started = time.perf_counter()
            if not self.wait_for(url, expected):
                return Measure(math.inf, 0)
            measures.append(Measure(time.perf_counter() - started, self._peak_megabytes()))
        return median(measures)

    def _peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024


@contextmanager
def serving(root: Path, program: str) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    process = _start(root, [program, "serve", "--dev-addr", address])
    try:
        with httpx.Client(
            base_url=f"http://{address}/", timeout=PATIENCE_SECONDS, trust_env=False
        ) as client:
            yield Server(client, process.pid)
    finally:
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        process.kill()
