"""Labels: the names that authors give to equations, figures, tables and theorems."""

import re
from collections.abc import Iterable, Mapping
from unicodedata import normalize

from mkcourse.course.source import Visibility
from mkcourse.findings import Location, Rule
from mkcourse.markup.context import ParseContext
from mkcourse.markup.nodes import CrossReference, Heading, Node, Numbered, ReferenceForm, anchors_in

REPEATED_LABEL = Rule("repeated-label", "error", "A label is given twice in one page.")
STRAY_LABEL = Rule("stray-label", "error", "A `\\label` or `{#label}` names nothing.")

ATTRIBUTE = r"\{:?[ \t]*\#(?P<label>[^\s{}]{1,200}+)[^{}\n]{0,200}\}"  # `{#loss}`
REFERENCE = r"\\(?P<command>(?:eq|auto|[cC])?ref)[ ]*\{(?P<named>[^{}]{0,400}+)\}"  # `\ref{loss}`

_FORMS: Mapping[str, ReferenceForm] = {"ref": "number", "eqref": "bracketed"}


def label_id(typed: str) -> str:
    """A label as an element's id: with hyphens for spaces, which only LaTeX allows."""
    return "-".join(normalize("NFC", typed).split())


def latex_reference(found: re.Match[str], at: Location, base: str) -> CrossReference:
    """From a match of `REFERENCE`. Another page's label is `page#label`."""
    page, _, label = found["named"].rpartition("#")
    form = _FORMS.get(found["command"], "name")
    return CrossReference(page.rstrip("\\").strip(), label.strip(), (), at, base, form)


def claim_labels(context: ParseContext, found: Iterable[tuple[str | Node, Visibility]]) -> None:
    """Makes each label the id of one thing. A heading's automatic id gives way to it."""
    labelled, others = [], []
    for part, visibility in found:
        if isinstance(part, Numbered):
            labelled += [part] if part.label else []
        elif not (isinstance(part, Heading) and part.id in context.slugged):
            others.append((part, visibility))
    taken = {anchor for anchor, _ in anchors_in(others)} if labelled else set()
    context.ids.update(node.label for node in labelled)
    first, moved = dict[str, Numbered](), dict[str, str]()
    for node in labelled:
        label, owner = node.label, first.setdefault(node.label, node)
        if owner is not node or label in taken:
            where = f"at {owner.location}" if owner is not node else "as an id or a cell's label"
            message = f"This page already has the label `{label}`, {where}."
            context.report(REPEATED_LABEL.at(node.location, message, "Rename one of the two."))
            node.label = ""
        elif heading := context.slugged.get(label):
            heading.id = moved[label] = context.unique_id(label)
    context.aliases = {name: moved.get(to, to) for name, to in context.aliases.items()}
