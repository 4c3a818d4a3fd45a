"""The home page's notice of the next deadline."""

from markupsafe import Markup

from mkcourse.views.schedule.events import events
from mkcourse.views.writers.base import Writer


def due_next(writer: Writer) -> Markup:
    """It holds every deadline, so that the page's script can move on as each one passes."""
    site, term = writer.site, writer.site.settings.semester
    deadlines = [(term.end(e.when), e) for e in site.derived(events) if e.kind == "due"]
    if not deadlines:
        return Markup()
    coming = [(end, event) for end, event in deadlines if end > site.course.now]
    shown = [event for _, event in coming if event.day == coming[0][1].day]
    return writer.render("term/due_next.html", deadlines=deadlines, shown=shown)
