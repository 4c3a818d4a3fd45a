"""Numbers a page's equations, figures, tables and theorems."""

from collections import Counter
from collections.abc import Mapping, Sequence

from mkcourse.course.source import Visibility
from mkcourse.markup.labels import label_id
from mkcourse.markup.nodes import CrossReference, Formula, Node, Numbered

# What is private is counted apart, so that neither hiding nor publishing it shifts a number.
_SERIES = {"solution": "number_in_solution", "notes": "number_in_notes"}


def count(
    found: Sequence[tuple[Node, str, Visibility]], words: Mapping[str, str]
) -> dict[Node, str]:
    """The number of each node that has one. `found` has them in order, each with its kind."""
    typed = [node for node, _, _ in found if isinstance(node, Numbered) and node.typed_number]
    # A number that the author has typed is passed over, or the page would show it twice.
    taken = {
        (kind, visibility, node.typed_number)
        for node, kind, visibility in found
        if isinstance(node, Numbered)
    }
    numbers, counts = dict[Node, str](), Counter[tuple[str, Visibility]]()
    for node, kind, visibility in found:
        if isinstance(node, Numbered) and (node.typed_number or not node.is_counted):
            continue
        form = words[_SERIES[visibility]] if visibility in _SERIES else "{number}"
        while node not in numbers or (kind, visibility, (numbers[node],)) in taken:
            counts[kind, visibility] += 1
            numbers[node] = form.format(number=counts[kind, visibility])

    labelled = {node.label: node for node, _, _ in found if isinstance(node, Numbered)}

    def spell(part: str | Node) -> str:
        if isinstance(part, Formula):  # as in `\tag{\ref{loss}'}`
            return part.filled(part.text, spell).strip()
        if isinstance(part, CrossReference) and not part.name:
            number = numbers.get(labelled.get(label_id(part.anchor), part), "")
            return f"({number})" if part.form == "bracketed" else number
        return part if isinstance(part, str) else numbers.get(part, "")

    for node in typed * 2:  # twice, since one may be made from a later one
        numbers[node] = "".join(map(spell, node.typed_number)) if node.is_counted else ""
    return numbers
