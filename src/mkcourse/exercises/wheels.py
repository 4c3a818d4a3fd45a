"""Downloads the browser's wheels: from the package index, or else from Pyodide's distribution."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from mkcourse.exercises import pyodide
from mkcourse.exercises.packages import NotForBrowser, Package, package

SECONDS_BEFORE_RETRY = 60  # or every save in the preview would wait for a dead network
_NONE = "none"  # the name of a file that says that the index has no such wheel
_UNREACHED = re.compile(r"Could not fetch URL (?!file:)\S+ (?!404)(.*) - skipping")


class DownloadFailed(Exception):
    """The message says what was tried, and how it failed."""


@dataclass(frozen=True)
class Wheel:
    package: Package
    file: Path

    @property
    def version(self) -> str:
        """The file's own: the distribution's may not be the one that the index was asked for."""
        return self.file.stem.split("-")[1]


_failures: dict[Path, tuple[float, DownloadFailed]] = {}


def wheels_for(names: Iterable[str], cache: Path) -> dict[str, Wheel]:
    """These packages and all that they depend on. Raises `NotForBrowser` or `DownloadFailed`.

    In `cache`, each is at `PLATFORM/NAME-VERSION/SHA256/FILE`. A damaged one is fetched again.
    """
    wheels: dict[str, Wheel] = {}
    wanted = sorted(names)
    with ThreadPoolExecutor(4) as threads:
        while wanted:  # a level at a time, so that nothing is fetched for a package that fails
            found = threads.map(partial(_wheel, cache), map(package, wanted))
            wheels.update(zip(wanted, found, strict=True))
            depends = {name for each in wanted for name in wheels[each].package.depends}
            wanted = sorted(depends - wheels.keys())
    return wheels


def _wheel(cache: Path, wanted: Package) -> Wheel:
    folder = cache / pyodide.platform() / f"{wanted.name}-{wanted.version}"
    if folder in _failures and time.monotonic() < _failures[folder][0] + SECONDS_BEFORE_RETRY:
        raise _failures[folder][1]
    try:
        return Wheel(wanted, _cached(folder) or _download(wanted, folder))
    except (DownloadFailed, OSError) as error:
        failure = DownloadFailed(f"`{wanted.name}` could not be downloaded. {error}")
        _failures[folder] = time.monotonic(), failure
        raise failure from None


def sha256_of(file: Path) -> str:
    status = file.stat()
    return _sha256(file, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1024)
def _sha256(file: Path, *stamp: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _cached(folder: Path) -> Path | None:
    files = sorted(folder.glob("*/*"))
    return next((file for file in files if sha256_of(file) == file.parent.name), None)


def _download(wanted: Package, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    listed = pyodide.lock()["packages"].get(wanted.name)
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        file = None if (folder / _NONE).exists() else _from_index(wanted, scratch)
        if file is None and listed:
            file = _from_distribution(listed["file_name"], listed["sha256"], scratch)
        if file is None:
            (folder / _NONE).touch()
            raise NotForBrowser(f"`{wanted.name}` {wanted.version} has no wheel for the browser.")
        kept = folder / sha256_of(file) / file.name
        kept.parent.mkdir(exist_ok=True)
        return file.replace(kept)


def _from_index(wanted: Package, scratch: Path) -> Path | None:
    """None if the index has no such wheel. pip knows the user's index, proxy and credentials."""
    command = [sys.executable, "-m", "pip", "download", f"{wanted.name}=={wanted.version}"]
    command += ["--dest", str(scratch), "--no-deps", "--only-binary", ":all:", "--no-input"]
    command += ["--platform", pyodide.platform(), "--implementation", "cp"]
    command += ["--python-version", pyodide.lock()["info"]["python"]]
    command += ["--retries", "2", "--disable-pip-version-check", "-vv"]
    # The user's constraints are about this machine's packages, not the browser's.
    environment = os.environ | {"PIP_CONSTRAINT": os.devnull, "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(
        command, env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )
    if file := next(scratch.glob("*.whl"), None):
        return _verified(file, wanted.sha256, "The package index") if wanted.sha256 else file
    # pip ends with the same words whether the index lacks the wheel or did not answer. One answer
    # is enough, since an extra index may refuse every name that it lacks.
    if (unreached := _UNREACHED.search(done.stdout)) and "Fetched page http" not in done.stdout:
        raise DownloadFailed(f"The package index did not answer: {unreached[1]}")
    if "No matching distribution" not in done.stderr:
        raise DownloadFailed(f"pip says: {done.stderr.strip().rpartition(chr(10))[2]}")
    return None


def _from_distribution(name: str, sha256: str, scratch: Path) -> Path:
    import httpx

    source = "The package index has no wheel for the browser, and Pyodide's distribution"
    if not (url := pyodide.distribution_url()):
        raise DownloadFailed(f"{source} is switched off.")
    try:
        response = httpx.get(url + name, follow_redirects=True, timeout=30)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise DownloadFailed(f"{source} did not answer: {error}") from None
    if not response.is_success:
        raise DownloadFailed(f"{source} answered {response.status_code} for `{name}`.")
    (scratch / name).write_bytes(response.content)
    return _verified(scratch / name, sha256, source)


def _verified(file: Path, sha256: str, source: str) -> Path:
    if sha256_of(file) != sha256:
        raise DownloadFailed(f"{source} gave a `{file.name}` that has the wrong hash.")
    return file
