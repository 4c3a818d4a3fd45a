"""What an import could not carry over as it was, grouped by kind, with what to do about it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mkcourse.findings import Location

REPORT_FILE = "import-report.md"
PRINTED_PLACES = 3


class Notice(NamedTuple):
    """One kind of thing that the author should know."""

    title: str
    advice: str


MISSING_FILE = Notice(
    "Files that are missing, unreadable or outside the source",
    "They were not read. Copy each into the course, or remove what names it.",
)
UNRESOLVED = Notice(
    "References to nothing in this project",
    "Their text is kept, with no link. Write `[[page#label]]`, or link to the other site.",
)
REPEATED = Notice(
    "Labels that a page uses twice", "References lead to the first. The second has a new name."
)
UNKNOWN = Notice(
    "Syntax with no equivalent",
    "Its content is kept as a plain block or as text. Check how it reads.",
)
HIDDEN = Notice(
    "Content that the source hid",
    "It is in a comment, as typed, and is neither run nor published. Delete it, or rewrite it.",
)
SOLUTIONS = Notice(
    "Solutions that the source published",
    "`publish_solutions: true` keeps them public, with any that you add. To withhold them all, "
    "take it out of mkdocs.yml.",
)
NOT_RUN = Notice(
    "Code that is shown, and no longer runs",
    "Rewrite it in the page's language, or save its result as a picture.",
)
GLUE = Notice(
    "Pages that use `glue`",
    "notebooks/myst_nb.py stands in for MyST-NB's `glue`. In new text, write `{python} value`.",
)
INLINED = Notice(
    "Includes that were written into their page",
    "Edit the page, and no longer the included file.",
)
UNPUBLISHED = Notice(
    "Files that were not pages",
    "They are copied as they were, and stay unpublished. To convert one, publish it in the source "
    "and import again.",
)
UNLISTED = Notice(
    "Pages that are not in the table of contents",
    "The source built them too, so they are published, and search finds them. To withhold one, "
    "give it `status: draft`.",
)
ALL_ENTRIES = Notice(
    "Lists of all references",
    "They now show entries that nothing cites, too. `mkcourse check` names each of them.",
)
RENAMED = Notice("Pages with a new name", "The home page is `index`, as MkDocs needs.")
SETTING = Notice(
    "Settings with no equivalent",
    "Those of a page are kept as comments in its front matter. The guide has those that work here.",
)
OPTION = Notice("Options with no effect here", "Check how the page looks without them.")
STYLED = Notice(
    "Classes that your own styles or extensions gave a meaning",
    "The class is kept. Style it in `extra_css`, or write the block as `!!! note`.",
)
INDEX = Notice(
    "Index entries",
    "They are kept as comments. Search, or a page with `kind: glossary`, takes an index's place.",
)
NOT_COPIED = Notice(
    "Files that were not copied",
    "These are build outputs, environments and hidden files. Copy any that you need.",
)
_IN_ORDER = [notice for notice in globals().values() if isinstance(notice, Notice)]


class Report:
    def __init__(self) -> None:
        self._places: dict[Notice, dict[str, None]] = defaultdict(dict)

    def add(self, notice: Notice, at: Location, detail: str = "") -> None:
        detail = " ".join(detail.replace("`", "").split())[:100]
        self._places[notice][f"{at}: `{detail}`" if detail else str(at)] = None

    def summary(self) -> Iterator[str]:
        """Lines for the terminal, with the first places of each kind."""
        for notice, places in self._groups():
            yield f"\n{notice.title} ({len(places)}). {notice.advice}"
            yield from (f"  {place}" for place in places[:PRINTED_PLACES])
            if len(places) > PRINTED_PLACES:
                yield f"  and {len(places) - PRINTED_PLACES} more, in {REPORT_FILE}"

    def as_markdown(self) -> str:
        lines = ["# Import report", "", "Paths and lines are the source's. Delete this when done."]
        for notice, places in self._groups():
            lines += ["", f"## {notice.title}", "", notice.advice, ""]
            lines += [f"- {place}" for place in places]
        return "\n".join(lines) + "\n"

    def _groups(self) -> list[tuple[Notice, list[str]]]:
        return [(each, list(self._places[each])) for each in _IN_ORDER if each in self._places]
