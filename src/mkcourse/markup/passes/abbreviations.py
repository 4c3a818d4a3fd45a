"""An abbreviation that a solution defines is explained in solutions only."""

import re

from mkcourse.markup.passes.fragment import Fragment
from mkcourse.markup.passes.questions import SOLUTION

_DEFINITION = re.compile(r"[ \t>]*\*\[([^\]]+)\] ?:")


def hide_private_abbreviations(fragment: Fragment) -> None:
    root, private = fragment.root, fragment.context.private_lines
    if not private:
        return
    lines = (line for line in fragment.lines if line.location in private)
    names = {found[1].strip() for line in lines if (found := _DEFINITION.match(line))}
    for element in root.css(f"abbr[title]:not(:is({SOLUTION}, aside.notes) *)") if names else ():
        if element.text() in names:
            element.unwrap()
