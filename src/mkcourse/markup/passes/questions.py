"""Questions, their choices, solutions and checklists."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from mkcourse.cache import digest
from mkcourse.findings import Rule
from mkcourse.markup.nodes import Choice, Private, Question, Task, strip_tags
from mkcourse.markup.passes.fragment import Fragment
from mkcourse.markup.passes.headings import ROLE_ATTRIBUTE

NO_RIGHT_CHOICE = Rule("no-right-choice", "error", "A multiple-choice question has no `[x]`.")

# No stray closing tag inside this element can end it, so a solution is parsed as one.
SEALED = "marquee"
SOLUTION = ", ".join(f"{tag}[class~=solution i]" for tag in ("details", "div", SEALED))
PRIVATE_ATTRIBUTE = "data-private"
_CHOICES = "details.question > ul.task-list:first-of-type"
_BLOCKS = {"p", "ul", "ol", "div", "table", "blockquote", "pre", "details"}


def read_tasks(fragment: Fragment) -> None:
    for item in fragment.root.css(f"li.task-list-item:not({_CHOICES} > li)"):
        _read_task(fragment, item)


def readers(fragment: Fragment) -> dict[str, Callable[[LexborNode], None]]:
    """By the selector of what each reads. Where two match, the later counts."""
    context = fragment.context
    ids = {
        question.mem_id: _stable_id(fragment, "q", summary.html or "")
        for question in fragment.root.css("details.question")
        if (summary := question.css_first("summary"))
    }

    def question(element: LexborNode) -> None:
        if element.mem_id in ids:
            fragment.swap(element, _question(fragment, element, ids[element.mem_id]), block=True)

    def solution(element: LexborNode) -> None:
        title = fragment.take_title(element)
        node = Private("solution", fragment.parts(element), title, is_folded=True)
        fragment.swap(element, node, block=True)

    def notes(element: LexborNode) -> None:
        element.attrs["class"] = "slide-notes"
        fragment.swap(element, Private("notes", context.parts(element.html)))

    def private(element: LexborNode) -> None:
        del element.attrs[PRIVATE_ATTRIBUTE]
        fragment.swap(element, Private("solution", context.parts(element.html)))

    return {
        "details.question": question,
        SOLUTION: solution,
        **({"aside.notes": notes} if context.page_source.kind == "deck" else {}),  # as in reveal.js
        f"[{PRIVATE_ATTRIBUTE}]": private,
    }


def _stable_id(fragment: Fragment, prefix: str, html: str) -> str:
    """Learners' progress is stored under these ids, so they depend on the typed words alone."""
    words = fragment.context.stash.as_typed(strip_tags(html)).split()
    return fragment.context.unique_id(f"{prefix}-{digest(*words)[:10]}")


def _question(fragment: Fragment, element: LexborNode, anchor: str) -> Question:
    at = fragment.marked_line(element.css("summary")[0].text()) or fragment.lines[0].location
    prompt = fragment.take_title(element)
    choices: tuple[Choice, ...] = ()
    options = next((child for child in element.iter() if child.tag == "ul"), None)
    if options and "task-list" in (options.attrs.get("class") or ""):
        # What stands before the choices, such as code, is part of the question.
        lead = ""
        while (first := element.first_child) is not None and first.mem_id != options.mem_id:
            lead += first.html or ""
            first.decompose()
        prompt += fragment.context.parts(lead)
        choices = tuple(_choice(fragment, item) for item in options.iter())
        options.decompose()
        if not any(choice.correct for choice in choices):
            message, hint = "No choice of this question is right.", "Mark one with `- [x]`."
            fragment.context.report(NO_RIGHT_CHOICE.at(at, message, hint))
    role = element.attrs.get(ROLE_ATTRIBUTE) or ""
    return Question(anchor, role, prompt, choices, fragment.parts(element), "open" in element.attrs)


def _take_label(item: LexborNode) -> tuple[str, bool]:
    """Takes a task item's box and first paragraph out of it."""
    box = item.css_first("input")
    holder = box.parent if box and box.parent else item
    checked = box is not None and "checked" in box.attrs
    if box:
        box.decompose()
    label = ""
    while (first := holder.first_child) is not None and first.tag not in _BLOCKS:
        label += first.html or ""
        first.decompose()
    if holder.mem_id != item.mem_id:
        holder.decompose()
    return label, checked


def _choice(fragment: Fragment, item: LexborNode) -> Choice:
    label, checked = _take_label(item)
    return Choice(fragment.context.parts(label), checked, fragment.parts(item))


def _read_task(fragment: Fragment, item: LexborNode) -> None:
    context = fragment.context
    label, checked = _take_label(item)
    anchor = _stable_id(fragment, "t", label)
    held = str(context.hold(Task(anchor, context.parts(label), checked)))
    if item.first_child is None:
        item.insert_child(held)
    else:
        item.first_child.insert_before(held)
