"""What is still to be rendered inside finished HTML: diagrams, and cells' Markdown and math."""

from html import unescape

from selectolax.lexbor import LexborHTMLParser

from mkcourse.course.source import Line
from mkcourse.markup.diagrams import write_diagram
from mkcourse.markup.nodes import Formula
from mkcourse.markup.passes.fragment import Fragment
from mkcourse.markup.placeholders import RESERVED
from mkcourse.markup.scanner import Grammar, Scanner, Source
from mkcourse.markup.syntax import math

_MATH = Grammar(math.SYNTAXES)
_NOT_MATH = "pre, code, script, style, textarea, svg, select, .tex2jax_ignore, .mathjax_ignore"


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


def read_math(fragment: Fragment) -> None:
    """As in Jupyter, an HTML output's text may hold math. It may be data, so it is no fault."""
    context, location = fragment.context, fragment.lines[0].location
    for output in fragment.root.css("[data-math]"):
        del output.attrs["data-math"]
        holders = [output, *output.css(f"*:not({_NOT_MATH}):not(:is({_NOT_MATH}) *)")]
        texts = (node for each in dict.fromkeys(holders) for node in each.iter(include_text=True))
        for node in [each for each in texts if each.is_text_node]:
            text, known = RESERVED.sub("", node.text()), len(context.findings)
            lines = [Line(line, location) for line in text.split("\n")]
            scanned = Scanner(context, lines, Source(text), inline=True).scan(_MATH)
            del context.findings[known:]
            for held in context.stash.inside(scanned):
                if isinstance(held.node, Formula):
                    held.node.fallback = held.typed
            if scanned != text:
                node.replace_with(scanned)
