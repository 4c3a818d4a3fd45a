"""The kinds of page. To add one, add a row to `KINDS`."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Kind:
    """How pages with one value of `kind:` behave."""

    is_numbered: bool = False  # "Lesson 3", counted within its kind
    in_module: bool = False  # it belongs to the module whose folder holds it
    is_lesson: bool = False  # it is a step of the course, with a done box, a study time and goals
    is_class: bool = False  # its `date` is a class day in the schedule
    is_resource: bool = False  # a LearningResource, for search engines
    needs_public_use: bool = False  # it is withheld if only private or unreleased text links to it
    header: str = ""  # a template that ends the page's header
    foot: str = ""  # a template that starts its footer


KINDS = {
    "module": Kind(is_numbered=True, is_resource=True),
    "lesson": Kind(
        is_numbered=True, is_resource=True, in_module=True, is_lesson=True, is_class=True
    ),
    "week": Kind(is_numbered=True, is_resource=True, header="term/week.html"),
    "deck": Kind(is_numbered=True, is_resource=True, in_module=True, is_class=True),
    "assignment": Kind(
        is_numbered=True, is_resource=True, in_module=True, header="downloads/offer.html"
    ),
    "thread": Kind(foot="term/thread.html"),
    "glossary": Kind(),
    "notebook": Kind(
        is_resource=True,
        needs_public_use=True,
        header="downloads/offer.html",
    ),
}
ORDINARY = Kind()  # for a page that has no `kind`

NUMBERED_KINDS = tuple(name for name, kind in KINDS.items() if kind.is_numbered)
LESSON_KINDS = tuple(name for name, kind in KINDS.items() if kind.is_lesson)
MEMBER_KINDS = tuple(name for name, kind in KINDS.items() if kind.in_module)
TYPED_KINDS = tuple(name for name in KINDS if name != "notebook")  # what `kind:` may say
