"""On Linux, a kernel's parent. It logs the system calls of the kernel and of all that it starts."""

# Kernels wait on this code, and pathlib is slow.
# ruff: noqa: PTH112, PTH115, PTH118

import ctypes
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import psutil

from mkcourse.execute.kernel import seccomp
from mkcourse.execute.kernel.recorder import (
    IMPORT_HINT,
    TEST_HINT,
    Recorder,
    kind_of_open,
)
from mkcourse.execute.trace import AccessKind, Trace

# What a call does to each of its paths, and which argument that is.
PATHS: dict[str, dict[int, AccessKind]] = {
    **{name: {0: "look"} for name in ("stat", "lstat")},
    **{name: {0: "test"} for name in ("access", "chdir", "mkdir")},
    **{name: {0: "write"} for name in ("creat", "rmdir", "truncate", "unlink")},
    **{name: {0: "update"} for name in ("chmod", "chown", "lchown", "utime", "utimes")},
    "execve": {0: "read"},
    "link": {0: "update", 1: "write"},
    "readlink": {0: "link"},
    "rename": {0: "write", 1: "write"},
    "symlink": {1: "write"},
}
# The same, where the argument before each path is the descriptor of the folder that it starts from.
PATHS_AT: dict[str, dict[int, AccessKind]] = {
    **{name: {1: "look"} for name in ("newfstatat", "statx")},
    **{name: {1: "test"} for name in ("faccessat", "faccessat2", "mkdirat")},
    **{name: {1: "write", 3: "write"} for name in ("renameat", "renameat2")},
    **{name: {1: "update"} for name in ("fchmodat", "fchmodat2", "fchownat", "utimensat")},
    "execveat": {1: "read"},
    "linkat": {1: "update", 3: "write"},
    "readlinkat": {1: "link"},
    "symlinkat": {2: "write"},
    "unlinkat": {1: "write"},
}
AT_FDCWD, PATH_MAX = -100, 4096
NAME_SERVICES = ("/var/run/nscd/", "/run/systemd/")  # which libc asks who the user is
POLL_MILLISECONDS = 10


def fork_supervised(trace: Trace) -> bool:
    """Forks. The parent becomes the supervisor; the child returns whether it is being traced."""
    if not seccomp.is_supported():
        return False
    seccomp.prctl(seccomp.PR_SET_PDEATHSIG, signal.SIGKILL)
    seccomp.prctl(seccomp.PR_SET_CHILD_SUBREAPER, 1)  # only a descendant's memory may be read
    parent_end, child_end = socket.socketpair()
    if kernel := os.fork():
        child_end.close()
        with parent_end:
            with suppress(OSError):
                Path(f"/proc/{kernel}/mem").open("rb").close()
                parent_end.send(b"!")
            parent_end.shutdown(socket.SHUT_WR)
            descriptors = socket.recv_fds(parent_end, 1, 1)[1]
        Supervisor(trace).serve(kernel, descriptors)
    parent_end.close()
    seccomp.prctl(seccomp.PR_SET_PDEATHSIG, signal.SIGKILL)
    os.environ["JPY_PARENT_PID"] = str(os.getppid())
    with child_end:
        if not child_end.recv(1) or (descriptor := seccomp.install_filter()) is None:
            return False
        socket.send_fds(child_end, [b"!"], [descriptor])
    os.close(descriptor)
    return True


