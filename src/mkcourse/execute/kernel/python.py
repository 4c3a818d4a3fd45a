"""An ipykernel with our hooks in it, in a new process or in a fork of the launcher."""

import atexit
import ctypes
import gc
import os
import select
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

from ipykernel.kernelapp import IPKernelApp

from mkcourse.execute.kernel.fallback import FallbackHooks
from mkcourse.execute.kernel.hooks import Hooks
from mkcourse.execute.trace import Trace


def main(root: str, scratch: str, supervised: str, preloaded: Iterable[str] = ()) -> NoReturn:
    """Runs the kernel until it shuts down. `supervised` is a command-line flag: "" for no."""
    os.environ["IPYTHONDIR"] = scratch  # no personal start-up files
    sys.argv = ["ipykernel_launcher", "-f", str(Path(scratch, "connection.json"))]
    trace = Trace(Path(root), Path(scratch, "trace"))
    hooks = Hooks(trace) if supervised else FallbackHooks(trace)
    if supervised:  # already, or IPython's own imports would seem to list the notebook's folder
        hooks.install()
    app: Any = IPKernelApp.instance()
    app.initialize([*sys.argv[1:], "--HistoryManager.enabled=False"])
    atexit._clear()  # the launcher tidies up after the kernel, and sooner than it would itself

    if sys.platform != "win32":
        app.shell.events.register("post_execute", _output_flusher(ctypes.CDLL(None).fflush))
    if not supervised:
        hooks.install()
    hooks.watch_variables()
    for package in preloaded:
        hooks.find_spec(package, None)
    app.start()

    # Files that the notebook left open are written out as their objects go.
    atexit._run_exitfuncs()
    app.shell.reset(new_session=False)
    gc.collect()
    os._exit(0)


def _output_flusher(flush: Callable[[None], int]) -> Callable[[], None]:
    """A callback that waits until ipykernel's thread has forwarded all that C code printed."""
    pipes = [pipe for stream in (sys.stdout, sys.stderr) if (pipe := getattr(stream, "_fid", None))]

    def collect() -> None:
        flush(None)
        for _ in range(500):
            unread = select.select(pipes, [], [], 0)[0]
            time.sleep(0.002)
            if not unread:
                return

    return collect
