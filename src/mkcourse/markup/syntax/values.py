"""`` `{python} expression` ``: a value in a sentence."""

import re

from mkcourse.markup.cells import not_run, place, value_parts
from mkcourse.markup.placeholders import Placeholder
from mkcourse.markup.scanner import Scanner, syntax
from mkcourse.notebooks.nested import LANGUAGE


@syntax("`", rf"`\{{{LANGUAGE}(?::(?P<number>[0-9]{{1,9}}))?\}}\s+(?P<code>[^`]++)`(?!`)")
def value(scanner: Scanner, found: re.Match[str]) -> int | None:
    context, at = scanner.context, scanner.location(found.start())
    if not (span := place(context, found["number"])):
        context.report(not_run(at))
        return None
    # Anchors and the ids of questions come from what was typed, so a new value leaves them alone.
    held = Placeholder(found["code"], at, lambda: value_parts(context, span), shape="value")
    return scanner.replace(*found.span(), context.stash.hold(held))


SYNTAXES = [value]
