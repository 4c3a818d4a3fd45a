"""Takes a chapter's answers and solutions out of it, for the back of the book."""

from typing import Any

from markupsafe import Markup
from selectolax.lexbor import LexborNode

from mkcourse.solution_titles import names_a_solution
from mkcourse.views.book.html import classes, inside, quoted, rank, replace, walk


def take_answers(root: LexborNode, pieces: Any) -> Markup:
    """The answers in reading order. Each solution leaves a line that says where it is.

    Solutions that have the same topic are numbered.
    """
    found = filter(_is_answer, root.css(".book-answer, details"))
    outermost = [each for each in found if not any(map(_is_answer, walk(each, "parent")))]
    has_several = len(outermost) > 1
    topics = [_topic(each, has_several) if each.tag == "details" else None for each in outermost]
    taken = Markup()
    for index, (element, topic) in enumerate(zip(outermost, topics, strict=True)):
        if topic is None:
            taken += Markup(element.html or "")
            element.decompose()
            continue
        summary = element.css("summary")[0]
        anchor, title = element.id or f"book-solution-{index}", quoted(summary)
        summary.decompose()
        number = topics[: index + 1].count(topic) if topics.count(topic) > 1 else None
        taken += pieces.solution(anchor, topic, title, number, inside(element))
        replace(element, pieces.solution_pointer(anchor, title, number))
    return taken


def _is_answer(element: LexborNode) -> bool:
    """A course that publishes its solutions may also have them in folds of any kind."""
    if {"book-answer", "course-solution"}.intersection(classes(element)):
        return True
    summary = element.css_first("summary") if element.tag == "details" else None
    return bool(summary and names_a_solution(summary.text()))


def _topic(solution: LexborNode, has_several: bool) -> Markup:
    """The exercise that it is in or follows; or else, among several answers, its section."""
    for holder in (solution, *walk(solution, "parent")):
        for element in (holder, *walk(holder, "prev")):
            if element.attrs.get("data-kind") == "exercise" and (name := element.css_first("b")):
                return quoted(name)
            if rank(element):
                return quoted(element) if has_several else Markup()
    return Markup()
