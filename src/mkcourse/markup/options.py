"""Reading the options of a card, a slide or a deck. A bad value raises `InputError`."""

import re
from collections.abc import Collection

from mkcourse.course.front_matter import MISSPELT_KEY
from mkcourse.course.yaml_tree import YamlValue
from mkcourse.findings import Rule, did_you_mean
from mkcourse.markup.context import ParseContext

UNSUPPORTED = Rule("unsupported-option", "warning", "An option of another tool has no effect here.")


def entries(
    context: ParseContext, value: YamlValue, *known: str, needs: str = ""
) -> dict[str, YamlValue]:
    """A mapping's non-empty entries. Reports keys that are not `known`, and requires `needs`."""
    found = {key.lower(): entry for key, entry in value.mapping().items() if entry.data}
    for key in sorted(found.keys() - set(known)):
        hint = did_you_mean(key, known, f"The keys are {', '.join(known)}.")
        context.report(
            MISSPELT_KEY.at(found.pop(key).location, f"`{key}` means nothing here.", hint)
        )
    if needs and needs not in found:
        raise value.error(f"This has no `{needs}`.", f"Add a line that starts `{needs}:`.")
    return found


def choice(value: YamlValue | None, choices: Collection[str], default: str = "") -> str:
    if value is None:
        return default
    if (word := value.text().lower()) not in choices:
        hint = did_you_mean(word, choices, f"Use one of: {', '.join(choices)}.")
        raise value.error(f"`{value.text()}` is not one of the choices here.", hint)
    return word


def switch(value: YamlValue | None, *, default: bool = False) -> bool:
    on, off = ("true", "yes", "on"), ("false", "no", "off")
    return choice(value, (*on, *off)) in on if value else default


def number(value: YamlValue | None) -> float | None:
    if value is None:
        return None
    found = re.fullmatch(r"([0-9]{0,4}\.?[0-9]{1,4})(?:px)?", value.text())
    if not found or not float(found[1]):
        raise value.error(f"`{value.text()}` is not a positive number.", "Write it in digits.")
    return float(found[1])