class Supervisor:
    """Logs each system call before it goes ahead, so the log has each file as the call found it."""

    def __init__(self, trace: Trace) -> None:
        self._recorder = Recorder(trace)
        self._hints: dict[int, str] = {}  # by thread, about its next call
        # How a thread named each real folder as it opened it, or None if only to import from it.
        self._folders: dict[tuple[int, str], tuple[str, str] | None] = {}

    def serve(self, kernel: int, descriptors: list[int]) -> NoReturn:
        """Answers calls until the kernel ends. `descriptors` is empty if it has no filter."""
        for descriptor in descriptors:
            listener, poll = seccomp.Listener(descriptor), select.poll()
            poll.register(descriptor, select.POLLIN)
            while os.waitpid(-1, os.WNOHANG)[0] != kernel:
                events = dict(poll.poll(POLL_MILLISECONDS)).get(descriptor, 0)
                if events & select.POLLIN:
                    self._answer(listener)
                elif events:  # the last of its threads is ending
                    poll.unregister(descriptor)
        if not descriptors:
            os.waitpid(kernel, 0)
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
        os._exit(0)

    def _answer(self, listener: seccomp.Listener) -> None:
        if not (call := listener.receive()):
            return
        is_understood = True
        try:
            self._log(call)
        except PermissionError:  # a process may hide its memory
            is_understood = False
        except (OSError, OverflowError):  # a bad address or descriptor, so the call will fail too
            pass
        if listener.resume(call) and not is_understood:
            self._recorder.note_untraced()

    def _log(self, call: seccomp.Call) -> None:
        name, arguments, hint = call.name, call.arguments, self._hints.pop(call.thread, None)
        if name in ("open", "openat", "openat2"):
            self._on_open(call, hint)
        elif paths := PATHS.get(name) or PATHS_AT.get(name):
            for position, kind in paths.items():
                path, folder = _path(call, position, name in PATHS_AT)
                if path in (TEST_HINT, IMPORT_HINT):
                    self._hints[call.thread] = path
                elif path and name.startswith("mkdir"):
                    self._recorder.note_new_folder(path, folder)
                elif path:
                    is_test = kind == "look" and hint == TEST_HINT
                    self._recorder.note("test" if is_test else kind, path, folder)
                    if name == "chdir":
                        self._recorder.note_links(os.path.join(folder, path))
            if name.startswith("execve"):
                self._recorder.note_once("program")
        elif name.startswith("getdents"):
            real = _opened(call.thread, arguments[0])
            if named := self._folders.get((call.thread, real), (real, "/")):
                self._recorder.note("list", *named)
        elif name in ("connect", "sendto"):
            self._on_address(call, *(arguments[1:3] if name == "connect" else arguments[4:6]))
        else:  # after these, a path may mean another file than it does here
            self._recorder.note_untraced()

    def _on_open(self, call: seccomp.Call, hint: str | None) -> None:
        position = int(call.name != "open")
        path, folder = _path(call, position, bool(position))
        flags = call.arguments[position + 1]
        if call.name == "openat2":
            flags = int.from_bytes(_memory(call.thread, flags, 8), sys.byteorder)
        self._recorder.note(kind_of_open(flags), path, folder)
        if self._recorder.name(path, folder) and os.path.isdir(full := os.path.join(folder, path)):
            named = None if hint == IMPORT_HINT else (path, folder)
            self._folders[call.thread, os.path.realpath(full)] = named
            self._recorder.note_links(full)

    def _on_address(self, call: seccomp.Call, pointer: int, length: int) -> None:
        address = _memory(call.thread, pointer, min(length, PATH_MAX))
        family = int.from_bytes(address[:2], sys.byteorder)
        if family == socket.AF_UNIX:  # a server on this machine, such as a database
            path = os.fsdecode(address[2:].partition(b"\0")[0])
            if path.startswith(NAME_SERVICES) or (path and not self._recorder.name(path)):
                return
        if family in (socket.AF_INET, socket.AF_INET6, socket.AF_UNIX):
            self._recorder.note_once("network")


def _path(call: seccomp.Call, position: int, has_descriptor: bool) -> tuple[str, str]:
    """A path as it was given, and the folder that it starts from."""
    path = os.fsdecode(_memory(call.thread, call.arguments[position], PATH_MAX).partition(b"\0")[0])
    if not path or path[0] == "/":
        return path, "/"
    return path, _opened(call.thread, call.arguments[position - 1] if has_descriptor else AT_FDCWD)


def _opened(thread: int, argument: int) -> str:
    descriptor = ctypes.c_int(argument).value
    link = "cwd" if descriptor == AT_FDCWD else f"fd/{descriptor}"
    return os.readlink(f"/proc/{thread}/{link}")


def _memory(thread: int, address: int, length: int) -> bytes:
    descriptor = os.open(f"/proc/{thread}/mem", os.O_RDONLY)
    try:
        return os.pread(descriptor, length, address)
    finally:
        os.close(descriptor)
