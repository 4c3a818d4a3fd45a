"""The first pass: what must be settled before anything is read from the HTML."""

from html import escape, unescape

from selectolax.lexbor import LexborHTMLParser

from mkcourse.course.source import Line
from mkcourse.markup.diagrams import write_diagram
from mkcourse.markup.nodes import Embed
from mkcourse.markup.passes.fragment import Fragment
from mkcourse.markup.placeholders import OPEN


def tidy(fragment: Fragment, html: str) -> None:
    root, context = fragment.root, fragment.context
    if "<!--" in html:
        for comment in [node for node in root.traverse(include_text=True) if node.is_comment_node]:
            comment.decompose()
    for emoji in root.css("img:is(.twemoji, .emojione, .gemoji)[src^=http]"):
        emoji.replace_with(emoji.attrs.get("alt") or "")  # not a picture from another host
    for code in root.css("code"):
        if OPEN in code.text():
            code.inner_html = context.stash.as_typed(code.inner_html or "", escape)
    for element in root.css("pre, textarea"):  # a browser drops their first line break
        if (first := element.first_child) and first.is_text_node and first.text()[:1] == "\n":
            first.insert_before("\n")
    for paragraph in root.css("p"):
        child = paragraph.first_child
        if child is None:
            if not paragraph.attributes:
                paragraph.decompose()
        elif (
            child.next is None
            and child.is_text_node
            and (held := context.stash.alone(child.text()))
        ):
            if isinstance(held.node, Embed):
                held.node.alone = True
            if held.shape in ("block", "comment") or isinstance(held.node, Embed):
                paragraph.unwrap()


def draw_diagrams(fragment: Fragment) -> None:
    """Draws diagrams that are typed as HTML, for which the theme would ask another host."""
    context = fragment.context
    for element in fragment.root.css("pre.mermaid, div.mermaid:not(:has(:not(br)))"):
        holder = element.css_first("code") or element
        source = context.stash.as_typed(unescape(holder.inner_html or ""))
        at = next((line for line in fragment.lines if "mermaid" in line), fragment.lines[0])
        html = str(write_diagram(context, source, [at.location]))
        element.replace_with(LexborHTMLParser(html, is_fragment=True).root or "")


def render_outputs(fragment: Fragment) -> None:
    """A cell's Markdown or LaTeX output arrives as the text of a `data-markdown` element."""
    context, location = fragment.context, fragment.lines[0].location
    for element in fragment.root.css("[data-markdown]"):
        del element.attrs["data-markdown"]
        if element.tag == "span":
            element.inner_html = str(context.inline(element.text(), location))
        else:
            lines = [Line(text, location) for text in element.text().split("\n")]
            element.inner_html = str(context.markdown(lines))
