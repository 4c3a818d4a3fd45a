"""The text in a file of the site, and in any archive, database or PDF that the file is."""

import io
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any
from unicodedata import normalize

from mkcourse.cache import Cache, digest
from mkcourse.files import MEGABYTE

CHUNK = 4 * MEGABYTE
MAX_DEPTH = 4  # of archives in archives

_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")
_LIGATURE = re.compile("[\ufb00-\ufb06]")

Texts = Iterator[tuple[str, bytes]]


def texts_in(name: str, file: Path | bytes, cache: Cache) -> Texts:
    """Pieces of text, each with its file's name, as in `a.zip/b.py`. Pictures give none."""
    with file.open("rb") if isinstance(file, Path) else io.BytesIO(file) as stream:
        yield from _texts(name, stream, 0, cache)


def _texts(name: str, stream: IO[bytes], depth: int, cache: Cache) -> Texts:
    head = stream.read(512)
    stream.seek(0)
    if depth < MAX_DEPTH and (members := _members(name, head, stream)):
        # Each format has its own errors for a damaged or encrypted archive, which nobody can read.
        with suppress(Exception):
            for member, content in members:
                with content:
                    yield from _texts(member, content, depth + 1, cache)
    elif head.startswith(b"%PDF-"):
        pdf = stream.read()
        yield name, cache.remember(digest("pdf text", pdf), lambda: _in_pdf(pdf))
    elif head.startswith(_UTF_16):
        yield name, stream.read().decode("utf-16", "replace").encode()
    elif b"\0" not in head:
        while chunk := stream.read(CHUNK):
            yield name, chunk + stream.readline(CHUNK)


def _members(name: str, head: bytes, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]] | None:
    if head.startswith(b"PK\x03\x04"):
        return _in_zip(name, stream)
    if head.startswith(b"SQLite format 3\0"):
        return _in_database(name, stream)
    if head[257:262] == b"ustar":
        return _in_tar(name, stream)
    for magic, module in _COMPRESSORS.items():
        if head.startswith(magic):
            return iter([(name, import_module(module).open(stream))])
    return None


def _in_zip(name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    import zipfile

    with zipfile.ZipFile(stream) as archive:
        yield from ((f"{name}/{m.filename}", archive.open(m)) for m in archive.infolist())


def _in_tar(name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    import tarfile

    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield f"{name}/{member.name}", content


def _in_database(name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Its rows as SQL, since the file itself cuts long text into pages."""
    import sqlite3

    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(stream.read())
        rows = (line for line in database.iterdump() if line.startswith("INSERT"))
        yield name, io.BytesIO("\n".join(rows).encode())


def _in_pdf(pdf: bytes) -> bytes:
    """The text of its pages, with ligatures spelt out. PDFium marks a hyphen at a line's end."""
    from pypdfium2 import PdfDocument, PdfiumError

    try:
        with closing(PdfDocument(pdf)) as document:
            text = "\n".join(_on_page(page.get_textpage()) for page in document)
    except PdfiumError:  # it is damaged or locked, so nobody can read it
        return b""
    text = _LIGATURE.sub(lambda found: normalize("NFKC", found[0]), text)
    return text.replace("\r", "").replace("\ufffe", "-").encode(errors="replace")


def _on_page(letters: Any) -> str:
    """PDFium takes a page with very few lines for vertical writing, and drops its spaces."""
    text: str = letters.get_text_range()
    if text.count("\n") * 4 < len(text):
        return text
    words, end = "", 0.0
    for index in range(letters.count_chars()):
        if (letter := letters.get_text_range(index, 1)).strip():
            left, bottom, right, top = letters.get_charbox(index, loose=True)
            words += " " * (abs(left - end) > (top - bottom) / 10) + letter
            end = right
    return words
