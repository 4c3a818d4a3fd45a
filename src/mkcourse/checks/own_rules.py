"""A course's own rules. Any module under `hooks:` can define them with `@rule`."""

import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from mkcourse.course.model import Course, Page
from mkcourse.findings import Finding, Location, Rule, Severity
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Heading, Question, plain

FAILING_RULE = Rule("failing-rule", "error", "One of the course's own rules raised an exception.")


@dataclass(frozen=True)
class PageFacts:
    """What a rule is given, once for each page that has been written."""

    page: Page
    course: Course
    headings: tuple[str, ...]
    question_roles: tuple[str, ...]  # "warm-up", "practice", "self-check" or "", one a question
    text: str


@dataclass(frozen=True)
class Problem:
    message: str
    hint: str = ""
    location: Location | None = None  # the top of the page, unless given


Check = Callable[[PageFacts], Iterable[Problem]]


@dataclass(frozen=True)
class OwnRule:
    rule: Rule
    check: Check


def rule(id: str, severity: Severity = "warning") -> Callable[[Check], OwnRule]:
    """Makes a rule of a function that yields a `Problem` for each thing that is wrong."""
    return lambda check: OwnRule(Rule(id, severity, check.__doc__ or ""), check)


def own_rules(site: Site) -> list[OwnRule]:
    values = (value for hook in site.project.hooks for value in vars(hook).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, OwnRule)))


def apply_own_rules(site: Site, page: Page) -> Iterator[Finding]:
    rules = site.derived(own_rules)
    is_read = site.documents[page.path].is_read
    if not rules or not is_read or page.state == "planned" or page.is_generated:
        return
    facts = PageFacts(
        page,
        site.course,
        tuple(heading.plain() for heading, _ in site.nodes(page, Heading)),
        tuple(question.role for question, _ in site.nodes(page, Question)),
        plain(site.rendered[page.path].body),
    )
    for own in rules:
        try:
            for problem in own.check(facts) or ():
                at = problem.location or Location(page.path, 1)
                yield own.rule.at(at, problem.message, problem.hint)
        except Exception as error:
            yield _failure(site, own, error)


def _failure(site: Site, own: OwnRule, error: Exception) -> Finding:
    """The finding for a rule that raised, at the innermost traceback line in the rule's file."""
    code = own.check.__code__
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == code.co_filename]
    at = Location(site.project.path_of(code.co_filename), (lines or [code.co_firstlineno])[-1])
    message = f"The rule `{own.rule.id}` raised {type(error).__name__}: {error}"
    return FAILING_RULE.at(at, message, "A rule yields `Problem`s.")
