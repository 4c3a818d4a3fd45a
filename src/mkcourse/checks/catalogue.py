"""Lists the built-in rules. That imports every module that has one, so it is done on demand."""

import importlib
import re
from functools import cache
from pathlib import Path

from mkcourse.findings import Rule

_PACKAGE = Path(__file__).parents[1]


@cache
def all_rules() -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for file in _PACKAGE.rglob("*.py"):
        if re.search(r"^\w+ = Rule\(", file.read_text(encoding="utf-8"), re.MULTILINE):
            name = ".".join(file.relative_to(_PACKAGE.parent).with_suffix("").parts)
            values = vars(importlib.import_module(name.removesuffix(".__init__"))).values()
            rules |= {value.id: value for value in values if isinstance(value, Rule)}
    return dict(sorted(rules.items()))
