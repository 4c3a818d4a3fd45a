"""Linux's seccomp notifications: chosen system calls wait until another process has seen them.

See seccomp_unotify(2). A filter binds the process that installs it and all its descendants.
"""

import ctypes
import errno
import fcntl
import os
import re
import struct
from contextlib import suppress
from typing import NamedTuple

# The numbers of system calls on x86-64 and ARM64. The newer architecture lacks the older calls.
NUMBERS: dict[str, tuple[int, int | None]] = {
    "access": (21, None),
    "chdir": (80, 49),
    "chmod": (90, None),
    "chown": (92, None),
    "chroot": (161, 51),
    "connect": (42, 203),
    "creat": (85, None),
    "execve": (59, 221),
    "execveat": (322, 281),
    "faccessat": (269, 48),
    "faccessat2": (439, 439),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "fchownat": (260, 54),
    "getdents": (78, None),
    "getdents64": (217, 61),
    "lchown": (94, None),
    "link": (86, None),
    "linkat": (265, 37),
    "lstat": (6, None),
    "mkdir": (83, None),
    "mkdirat": (258, 34),
    "mount": (165, 40),
    "newfstatat": (262, 79),
    "open": (2, None),
    "openat": (257, 56),
    "openat2": (437, 437),
    "readlink": (89, None),
    "readlinkat": (267, 78),
    "rename": (82, None),
    "renameat": (264, 38),
    "renameat2": (316, 276),
    "rmdir": (84, None),
    "sendto": (44, 206),
    "setns": (308, 268),
    "stat": (4, None),
    "statx": (332, 291),
    "symlink": (88, None),
    "symlinkat": (266, 36),
    "truncate": (76, 45),
    "unlink": (87, None),
    "unlinkat": (263, 35),
    "utime": (132, None),
    "utimensat": (280, 88),
    "utimes": (235, None),
}
# For each: its column above, its AUDIT_ARCH, and the number of `seccomp` itself.
ARCHITECTURES = {"x86_64": (0, 0xC000003E, 317), "aarch64": (1, 0xC00000B7, 277)}
IO_URING_SETUP = 425
OLDEST_LINUX = [5, 5]  # the first to let a call continue

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 36, 38
SET_MODE_FILTER, SPEC_ALLOW, NEW_LISTENER, WAIT_KILLABLE_RECV = 1, 4, 8, 32
LOAD, JUMP_IF_EQUAL, RETURN = 0x20, 0x15, 0x06
ALLOW, NOTIFY, FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
NUMBER_AT, ARCHITECTURE_AT, ARGUMENTS_AT = 0, 4, 16  # in struct seccomp_data
AT_EMPTY_PATH = 0x1000
RECEIVE, SEND, SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
CONTINUE = SYNC_WAKE_UP = 1
NOTIFICATION, RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")


class Call(NamedTuple):
    id: int
    thread: int
    name: str  # empty if the program is for another architecture
    arguments: list[int]


def is_supported() -> bool:
    system = os.uname()
    version = [int(part) for part in re.findall(r"\d+", system.release)[:2]]
    is_64_bit = struct.calcsize("P") == 8
    return system.machine in ARCHITECTURES and is_64_bit and version >= OLDEST_LINUX


def prctl(option: int, value: int) -> None:
    ctypes.CDLL(None).prctl(*map(ctypes.c_ulong, (option, value, 0, 0, 0)))


def install_filter() -> int | None:
    """Installs the filter. Returns the descriptor for a `Listener`, or None if it is refused."""
    _, architecture, seccomp = ARCHITECTURES[os.uname().machine]
    instructions = _filter(architecture)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *i) for i in instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    prctl(PR_SET_NO_NEW_PRIVS, 1)  # which lets an ordinary user install a filter
    for newer in (WAIT_KILLABLE_RECV, 0):
        arguments = (seccomp, SET_MODE_FILTER, NEW_LISTENER | SPEC_ALLOW | newer)
        if (descriptor := ctypes.CDLL(None).syscall(*map(ctypes.c_long, arguments), program)) >= 0:
            return int(descriptor)
    return None


class Listener:
    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._names = descriptor, _names()
        self._architecture = ARCHITECTURES[os.uname().machine][1]
        with suppress(OSError):  # from Linux 6.6, the two processes can take turns on one core
            fcntl.ioctl(descriptor, SET_FLAGS, SYNC_WAKE_UP)

    def receive(self) -> Call | None:
        """The next waiting call, or None if a signal has withdrawn it."""
        buffer = bytearray(NOTIFICATION.size)
        try:
            fcntl.ioctl(self._descriptor, RECEIVE, buffer)
        except OSError:
            return None
        call, thread, _, number, architecture, _, *arguments = NOTIFICATION.unpack(buffer)
        name = self._names[number] if architecture == self._architecture else ""
        return Call(call, thread, name, arguments)

    def resume(self, call: Call) -> bool:
        """Lets the call go ahead, and says whether it was still waiting."""
        try:
            fcntl.ioctl(self._descriptor, SEND, RESPONSE.pack(call.id, 0, 0, CONTINUE))
        except OSError:
            return False
        return True


def _names() -> dict[int, str]:
    column = ARCHITECTURES[os.uname().machine][0]
    return {number: name for name, row in NUMBERS.items() if (number := row[column])}


def _filter(architecture: int) -> list[tuple[int, int, int, int]]:
    """The filter in classic BPF. Each row is (operation, jump if true, jump if false, operand)."""
    numbers = {name: number for number, name in _names().items()}
    notify, allow = (RETURN, 0, 0, NOTIFY), (RETURN, 0, 0, ALLOW)
    code = [(LOAD, 0, 0, ARCHITECTURE_AT), (JUMP_IF_EQUAL, 1, 0, architecture), notify]
    code += [(LOAD, 0, 0, NUMBER_AT)]
    # io_uring opens files unseen. Docker refuses it too, so libraries know to do without.
    code += [(JUMP_IF_EQUAL, 0, 1, IO_URING_SETUP), (RETURN, 0, 0, FAIL | errno.ENOSYS)]
    # Some versions of libc make every `fstat` this call, on a file that is open already.
    code += [(JUMP_IF_EQUAL, 0, 4, numbers.pop("newfstatat")), (LOAD, 0, 0, ARGUMENTS_AT + 3 * 8)]
    code += [(JUMP_IF_EQUAL, 0, 1, AT_EMPTY_PATH), allow, notify]
    # Every `send` is this call, with zero in both halves of its address.
    code += [(JUMP_IF_EQUAL, 0, 7, numbers.pop("sendto"))]
    for half in (0, 4):
        code += [(LOAD, 0, 0, ARGUMENTS_AT + 4 * 8 + half), (JUMP_IF_EQUAL, 1, 0, 0), notify]
    code += [allow]
    for number in numbers.values():
        code += [(JUMP_IF_EQUAL, 0, 1, number), notify]
    return [*code, allow]
