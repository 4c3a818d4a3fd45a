"""On a glossary page, each entry of a definition list is a term."""

from itertools import groupby

from mkcourse.markup.nodes import GlossaryTerm
from mkcourse.markup.passes.fragment import Fragment


def read_terms(fragment: Fragment) -> None:
    context = fragment.context
    if context.page_source.kind != "glossary":
        return
    for entries in fragment.root.css("body > dl"):
        groups = groupby(list(entries.iter()), key=lambda element: element.tag == "dt")
        runs = [list(elements) for _, elements in groups]
        terms = []
        for names, definitions in zip(runs[::2], runs[1::2], strict=False):
            anchor = names[0].id or context.unique_id(context.slugify(fragment.typed(names[0])))
            definition = context.parts(
                " ".join(element.inner_html or "" for element in definitions)
            )
            terms.append(
                context.hold(GlossaryTerm(anchor, tuple(map(fragment.parts, names)), definition))
            )
        entries.inner_html = "".join(terms)
