"""The table of weeks and class days, and the part of it that a week's own page shows."""

import datetime
from itertools import groupby

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.course.semester import later
from mkcourse.linking.site import Site
from mkcourse.views.schedule.calendar import CALENDAR, has_calendar
from mkcourse.views.schedule.periods import Period, periods
from mkcourse.views.writers.base import Writer
from mkcourse.views.writers.quoting import QuotingWriter


class ScheduleWriter(QuotingWriter):
    def midnight(self, day: datetime.date, days_later: int = 0) -> str:
        """When a day begins, for a browser. With no `timezone`, that is by the reader's clock."""
        day = later(day, datetime.timedelta(days_later)) or day
        zone = self.site.settings.timezone
        return datetime.datetime.combine(day, datetime.time(), zone).isoformat(timespec="minutes")

    def companions(self, page: Page) -> list[Page]:
        """A class's notebooks and decks, less the decks that have a class day of their own."""
        privacy = self.site.privacy
        found = self.site.course.companions(page) if privacy.is_shown(page) else ()
        return [other for other in found if privacy.is_shown(other) and not other.date]


def schedule(writer: Writer) -> Markup:
    site = writer.site
    if not site.derived(periods):
        return Markup()
    return ScheduleWriter(site, writer.page).render(
        "term/schedule.html",
        stages=_stages(site),
        calendar=has_calendar(site) and writer.url(CALENDAR),
    )


def week_days(writer: Writer) -> Markup:
    """The class days and deadlines of the week whose page this is."""
    site, page = writer.site, writer.page
    weeks = site.derived(periods) if page.kind == "week" else ()
    own = next((week for week in weeks if week.page is page and week.days), None)
    return ScheduleWriter(site, page).render("term/week_days.html", week=own) if own else Markup()


def _stages(site: Site) -> list[tuple[str, list[Period]]]:
    """A period with no page joins the stage before. A stage is named once a week of it is out."""
    stage, staged = "", []
    for period in site.derived(periods):
        stage = period.page.front.stage if period.page else stage
        staged.append((stage, period))
    stages = []
    for name, pairs in groupby(staged, lambda pair: pair[0]):
        run = [period for _, period in pairs]
        is_out = any(period.page and site.privacy.is_shown(period.page) for period in run)
        stages.append((name if is_out else "", run))
    return stages
