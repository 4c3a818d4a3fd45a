"""Takes a chapter's answers and solutions out of it, for the back of the book."""

from collections import Counter
from typing import Any, NamedTuple

from markupsafe import Markup
from selectolax.lexbor import LexborNode

from mkcourse.solution_titles import names_a_solution
from mkcourse.views.book.html import classes, inside, quoted, rank, replace, walk


class Solution(NamedTuple):
    topic: Markup
    title: Markup
    is_published: bool


def take_answers(root: LexborNode, pieces: Any) -> Markup:
    """The answers in reading order. Each solution leaves a line that says where it is.

    Solutions that have the same topic and title are numbered.
    """
    found = filter(_is_answer, root.css(".book-answer, details"))
    outermost = [each for each in found if not any(map(_is_answer, walk(each, "parent")))]
    solutions = {
        index: _describe(element, has_several=len(outermost) > 1)
        for index, element in enumerate(outermost)
        if element.tag == "details"
    }
    totals, seen, taken = Counter(solutions.values()), Counter[Solution](), Markup()
    for index, element in enumerate(outermost):
        if not (solution := solutions.get(index)):
            taken += Markup(element.html or "")
            element.decompose()
            continue
        seen[solution] += 1
        anchor = element.id or f"book-solution-{index}"
        number = seen[solution] if totals[solution] > 1 else None
        element.css("summary")[0].decompose()
        taken += pieces.solution(anchor, solution, number, inside(element))
        replace(element, pieces.solution_pointer(anchor, solution.title, number))
    return taken


def _describe(fold: LexborNode, *, has_several: bool) -> Solution:
    summary = fold.css("summary")[0]
    if badge := summary.css_first(".course-badge"):
        badge.decompose()
    return Solution(_topic(fold, has_several), quoted(summary).strip(), is_published=not badge)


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
