"""Footnotes are gathered at the foot of the page, where a solution's would be seen by all."""

from selectolax.lexbor import LexborNode

from mkcourse.markup.passes.fragment import Fragment
from mkcourse.markup.passes.questions import PRIVATE_ATTRIBUTE, SOLUTION


def read_footnotes(fragment: Fragment) -> None:
    root = fragment.root
    notes = root.css("div.footnote > ol > li")
    if not notes:
        return
    public = _public_calls(root, notes)
    for number, note in enumerate(notes, 1):
        note.attrs["value"] = str(number)  # so that it keeps its number when others are left out
        for back in note.css("a.footnote-backref"):
            if (back.attrs["href"] or "")[1:] not in public:
                back.decompose()
        if not note.css("a.footnote-backref"):
            note.attrs[PRIVATE_ATTRIBUTE] = ""
    if all(PRIVATE_ATTRIBUTE in note.attrs for note in notes):
        root.css("div.footnote")[0].attrs[PRIVATE_ATTRIBUTE] = ""


def _public_calls(root: LexborNode, notes: list[LexborNode]) -> set[str | None]:
    """The ids of the calls outside solutions, in the text or in a note that is itself public."""

    def calls(*elements: LexborNode) -> set[str | None]:
        return {call.id for element in elements for call in element.css("sup[id]")}

    secret = calls(*root.css(SOLUTION))
    note_of: dict[str | None, LexborNode] = {
        (back.attrs["href"] or "")[1:]: note
        for note in notes
        for back in note.css("a.footnote-backref")
    }
    public: set[str | None] = set()
    found = calls(root) - calls(*notes) - secret
    while found:
        public |= found
        found = calls(*(note_of[call] for call in found & note_of.keys())) - secret - public
    return public
