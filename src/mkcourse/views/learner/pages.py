"""The review page and the map, for a course that has not placed them itself."""

from collections.abc import Mapping

from mkcourse.course.model import Course
from mkcourse.markup.nodes import Directive, Question, RenderedPage
from mkcourse.web.templating import Templates

OTHER_NAMES = {"review": "review-questions", "map": "prerequisite-map"}  # if a page has the id


def learner_pages(
    course: Course, rendered: Mapping[str, RenderedPage], templates: Templates
) -> dict[str, str]:
    published = [page for page in course.pages.values() if page.state == "published"]
    directives = (
        n for page in published for n, _ in rendered[page.path].by_type.get(Directive, ())
    )
    placed = {node.name for node in directives if isinstance(node, Directive)}
    is_needed = {
        "review": any(Question in page.by_type for page in rendered.values()),
        "map": any(page.front.prerequisites for page in course.pages.values()),
    }
    macros = templates.macros("learner/page.md")
    return {
        f"{other if course.candidates(name) else name}.md": str(macros.page(name))
        for name, other in OTHER_NAMES.items()
        if is_needed[name] and name not in placed
    }
