"""Elements that become nodes with blocks inside. Any of them may hold any other."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from mkcourse.markup.passes import numbered, questions
from mkcourse.markup.passes.fragment import Fragment


def read_containers(fragment: Fragment) -> None:
    """The innermost come first, since a node takes its content with it."""
    readers: dict[str, Callable[[LexborNode], None]] = {
        **numbered.readers(fragment),
        **questions.readers(fragment),
    }
    found = {each.mem_id: each for each in fragment.root.css(", ".join(readers))}
    if not found:
        return
    reader_of = {
        element.mem_id: read
        for selector, read in readers.items()
        for element in fragment.root.css(selector)
    }
    for key, element in reversed(found.items()):
        reader_of[key](element)
