"""Front matter with which other tools keep a page back. We refuse it, lest it be published."""

import datetime
import re
from collections.abc import Mapping
from contextlib import suppress

from mkcourse.course.dates import read_date
from mkcourse.course.yaml_tree import YamlValue
from mkcourse.findings import Finding, Rule

FOREIGN_PRIVACY = Rule(
    "foreign-privacy", "error", "Front matter keeps a page back in another tool's words."
)

YES = {"true", "yes", "y", "on", "1"}
NO = {"false", "no", "n", "off", "0", "none", "never"}
_CLOSED = {"private", "hidden", "draft", "unlisted", "unpublished", "internal", "restricted"}
_CLOSED |= {"secret", "confidential", "protected", "locked"}
_STAFF = {"staff", "instructor", "instructors", "teacher", "teachers"}

# Keys are in lower case, without `-`, `_` or a leading `is`.
_PRIVATE_VALUES = {
    **dict.fromkeys(_CLOSED | {f"{who}only" for who in _STAFF}, YES),
    **dict.fromkeys(["hide", "headless", "exclude", "wip"], YES),
    **dict.fromkeys(["published", "publish", "dgpublish", "public", "visible"], NO | _CLOSED),
    **dict.fromkeys(["released", "render", "permalink"], NO),
    **dict.fromkeys(["visibility", "access", "audience", "state"], _CLOSED | _STAFF),
}
_OPENING_DATE = re.compile(
    r"(?:pub|publish|published|available|unlock|open|opens|visible|embargo|hidden)"
    r"(?:date|on|at|from|after|until)?"
)


def foreign_privacy(values: Mapping[str, YamlValue]) -> Finding | None:
    """The first of these keys that would keep the page back elsewhere."""
    for key, value in values.items():
        name = re.sub(r"^is|[-_ ]", "", key)
        if isinstance(value.data, dict) and name == "build":  # Hugo's options
            if finding := foreign_privacy(value.data):
                return finding
        elif isinstance(value.data, str) and (instead := _instead(name, value.text())):
            message = f"`{key}` does not keep a page back here."
            hint = f"Write {instead}. To publish the page, remove `{key}`."
            return FOREIGN_PRIVACY.at(value.location, message, hint)
    return None


def _instead(name: str, text: str) -> str:
    """What to write, or nothing if this key and value are harmless."""
    if text.lower() in _PRIVATE_VALUES.get(name, ()) or (name == "password" and text):
        return "`status: draft`, or `release:` and a date"
    return f"`release: {text}`" if _OPENING_DATE.fullmatch(name) and _may_lie_ahead(text) else ""


def _may_lie_ahead(text: str) -> bool:
    # Two days cover every time zone.
    past = datetime.datetime.now(datetime.UTC).date() - datetime.timedelta(days=2)
    with suppress(ValueError):
        day = read_date(text).day
        return not isinstance(day, datetime.date) or day > past
    return False
