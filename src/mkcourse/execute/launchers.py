"""The build's side of `kernel/launcher.py`: which launcher a notebook needs, and talking to it."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mkcourse.cache import digest, installation
from mkcourse.execute.kernel import command_for
from mkcourse.execute.program import PYPLOT, Program
from mkcourse.execute.trace import ABSENT, signature

CAN_FORK = sys.platform == "linux"  # macOS's system libraries do not survive it
CAN_SUPERVISE = sys.platform == "linux"
IDLE_LAUNCHERS_KEPT = 2
LONGEST_SOCKET_FOLDER = 55  # a socket's whole path must fit in about 100 bytes
THREAD_VARIABLES = [f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL")] + [
    "VECLIB_MAXIMUM_THREADS"
]


class NoKernel(Exception):
    """A kernel could not be started, for the reason given."""


class Launcher:
    """A process that has imported slow modules, and starts kernels on request."""

    def __init__(
        self, modules: tuple[str, ...], environment: dict[str, str], folder: Path | None
    ) -> None:
        too_long = len(tempfile.gettempdir()) > LONGEST_SOCKET_FOLDER and os.name == "posix"
        self.scratch = Path(tempfile.mkdtemp(prefix="mkcourse-", dir="/tmp" if too_long else None))
        no_settings = self.scratch / "matplotlibrc"  # in place of the user's personal ones
        no_settings.touch()
        self.users = 0
        self._lock = threading.Lock()
        self._process = subprocess.Popen(
            command_for("launcher", str(self.scratch), *modules),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            cwd=folder or self.scratch,
            env={"MATPLOTLIBRC": str(no_settings), **environment},
            start_new_session=True,  # it must outlast a Ctrl-C to clear up after it
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.close = weakref.finalize(self, _close, self._process, os.getpid())

    @property
    def alive(self) -> bool:
        return self.close.alive and self._process.poll() is None

    def start(self, **request: Any) -> int:
        """Starts a kernel and gives its process id."""
        with self._lock:
            _send(self._process, request)
            assert self._process.stdout
            replies = (line for line in self._process.stdout if line.startswith(b'{"reply"'))
            reply = json.loads(next(replies, b"{}")).get("reply", "its launcher ended")
        if not isinstance(reply, int):
            raise NoKernel(reply)
        return reply

    def stop(self, pid: int) -> None:
        _send(self._process, {"stop": pid})


class Launchers:
    """A pool of launchers. A few stay alive, so that the preview's reruns wait for no imports."""

    def __init__(self) -> None:
        self._by_key: dict[str, Launcher] = {}
        self._lock = threading.Lock()

    @contextmanager
    def lend(self, program: Program, folder: Path) -> Iterator[Launcher]:
        modules = ("ipykernel", *program.first_imports) if CAN_FORK and program.is_python else ()
        if "MATPLOTLIBRC" in os.environ:
            modules = modules[:1]
        # Matplotlib reads its settings from the working directory as it is imported.
        settings = signature(folder / "matplotlibrc") if PYPLOT in modules else ABSENT
        environment = _environment()
        key = digest(installation(), repr(environment), settings, *modules)
        with self._lock:
            launcher = self._by_key.pop(key, None)
            if not (launcher and launcher.alive):
                launcher = Launcher(modules, environment, None if settings == ABSENT else folder)
            self._by_key[key] = launcher
            launcher.users += 1
        try:
            yield launcher
        finally:
            with self._lock:
                launcher.users -= 1
                idle = [key for key, each in self._by_key.items() if not each.users]
                for key in idle[:-IDLE_LAUNCHERS_KEPT]:
                    self._by_key.pop(key).close()

    def close(self) -> None:
        with self._lock:
            while self._by_key:
                self._by_key.popitem()[1].close()


def can_supervise(program: Program) -> bool:
    """Whether seccomp can trace this program: only on Linux, and not if it uses `sudo`."""
    return CAN_SUPERVISE and not any(re.search(r"\bsudo\b", step.code) for step in program.steps)


def _environment() -> dict[str, str]:
    """A kernel's environment, set so that outputs do not depend on the user or number of cores."""
    defaults = {"PYTHONHASHSEED": "0"}
    if not any(name in os.environ for name in THREAD_VARIABLES):
        defaults |= dict.fromkeys(THREAD_VARIABLES, "1")
    environment = defaults | dict(os.environ)
    environment["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    environment["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"
    environment.pop("PYTEST_CURRENT_TEST", None)  # with it, ipykernel drops what C code prints
    environment.pop("PYTHONSAFEPATH", None)
    if paths := environment.get("PYTHONPATH"):
        absolute = (str(Path(path).absolute()) for path in paths.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(absolute)
    return environment


def _send(process: "subprocess.Popen[bytes]", request: dict[str, Any] | None) -> None:
    assert process.stdin
    with suppress(OSError):  # it has ended
        process.stdin.write(f"{json.dumps(request)}\n".encode())


def _close(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of the build
        _send(process, None)
        process.wait()
