"""Prints a tab as a PDF file, and writes that without replacing an author's own."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mkcourse.findings import CannotRun

if TYPE_CHECKING:
    from playwright.sync_api import Page as Tab

_PDF_DATE = re.compile(rb"/(?:CreationDate|ModDate) \(D:[^)]*\)")
_BLANKED_DATES = re.compile(rb"/Producer \(Skia/PDF[^)]*\)\s+ {30}")


def as_pdf(tab: "Tab") -> bytes:
    pdf = tab.pdf(prefer_css_page_size=True, print_background=True, tagged=True, outline=True)
    # Blanks of the same length keep the file's offsets right, and its bytes the same each time.
    return _PDF_DATE.sub(lambda date: b" " * len(date[0]), pdf)


def refuse_to_overwrite(files: Iterable[Path]) -> None:
    """Raises `CannotRun` if any of the files exists and is not as we exported it."""
    if others := [str(f) for f in files if os.path.lexists(f) and not _is_exported(f)]:
        raise CannotRun(
            f"This would overwrite {', '.join(others)}, which mkcourse did not write, or which "
            "was edited since. Move it, or name another place with `--output`."
        )


def _is_exported(file: Path) -> bool:
    """Whether `as_pdf` wrote this file and no editor has rewritten or appended to it since."""
    try:
        data = file.read_bytes()
    except OSError:
        return False
    return bool(_BLANKED_DATES.search(data)) and data.count(b"\nstartxref") == 1


def write_atomically(file: Path, data: bytes) -> None:
    """Writes a file through a temporary one, so that a failure leaves it as it was."""
    real = file.resolve()
    partial = real.with_name(f".{real.name}.partial")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(real)
    except OSError as error:
        raise CannotRun(f"{file} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()
