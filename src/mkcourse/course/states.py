"""Decides whether a page is published, from its `status` and `release` and its modules'."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mkcourse.course.dates import TypedDate
from mkcourse.course.front_matter import FrontMatter
from mkcourse.course.model import State
from mkcourse.course.project import Project
from mkcourse.course.semester import Semester
from mkcourse.course.yaml_tree import BAD_VALUE
from mkcourse.findings import Finding, near_miss

OUR_STATUSES = ("planned", "draft")
MATERIAL_STATUSES = ("new", "deprecated")


class Publication(NamedTuple):
    state: State
    release: datetime.date | None


class States:
    """Decides each page's state at the Unix time `now`. An unknown status makes a draft."""

    def __init__(self, project: Project, semester: Semester, now: float) -> None:
        own = project.extra.get("status")
        badges = [str(name).lower() for name in own] if isinstance(own, dict) else []
        self._known = {"", *OUR_STATUSES, *MATERIAL_STATUSES, *badges}
        self._semester, self._now = semester, now

    def of(self, page: FrontMatter, modules: Sequence[FrontMatter]) -> Publication:
        """A page's state and release date. `modules` are those that hold it, nearest first."""
        fronts = (page, *modules)
        typed = next((front.release for front in fronts if front.release), None)
        release = self.moment(typed)
        if any(front.status == "draft" or front.status not in self._known for front in fronts):
            return Publication("draft", release)
        if page.status == "planned":
            return Publication("planned", release)
        return Publication("unreleased" if self.is_ahead(release) else "published", release)

    def moment(self, typed: TypedDate | None) -> datetime.date | None:
        """When something is published: never, if that cannot be worked out."""
        return (self._semester.resolve(typed) or datetime.date.max) if typed else None

    def is_ahead(self, when: datetime.date | None) -> bool:
        return when is not None and self._semester.timestamp(when) > self._now

    def unknown_statuses(self, fronts: Iterable[FrontMatter]) -> Iterator[Finding]:
        for front in fronts:
            if front.status not in self._known:
                hint = (
                    "To keep the page back, write `status: draft`. To publish it, remove the "
                    f"line, or list `{front.status}` under `extra.status` as a badge."
                )
                if meant := near_miss(front.status, self._known):
                    hint = f"Did you mean `{meant}`?"
                message = f"`{front.status}` is not a status."
                yield BAD_VALUE.at(front.locations["status"], message, hint)
