"""A site's own Markdown extensions give what they give in a stock site."""

import re

import markdown
import pytest
from markdown.blockprocessors import BlockProcessor
from markdown.preprocessors import Preprocessor

from documents import comparable, html_of


class Shouting(markdown.Extension):
    """Has a preprocessor, and a block with options under it as mkdocstrings does."""

    class Lines(Preprocessor):
        def run(self, lines):
            return [line.replace("SHOUT", "**Hey**") for line in lines]

    class Block(BlockProcessor):
        def test(self, parent, block):
            return block.startswith("::: ")

        def run(self, parent, blocks):
            self.parser.parseChunk(parent, " ".join(re.findall(r"\w+", blocks.pop(0))).upper())

    def extendMarkdown(self, md):
        md.preprocessors.register(self.Lines(md), "shout", 5)
        md.parser.blockprocessors.register(self.Block(md.parser), "shout", 75)


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("abbr", "A PDF.\n\n*[PDF]: Portable"),
        ("nl2br", "a\nb"),
        ("pymdownx.blocks.admonition", "/// note | A *title*\n- a\n\n```\nb\n```\n///\nAfter"),
        ("pymdownx.blocks.caption", "![A](a.png)\n/// caption\nText\n///"),
        ("pymdownx.blocks.tab", "/// tab | A\na\n///\n\n/// tab | B\nb\n///"),
        ("pymdownx.blocks.html", "/// html | span\n*a*\n///"),
        ("pymdownx.critic", "a {++b++} {--c--}"),
        ("pymdownx.fancylists", "a) one\nb) two"),
        ("pymdownx.inlinehilite", "`#!python a | b`"),
        ("pymdownx.keys", "++ctrl+c++"),
        (Shouting(), "SHOUT\n\n::: a.b\n    options:\n      - c"),
    ],
)
def test_an_extension_works_as_in_stock(render, extension, text):
    stock = markdown.markdown(text, extensions=[extension, "pymdownx.superfences"])
    result = render(text, extension)
    assert stock != markdown.markdown(text, extensions=["pymdownx.superfences"])
    assert (comparable(html_of(result.rendered.body)), result.problems) == (comparable(stock), [])
