"""The parent of kernels.

It imports slow modules once and forks a kernel for each request, or else starts one the ordinary
way. However the build ends, this process notices, and takes every kernel with it.
"""

import gc
import importlib
import io
import json
import os
import shutil
import signal
import sys
from contextlib import redirect_stderr, suppress
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import psutil
from jupyter_client.launcher import launch_kernel

from mkcourse.execute.kernel import command_for
from mkcourse.execute.trace import Trace, signature

if sys.platform == "linux":
    from mkcourse.execute.kernel.supervisor import fork_supervised

PYTHON_KERNEL = "mkcourse.execute.kernel.python"
KERNEL_MODULES = (PYTHON_KERNEL, "ipykernel.debugger")


class Preloaded(NamedTuple):
    """The packages that the launcher has imported for its forks."""

    packages: set[str]
    signatures: dict[str, str]  # of their files

    def suits(self, folder: str) -> bool:
        """Whether a new Python in this folder would import the same code."""
        files = (file for name in self.packages for file in (f"{name}.py", f"{name}/__init__.py"))
        is_shadowed = any(Path(folder, file).exists() for file in files)
        return not is_shadowed and all(signature(f) == s for f, s in self.signatures.items())


def preload(modules: list[str]) -> Preloaded | None:
    """Imports what a fork is to start with. Gives None if kernels cannot be forks."""
    if not modules:
        return None
    for module in KERNEL_MODULES:
        importlib.import_module(module)
    before = set(sys.modules)
    try:
        with redirect_stderr(io.StringIO()) as complaints:
            for module in modules:
                importlib.import_module(module)
    except Exception:  # the notebook's own import will fail, and say why
        return None
    gc.freeze()
    new = {name: module for name, module in sys.modules.items() if name not in before}
    packages = {name.partition(".")[0] for name in new} - sys.stdlib_module_names
    files = filter(None, (getattr(module, "__file__", None) for module in new.values()))
    signatures = {file: signature(file) for file in files}
    return None if complaints.getvalue() else Preloaded(packages, signatures)


def start(request: dict[str, Any], preloaded: Preloaded | None) -> int:
    """Starts a kernel. Returns its process id, or that of its supervisor, which ends with it."""
    trace = Trace(Path(request["root"]), Path(request["scratch"], "trace"))
    if request["command"] or not (preloaded and preloaded.suits(request["folder"])):
        preloaded = None
    with Path(request["scratch"], "log").open("wb") as log:
        output = log.fileno()
        if preloaded or request["supervise"]:
            return os.fork() or become_kernel(request, trace, output, preloaded)
        command = kernel_command(request, trace, supervised="")
        environment = os.environ | request["environment"]
        return launch_kernel(command, None, output, output, environment, cwd=request["folder"]).pid


def kernel_command(request: dict[str, Any], trace: Trace, supervised: str) -> list[str]:
    if not request["command"]:
        return command_for("python", request["root"], request["scratch"], supervised)
    if not supervised:
        trace.add_untraced()
    program, *arguments = request["command"]
    return [os.path.expanduser(program), *arguments]  # noqa: PTH111


def become_kernel(
    request: dict[str, Any], trace: Trace, log: int, preloaded: Preloaded | None
) -> NoReturn:
    try:
        os.setsid()
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(log, 1)
        os.dup2(log, 2)
        os.chdir(request["folder"])
        supervised = ""
        if sys.platform == "linux" and request["supervise"] and fork_supervised(trace):
            supervised = "yes"
        if not preloaded:
            command = kernel_command(request, trace, supervised)
            os.execvpe(command[0], command, os.environ | request["environment"])
        trace.add("installed", *preloaded.signatures)
        if random := sys.modules.get("numpy.random"):
            random.seed()
        main = sys.modules[PYTHON_KERNEL].main
        main(request["root"], request["scratch"], supervised, preloaded.packages)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    os._exit(1)


def kill(kernel: psutil.Process) -> None:
    """Ends a kernel and whatever it started."""
    family = [kernel]
    with suppress(psutil.Error):
        family += kernel.children(recursive=True)
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(kernel.pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    with suppress(psutil.Error):
        kernel.wait(5)


def main(scratch: str, *modules: str) -> None:
    if sys.platform != "win32":
        # The build's own forks can hold our input open after it has gone.
        build = os.getppid()
        signal.signal(signal.SIGALRM, lambda *_: os.getppid() == build or sys.exit())
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
        os.environ["JPY_PARENT_PID"] = str(os.getpid())  # kernels watch us in turn
    kernels: dict[int, psutil.Process] = {}
    try:
        preloaded = preload(list(modules))
        while request := json.loads(sys.stdin.readline() or "null"):
            if "stop" in request:
                if kernel := kernels.pop(request["stop"], None):
                    kill(kernel)
                continue
            try:
                pid = start(request, preloaded)
                kernels[pid] = psutil.Process(pid)
                reply: int | str = pid
            except OSError as error:
                reply = str(error)
            with suppress(OSError):  # the build has gone
                os.write(1, f"\n{json.dumps({'reply': reply})}\n".encode())
    finally:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, 0)
        for kernel in kernels.values():
            kill(kernel)
        os.chdir(Path(scratch).parent)
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)
