"""Checks across pages: prerequisites, numbers, addresses, the order of weeks, and goals."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from mkcourse.checks import Checks
from mkcourse.checks.links import PRIVATE_TARGET, unknown_name
from mkcourse.course.kinds import LESSON_KINDS, NUMBERED_KINDS
from mkcourse.course.model import Page
from mkcourse.course.semester import day_of
from mkcourse.course.settings import locate_setting
from mkcourse.findings import Finding, Location, Rule, did_you_mean
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import CrossReference, Link, Mention, walk

LATE_PREREQUISITE = Rule("late-prerequisite", "warning", "A prerequisite comes after its page.")
CIRCULAR = Rule("circular-prerequisite", "error", "Pages are prerequisites of each other.")
DUPLICATE_NUMBER = Rule("duplicate-number", "error", "Two pages of one kind have one number.")
NO_FREE_NUMBER = Rule("no-free-number", "note", "A page's number is typed in a later page.")
DUPLICATE_ADDRESS = Rule("duplicate-address", "error", "Two files have one address.")
WEEK_ORDER = Rule("week-order", "warning", "A week's date is not after the week before.")
UNKNOWN_NUMBER = Rule("unknown-number", "warning", "Prose names a lesson that does not exist.")
UNKNOWN_GOAL = Rule("unknown-goal", "error", "A page serves a goal that the course lacks.")
UNSERVED_GOAL = Rule("unserved-goal", "warning", "No lesson serves one of the course's goals.")


def named_pages(site: Site, page: Page) -> Iterator[Finding]:
    """Checks the pages and goals that a page's front matter names."""
    course, front = site.course, page.front
    named = [(name, course.candidates(name.text)) for name in front.prerequisites + front.covers]
    named += [(name, course.notebook_candidates(name.text)) for name in front.notebook]
    for name, found in named:
        if len(found) != 1:
            yield unknown_name(site, name.text, name.location, found)
        elif found[0].state == "draft" and page.state == "published":
            hint = "Publish it, or make it `status: planned`."
            yield PRIVATE_TARGET.at(name.location, f"`{name.text}` is a draft.", hint)
    for name in front.prerequisites:
        needed = course.find(name.text)
        if needed and needed.position > page.position and needed.label and page.label:
            message = f"{page.label} needs {needed.label}, which comes later."
            yield LATE_PREREQUISITE.at(name.location, message, "Reorder them, or drop one.")
    goals = site.settings.goals
    for goal in front.goal:
        if goal.text not in goals:
            hint = did_you_mean(goal.text, goals, "State it under `extra.course.goals`.")
            yield UNKNOWN_GOAL.at(goal.location, f"The course has no goal `{goal.text}`.", hint)


def _numbers(site: Site) -> dict[str, set[int | None]]:
    of_kind = site.course.of_kind
    return {kind: {page.number for page in of_kind(kind)} - {None} for kind in NUMBERED_KINDS}


def mentions(site: Site, page: Page) -> Iterator[Finding]:
    """Finds prose such as "Lesson 12" where the course has no page with that number."""
    numbers = site.derived(_numbers)
    unknown = [
        mention
        for mention, _ in site.nodes(page, Mention)
        if numbers[mention.kind] and mention.number not in numbers[mention.kind]
    ]
    in_links = _link_texts(site, page) if unknown else set()
    for mention in unknown:
        if mention not in in_links:
            message = f"The course has no {site.words[mention.kind]} {mention.number}."
            hint = "Write `[[its-id]]`, which always has the right number."
            yield UNKNOWN_NUMBER.at(mention.location, message, hint)


def _link_texts(site: Site, page: Page) -> set[object]:
    """The nodes inside links, where a number is checked against the link's own target."""
    texts = [link.text for link, _ in site.nodes(page, Link)]
    texts += [reference.text for reference, _ in site.nodes(page, CrossReference)]
    return {part for text in texts for part, _ in walk(text)}


def cycles(site: Site) -> Iterator[Finding]:
    course = site.course
    needs = {page: course.find_all(page.front.prerequisites) for page in course.pages.values()}
    while True:
        try:
            TopologicalSorter(needs).prepare()
            return
        except CycleError as error:
            cycle: list[Page] = error.args[1][::-1]
        first, second = min(pairwise(cycle), key=lambda pair: pair[0].position)
        needs[first] = [page for page in needs[first] if page is not second]
        message = f"Prerequisites go in a circle: {' → '.join(page.id for page in cycle)}."
        hint = f"Drop `{second.id}` here, or another step of the circle."
        yield CIRCULAR.at(first.locate("prerequisites"), message, hint)


def duplicates(site: Site) -> Iterator[Finding]:
    numbered: dict[tuple[str | None, int], Page] = {}
    addresses = {uri.casefold(): path for path, uri in site.files.items() if uri.endswith(".html")}
    for page in site.course.pages.values():
        if page.number is not None:
            other = numbered.setdefault((page.kind, page.number), page)
            if other is not page:
                message = f"This page and `{other.path}` are both {page.label}."
                hint = "Take the typed number out, and it will be counted."
                yield DUPLICATE_NUMBER.at(page.locate("number"), message, hint)
        elif page.kind in NUMBERED_KINDS and page.front.is_numbered and page.state != "draft":
            message = "This page has no number, because a later page has typed the next one."
            hint = "If that is right, write `number: false`. If not, take the typed number out."
            yield NO_FREE_NUMBER.at(page.locate("kind"), message, hint)
        if (first := addresses.setdefault(page.file.casefold(), page.path)) != page.path:
            message = f"This file and `{first}` would both be published at `/{page.url}`."
            yield DUPLICATE_ADDRESS.at(Location(page.path), message, "Rename one of them.")


def week_order(site: Site) -> Iterator[Finding]:
    weeks = [week for week in site.course.of_kind("week") if week.state != "draft"]
    starts = [(week, day_of(week.date)) for week in weeks if week.date]
    for (_, before), (week, start) in pairwise(starts):
        if start <= before:
            message = f"This week starts on {start}, but the week before on {before}."
            yield WEEK_ORDER.at(week.locate("date"), message, "Correct a date, or reorder them.")


def goals(site: Site) -> Iterator[Finding]:
    lessons = [page for page in site.course.of_kind(*LESSON_KINDS) if page.state != "draft"]
    served = {goal.text for page in lessons for goal in page.front.goal}
    for goal in sorted(site.settings.goals.keys() - served):
        at = locate_setting(site.project, goal, "goals")
        hint = f"Add `goal: {goal}` to a lesson, or drop the goal."
        yield UNSERVED_GOAL.at(at, f"No lesson serves the goal `{goal}`.", hint)


CHECKS = Checks(page=[named_pages, mentions], course=[cycles, duplicates, week_order, goals])
