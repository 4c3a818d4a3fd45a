"""Included files. They stay includes where ours would show the same, and are written in if not."""

import posixpath
from collections.abc import Callable

from mkcourse.course.front_matter import split_front_matter
from mkcourse.scaffold.importing.course import stem
from mkcourse.scaffold.importing.markup import write
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.report import INLINED, MISSING_FILE
from mkcourse.scaffold.importing.source_tree import below, beside


def find_file(c: Converter, name: str) -> str | None:
    """The file that `name` means in the page, or in the file being included. Reports a miss."""
    paths = (beside(file, name) for file in (c.page.source, *c.including[-1:]))
    found = next((p for p in paths if c.course.tree.has(p) and p not in c.including), None)
    if not found:
        c.note(MISSING_FILE, name)
    return found


def missing(name: str) -> str:
    return write.comment(f"Could not include {name}")


def snippet(c: Converter, path: str) -> str:
    file = posixpath.normpath(f"{c.course.docs}/{path}")
    return f'--8<-- "{file}"'


def include(c: Converter, name: str, cut: Callable[[str], str] | None = None) -> str:
    """`cut` takes a part of the file's text."""
    if not (path := find_file(c, name)):
        return missing(name)
    course, before = c.course, (c.cell_count, len(c.labelled))
    whole = course.tree.read(path)
    text = cut(whole) if cut else split_front_matter(whole, path)[1].text
    at = below(course.tree.at(path, 1), whole.count("\n", 0, max(whole.find(text), 0)))
    c.including.append(path)
    c.depth -= 1  # its headings are the page's own
    new = write.trimmed(c.blocks(text, at))
    c.depth += 1
    c.including.pop()
    course.included.add(path)

    file = f"{stem(path)}.md"
    is_plain = not cut and (c.cell_count, len(c.labelled)) == before and c.page.kind != "deck"
    is_free = not course.page_at(path) and not path.startswith("../")
    if is_plain and is_free and course.snippets.setdefault(file, new) == new:
        return snippet(c, file)
    c.note(INLINED, name)
    return new
