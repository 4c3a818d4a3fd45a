"""The course's goals, each with the lessons that serve it."""

from markupsafe import Markup

from mkcourse.course.kinds import LESSON_KINDS
from mkcourse.course.model import Page
from mkcourse.views.writers.base import Writer


def goals(writer: Writer) -> Markup:
    site = writer.site
    serving: dict[str, list[Page]] = {name: [] for name in site.settings.goals}
    for lesson in filter(site.privacy.is_shown, site.course.of_kind(*LESSON_KINDS)):
        for name in serving.keys() & {goal.text for goal in lesson.front.goal}:
            serving[name].append(lesson)
    rows = [(site.settings.goals[name], lessons) for name, lessons in serving.items()]
    return writer.render("term/goals.html", rows=rows) if rows else Markup()
