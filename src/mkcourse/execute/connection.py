"""Starting the right kernel for a program, and connecting to it."""

import asyncio
import os
import secrets
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from queue import Empty
from typing import Any

import psutil
import zmq
import zmq.asyncio
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.connect import write_connection_file
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager

from mkcourse.execute.launchers import Launcher, NoKernel, can_supervise
from mkcourse.execute.program import Program
from mkcourse.execute.trace import Trace

START_SECONDS = 120
EXIT_SECONDS = 10
OUR_PYTHON = ("", "python", "python3")


class Client(AsyncKernelClient):
    pid: int

    async def is_alive(self) -> bool:
        try:
            return bool(psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE)
        except psutil.Error:
            return False

    async def wait_until_listening(self, log: Path) -> None:
        """Waits until the kernel answers, like `wait_for_ready` without its fixed delays."""
        deadline = time.monotonic() + START_SECONDS
        self.kernel_info()
        while await self.is_alive() and time.monotonic() < deadline:
            with suppress(Empty):
                await self.get_shell_msg(timeout=0.2)
                self.kernel_info()  # again, until its broadcasts reach us too
                await self.get_iopub_msg(timeout=0.05)
                return
        last_words = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        raise NoKernel(last_words or "it never answered")

    async def wait_until_ended(self) -> None:
        deadline = time.monotonic() + EXIT_SECONDS
        while await self.is_alive() and time.monotonic() < deadline:
            await asyncio.sleep(0.01)


@asynccontextmanager
async def connect(program: Program, launcher: Launcher, trace: Trace) -> AsyncIterator[Client]:
    scratch = trace.file.parent
    local = os.name == "posix" and zmq.has("ipc")
    file, details = write_connection_file(
        str(scratch / "connection.json"),
        transport="ipc" if local else "tcp",
        ip=str(scratch / "s") if local else "127.0.0.1",
        key=secrets.token_hex().encode(),
    )
    spec = _installed_kernel(program, trace)
    client = Client(context=zmq.asyncio.Context())
    client.context.setsockopt(zmq.RECONNECT_IVL, 10)
    client.load_connection_info(details)
    client.allow_stdin = False
    client.pid = launcher.start(
        root=str(trace.root),
        folder=str(trace.root / program.folder),
        scratch=str(scratch),
        supervise=can_supervise(program),
        command=spec and _command(spec, file),
        environment={
            name: os.path.expandvars(text) for name, text in (spec.env if spec else {}).items()
        },
    )
    try:
        client.start_channels(stdin=False, hb=False)
        await client.wait_until_listening(scratch / "log")
        yield client
    finally:
        launcher.stop(client.pid)
        await client.wait_until_ended()
        client.context.destroy(linger=0)


def _installed_kernel(program: Program, trace: Trace) -> Any:
    """The kernel spec to start, or None to use our own Python. Raises `NoKernel`."""
    if program.is_python and program.kernel_name in OUR_PYTHON:
        return None
    manager, name = KernelSpecManager(), program.kernel_name.lower()
    folders = manager.find_kernel_specs()
    specs = {}
    for each, folder in sorted(folders.items()):
        with suppress(OSError, ValueError):
            specs[each] = KernelSpec.from_resource_dir(folder)
    alike = [spec for spec in specs.values() if spec.language.lower() == program.language]
    spec = specs.get(name) or (alike[0] if alike and not program.is_python else None)
    if spec:
        trace.add("look", str(Path(spec.resource_dir, "kernel.json")))
        return spec
    trace.add("look", *(str(Path(each, name, "kernel.json")) for each in manager.kernel_dirs))
    if program.is_python:
        return None
    raise NoKernel(f"no kernel for {program.language} is installed")


def _command(spec: KernelSpec, connection_file: str) -> list[str]:
    program, *arguments = (
        part.replace("{connection_file}", connection_file).replace(
            "{resource_dir}", spec.resource_dir
        )
        for part in spec.argv
    )
    return [sys.executable if program in OUR_PYTHON else program, *arguments]
