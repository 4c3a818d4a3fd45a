"""An output that a static page cannot show."""

from mkcourse.findings import Rule

UNSHOWN_OUTPUT = Rule("unshown-output", "warning", "A cell's output cannot be shown on a page.")

INSTEAD = "Show a picture or a table of it, or tag the cell `remove-output`."


class Unshowable(Exception):
    def __init__(self, message: str, hint: str = INSTEAD) -> None:
        super().__init__(message, hint)
