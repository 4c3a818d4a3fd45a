"""What is wrong with a reference that should show a number, and what its author may have meant."""

from mkcourse.course.model import Page
from mkcourse.findings import Finding, Rule, Vocabulary, closest
from mkcourse.linking.site import Site
from mkcourse.linking.targets import targets_of
from mkcourse.markup.nodes import CrossReference

UNKNOWN_LABEL = Rule("unknown-label", "error", "A `\\ref` names nothing that has a number.")


def missing_number(site: Site, reference: CrossReference, named: Page) -> Finding | None:
    """`named` is the page that the reference leads to."""
    label, at, targets = reference.anchor, reference.location, targets_of(site, named)
    target = targets.labelled(label)
    if target and target.kind == "equation" and not target.number and not reference.text:
        hint = "Remove its `\\nonumber`, or its environment's `*`."
        return UNKNOWN_LABEL.at(at, f"The row of `{label}` has no number.", hint)
    if reference.form == "name" or (target and target.number):
        return None
    if not targets.find(label):
        where = f"`{named.path}`" if reference.name else "This page"
        hint = label_hint(site, label, site.derived(_labels_by_page)[named], "")
        otherwise = "Put `\\label{name}` in a formula, or `{#name}` after a theorem's title."
        return UNKNOWN_LABEL.at(at, f"{where} has no label `{label}`.", hint or otherwise)
    if not targets.has_all_figures:
        return None  # it may be a cell that has yet to draw
    hint = f"Write `[[{reference.name}#{label}]]`, which links to it by name."
    return UNKNOWN_LABEL.at(at, f"`{label}` is not something that has a number.", hint)


def label_hint(site: Site, typed: str, known: Vocabulary, prefix: str) -> str:
    """Names another page that has the label, or else the nearest of the `known` ones."""
    if other := site.derived(_page_by_label).get(typed):
        return f"`{other.path}` has it: write `{site.course.key(other)}#{typed}`."
    meant = closest(typed, known)
    return f"Did you mean `{prefix}{meant}`?" if meant else ""


def _labels_by_page(site: Site) -> dict[Page, Vocabulary]:
    return {page: Vocabulary(targets_of(site, page).labels) for page in site.course.pages.values()}


def _page_by_label(site: Site) -> dict[str, Page]:
    pages = reversed(list(site.course.pages.values()))
    return {label: page for page in pages for label in targets_of(site, page).labels}
