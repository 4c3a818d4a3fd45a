"""Facts about the Pyodide that we ship: its standard library, its platform and its packages."""

import json
import os
import re
import zipfile
from functools import cache
from typing import Any

from mkcourse.web.templating import FOLDER as WEB

FOLDER = WEB / "vendor/pyodide"
DISTRIBUTION_VARIABLE = "MKCOURSE_PYODIDE_URL"

# The public modules that are compiled in, and so are not in its zip file.
BUILT_IN = frozenset(
    "array atexit binascii builtins cmath errno faulthandler fcntl gc itertools marshal math mmap "  # noqa: SIM905
    "posix pyexpat select sys termios time unicodedata zlib".split()
)


@cache
def lock() -> dict[str, Any]:
    """Its `info`, and the `packages` of its distribution by name."""
    found: dict[str, Any] = json.loads((FOLDER / "pyodide-lock.json").read_bytes())
    return found


@cache
def standard_library() -> frozenset[str]:
    with zipfile.ZipFile(FOLDER / "python_stdlib.zip") as library:
        return BUILT_IN | {re.split(r"[./]", name)[0] for name in library.namelist()}


@cache
def packages_by_module() -> dict[str, str]:
    packages = lock()["packages"].items()
    return {module: name for name, package in packages for module in package["imports"]}


def platform() -> str:
    """The tag in the names of its wheels."""
    return "pyemscripten_{abi_version}_{arch}".format(**lock()["info"])


def marker_environment() -> dict[str, str]:
    """What a requirement's `; sys_platform == …` is compared with."""
    version = lock()["info"]["python"]
    return {
        "sys_platform": "emscripten",
        "platform_system": "Emscripten",
        "platform_machine": "wasm32",
        "os_name": "posix",
        "python_full_version": version,
        "python_version": version.rpartition(".")[0],
    }


def distribution_url() -> str | None:
    """The folder that holds its packages: the one that its own loader names, a mirror, or none."""
    if mirror := os.environ.get(DISTRIBUTION_VARIABLE):
        return None if mirror.lower() == "off" else mirror.rstrip("/") + "/"
    version = json.loads((FOLDER / "package.json").read_bytes())["version"]
    loader = (FOLDER / "pyodide.mjs").read_text(encoding="utf-8")
    [(start, end)] = re.findall(r"`(https://[^`$]+)\$\{\w+\}(/full/)`", loader)
    return f"{start}{version}{end}"
