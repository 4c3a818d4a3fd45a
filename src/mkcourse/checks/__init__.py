"""Checks: functions from a linked `Site` to findings. Each file lists its own in `CHECKS`."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mkcourse.course.model import Page
from mkcourse.findings import Finding
from mkcourse.linking.site import Site


class Checks(NamedTuple):
    page: Sequence[Callable[[Site, Page], Iterable[Finding]]] = ()  # called for each page
    course: Sequence[Callable[[Site], Iterable[Finding]]] = ()  # called once
