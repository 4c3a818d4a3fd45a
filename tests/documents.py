"""Random Markdown for the invariants, and HTML in a form that can be compared."""

import re
from html import escape
from textwrap import indent

from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from mkcourse.markup import nodes

# Everything that means something to Markdown, to HTML or to us.
SIGNS = [
    *("[@a]", "@a", "[[a]]", "![[n.ipynb#x]]", "$x$", "$$", "<!-- c -->", "<!--", "[x](y.md)"),
    *("[^n]", "^[n]", "<b>", "</div>", '<img src="a">', "</pre>", "\\bibliography", "Lesson 4"),
    *("- x", "1. x", "> x", "# x", "??? solution", '??? question "Q"', "!!! note", "::: x", "///"),
    *(
        "---",
        "===",
        "|||",
        "&amp;",
        "&",
        "*",
        "**x**",
        "_",
        "\\",
        "\\_",
        '"q"',
        "it's",
        "--",
        "...",
    ),
    *("{a}", "{ .b }", "{{< x >}}", "https://x.org", "`", "``", "x", "é", " ", "  ", "\t", "\xa0"),
]
LINE = st.lists(st.sampled_from(SIGNS), max_size=5).map("".join)
CODE = st.lists(LINE, min_size=1, max_size=6).map("\n".join).filter(str.strip)


def _under(opener, margin="    "):
    return lambda text: f"{opener}\n\n{indent(text, margin, bool)}"


CONTAINERS = {
    "bullet": _under("- Item", "  "),
    "wide bullet": _under("-   Item"),
    "number": _under("1. Item", "   "),
    "quote": lambda text: indent(text, "> ", bool),
    "alert": lambda text: indent(f"[!NOTE]\nText\n\n{text}", "> ", bool),
    "note": _under("!!! note"),
    "folded": _under('??? tip "Tip"'),
    "tab": _under('=== "Tab"'),
    "definition": _under("Term\n:   Meaning"),
    "details": lambda text: f"<details>\n<summary>More</summary>\n\n{text}\n\n</details>",
    "div": lambda text: f"<div markdown>\n{text}\n</div>",
}
NESTING = st.lists(st.sampled_from(sorted(CONTAINERS)), max_size=3)


def nested(text, names):
    for name in names:
        text = CONTAINERS[name](text)
    return text


def as_fence(code, language="text"):
    marks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{marks}{language}\n{code}\n{marks}"


def as_span(code):
    marks = "`" * max([1, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{marks} {code} {marks}"


def html_of(parts):
    """As a CommonMark parser would write them."""

    def write(part):
        match part:
            case str():
                return part
            case nodes.Heading():
                return f'<h{part.level} id="{part.id}">{html_of(part.text)}</h{part.level}>'
            case nodes.Link():
                return f'<a href="{escape(part.address.url)}">{html_of(part.text)}</a>'
            case nodes.Url():
                return escape(part.url)
        return html_of(part.children())

    return "".join(map(write, parts))


def comparable(html):
    """Without highlighting, ids, classes, and white space that a browser would not show."""

    def write(node):
        if node.is_text_node:
            return escape(node.text())
        if node.tag == "pre":
            return f"<pre>{node.text().removesuffix(chr(10)).encode().hex()}</pre>"
        inside = "".join(map(write, node.iter(include_text=True)))
        if node.tag == "p" and not inside:
            return ""
        if node.is_comment_node or "highlight" in (node.attrs.get("class") or ""):
            return inside
        kept = [node.attrs.get(name) for name in ("start", "href", "src")]
        return f"<{node.tag} {kept}>{inside}</{node.tag}>"

    text = re.sub(r"[ \t\n]+", " ", write(LexborHTMLParser(f"<body>{html}").body))
    return re.sub(r" ?(</?(?:body|p|[uo]l|li|blockquote|h\d|pre|[hb]r|div)\b[^>]*>) ?", r"\1", text)
