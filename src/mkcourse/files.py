"""Reads an author's text file, and reports one that is missing, too large or not UTF-8."""

from pathlib import Path

from mkcourse.findings import InputError, Location, Rule

UNREADABLE = Rule("unreadable-file", "error", "A file is missing, or is not UTF-8 text.")
OUTSIDE = Rule("outside-course", "error", "A link, include or symlink leaves the course's folder.")
OVER_LIMIT = Rule("over-limit", "error", "Input is past a limit of size or nesting.")

MEGABYTE = 1_000_000
PAGE_MEGABYTES = 2


def read_text(root: Path, path: str, megabytes: int) -> str:
    """The text of `root / path`, with plain newlines. Raises `InputError`."""
    file, location = root / path, Location(path)
    try:
        if file.stat().st_size > megabytes * MEGABYTE:
            message = f"This file is over the limit of {megabytes} MB."
            raise InputError(OVER_LIMIT.at(location, message, "Split it, or move data out of it."))
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        location = Location(path, error.object.count(b"\n", 0, error.start) + 1)
        hint = "Save it again with the encoding UTF-8."
        raise InputError(UNREADABLE.at(location, "This file is not UTF-8 text.", hint)) from None
    except OSError as error:
        message = f"This file cannot be read: {error.strerror}."
        raise InputError(UNREADABLE.at(location, message, "Check its name and place.")) from None
