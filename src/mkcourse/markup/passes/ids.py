"""Each id that an author types names one element of the page."""

import re

from mkcourse.findings import Rule
from mkcourse.markup.labels import STRAY_LABEL
from mkcourse.markup.passes.fragment import Fragment
from mkcourse.markup.placeholders import NODE_ATTRIBUTE

REPEATED_ID = Rule("repeated-id", "warning", "Two elements of a page are given one id.")

_GENERATED = ("fn", "__")  # by Markdown's extensions, for footnotes, tabs and lines of code
_LABEL = re.compile(r"\{:? *#[^\s{}#]{1,200}(?: [^{}#\n]{0,200})?\}")
_VERBATIM = "pre, code, kbd, samp, script, style, textarea"


def report_stray_labels(fragment: Fragment) -> None:
    """A `{#label}` that nothing took would be shown as text."""
    if not _LABEL.search(fragment.root.text()):
        return
    prose = fragment.root.clone()
    for element in prose.css(_VERBATIM):
        element.decompose(recursive=False)
    hint = (
        "Put it right after a formula, a picture, a heading, a block's quoted title, or the "
        "`Table:` caption of a Markdown table. To show it, write `\\{`."
    )
    for typed in _LABEL.findall(prose.text()):
        line = next((line for line in fragment.lines if typed in line), fragment.lines[0])
        message = f"`{fragment.context.stash.as_typed(typed)}` labels nothing here."
        if not line.lstrip(" \t>").startswith(":::"):  # Quarto's div, which is reported already
            fragment.context.report(STRAY_LABEL.at(line.location, message, hint))


def make_ids_unique(fragment: Fragment) -> None:
    """A repeated id gets a suffix, as do its links. Slides and cells are converted one by one."""
    root, context = fragment.root, fragment.context
    renamed: dict[str, str] = {}
    for element in root.css(f"[id]:not(svg *, [{NODE_ATTRIBUTE}])"):
        wanted = context.stash.as_typed(element.id or "")
        element.attrs["id"] = given = context.unique_id(wanted) if wanted else ""
        if wanted.startswith(_GENERATED):
            renamed.setdefault(wanted, given)
        elif given != wanted:
            lines = [line for line in fragment.lines if wanted in line] or fragment.lines
            message = f"This page already has the id `{wanted}`, so links never lead here."
            context.report(REPEATED_ID.at(lines[-1].location, message, "Rename one of the two."))
    if not renamed:
        return
    for label in root.css("label[for]"):
        label.attrs["for"] = renamed.get(target := label.attrs["for"] or "", target)
    for link in root.css("a[href^='#']"):
        link.attrs["href"] = "#" + renamed.get(target := (link.attrs["href"] or "")[1:], target)
    for tabs in root.css(".tabbed-set"):
        buttons = [child for child in tabs.iter() if child.tag == "input"]
        for button in buttons:  # radio buttons of one name are one group, across the page
            button.attrs["name"] = buttons[0].id or ""
