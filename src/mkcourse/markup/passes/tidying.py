"""The first pass: what must be settled before anything is read from the HTML."""

from html import escape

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
