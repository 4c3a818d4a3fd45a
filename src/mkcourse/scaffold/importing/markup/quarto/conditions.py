"""Whether Quarto's conditional content, or a class of the project's own, hides a block."""

import re
from collections.abc import Callable

from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.spans import Attributes
from mkcourse.scaffold.importing.projects.model import get

CLASSES = ("content-visible", "content-hidden")
PRIVATE_WORDS = re.compile(r"sol(?:ution|n)?s?\b|answer|instructor|teacher|secret|private|\bkey\b")


def is_format(c: Converter, name: str) -> bool:
    return name in ("html", "html4", "html5", "html:js", *["revealjs"] * (c.page.kind == "deck"))


def hides(c: Converter, attributes: Attributes) -> bool:
    """Takes the conditions out of `attributes`."""
    classes, values, project = attributes.classes, attributes.values, c.course.project
    tests: dict[str, Callable[[str], bool]] = {
        "format": lambda name: is_format(c, name),
        "profile": lambda name: name in project.conditions,
        "meta": lambda name: get(c.options, *name.split(".")) is True,
    }
    holds = True
    for kind, test in tests.items():
        if f"when-{kind}" in values:
            holds &= test(values.pop(f"when-{kind}"))
        if f"unless-{kind}" in values:
            holds &= not test(values.pop(f"unless-{kind}"))
    is_off = ("content-hidden" in classes and holds) or ("content-visible" in classes and not holds)
    attributes.classes = [name for name in classes if name not in CLASSES]
    # A filter is code, so what it does to a solution cannot be known.
    is_filtered = project.has_filters or c.options.get("filters")
    return bool(
        is_off
        or project.hides(classes)
        or re.search(r"display:\s*none", values.get("style", ""))
        or (is_filtered and any(map(PRIVATE_WORDS.search, classes)))
    )
