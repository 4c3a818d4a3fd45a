"""The dated table of weeks."""

from itertools import groupby

from markupsafe import Markup

from mkcourse.views.schedule.calendar import CALENDAR, has_calendar
from mkcourse.views.schedule.weeks import weeks
from mkcourse.views.writers.base import Writer
from mkcourse.views.writers.quoting import QuotingWriter


def schedule(writer: Writer) -> Markup:
    site = writer.site
    runs = [list(run) for _, run in groupby(site.derived(weeks), lambda w: w.page.front.stage)]
    if not runs:
        return Markup()
    # A stage is named only once one of its weeks is out.
    stages = [(next((w.page.front.stage for w in run if w.is_shown), ""), run) for run in runs]
    return QuotingWriter(site, writer.page).render(
        "term/schedule.html", stages=stages, calendar=has_calendar(site) and writer.url(CALENDAR)
    )
