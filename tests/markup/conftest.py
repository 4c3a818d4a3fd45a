from dataclasses import dataclass
from functools import cache

import pytest
import yaml
from selectolax.lexbor import LexborHTMLParser

from mkcourse.course.source import PageSource, SourceSpan
from mkcourse.findings import Location
from mkcourse.markup.dialect import Dialect
from mkcourse.markup.rendered_page import RenderedPage
from mkcourse.markup.renderer import Renderer
from mkcourse.markup.slides.layout import lay_out
from mkcourse.web.templating import FOLDER


@dataclass
class Result:
    rendered: RenderedPage

    def of(self, kind):
        return [node for node, _ in self.rendered.by_type.get(kind, [])]

    @property
    def problems(self):
        return [f"{f.rule}:{f.location.line}" for f in self.rendered.findings]

    @property
    def html(self):
        """With each node as `{Kind}`, and no white space between tags."""
        parts = self.rendered.body
        text = "".join(p if isinstance(p, str) else f"{{{type(p).__name__}}}" for p in parts)
        return text.replace(">\n", ">").replace("\n<", "<")

    @property
    def code(self):
        html = "".join(part for part in self.rendered.body if isinstance(part, str))
        return [code.text() for code in LexborHTMLParser(html).css("code")]


@pytest.fixture(scope="session")
def render():
    words = yaml.load((FOLDER / "words.yml").read_bytes(), yaml.CBaseLoader)

    @cache
    def renderer(extensions):
        dialect = Dialect(extensions, {}, {r"\R": r"\mathbb{R}"}, words, None, ("roadmap",))
        return Renderer(dialect, {"deck": lay_out})

    def run(text, *extensions, kind=None):
        manuscript = PageSource("a.md", kind, (SourceSpan(text, Location("a.md", 1)),))
        return Result(renderer(extensions).render(manuscript))

    return run
