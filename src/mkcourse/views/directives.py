"""The views that an author can insert with `<!-- name -->`, each written by one function."""

from mkcourse.views.layout import contents, references, roadmap
from mkcourse.views.learner import prerequisites, review
from mkcourse.views.schedule import goals, table
from mkcourse.views.writers.base import View

DIRECTIVES: dict[str, View] = {
    "bibliography": references.page_references,
    "contents": contents.contents,
    "full_bibliography": references.full_bibliography,
    "goals": goals.goals,
    "map": prerequisites.prerequisite_map,
    "review": review.review,
    "roadmap": roadmap.roadmap,
    "schedule": table.schedule,
}
