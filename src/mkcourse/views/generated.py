"""Pages that a course gets without writing them."""

from collections.abc import Mapping

from mkcourse.course.documents import Document
from mkcourse.course.model import Course
from mkcourse.markup.nodes import RenderedPage
from mkcourse.views.learner.pages import learner_pages
from mkcourse.views.schedule.threads import thread_pages
from mkcourse.web.templating import Templates


def generated_pages(
    course: Course,
    documents: Mapping[str, Document],
    rendered: Mapping[str, RenderedPage],
    templates: Templates,
) -> dict[str, str]:
    """Their Markdown, by their places in the site. A page that the author has put there wins."""
    return thread_pages(course) | learner_pages(course, rendered, templates)
