"""A marker in a random private place of a generated course is nowhere in its site."""

import json
import random

import pytest

from courses import Course, lesson, notebook, page

MARKER = "Zq7Marker"
LATER = "2999-01-01"
WORDS = ["oak", "ring", "bark", "sap", "root", "leaf", "grows", "in", "the", "each", "year"]
CASES = [str.upper, str.lower, str.title]

# Gives away what plugins are handed, as feeds and copy buttons do.
COPYING_PLUGIN = """
from pathlib import Path
def on_page_content(html, page, config, **_):
    Path(config.site_dir).mkdir(parents=True, exist_ok=True)
    name = page.file.src_uri.replace("/", "-")
    Path(config.site_dir, f"{name}.txt").write_text(f"{page.markdown} {page.meta} {html}", "utf-8")
"""


def indented(text):
    return "\n".join(f"    {line}" for line in text.split("\n"))


class Generator:
    """Its methods put the marker in some text, make that private, or put it in a file."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.files = {}

    def pick(self, *makers):
        return self.random.choice(makers)()

    def name(self):
        return f"n{self.random.randrange(10**9)}"

    def prose(self):
        return " ".join(self.random.choices(WORDS, k=self.random.randint(3, 12))) + "."

    def amid_prose(self, text):
        return f"{self.prose()}\n\n{text}\n\n{self.prose()}"

    def file(self, suffix, content):
        name = self.name() + suffix
        self.files[f"docs/{name}"] = content
        return name

    def markdown(self):
        return self.pick(
            lambda: f"{self.prose()} {MARKER}",
            lambda: f"## {MARKER}",
            lambda: f"$\\text{{{MARKER}}}$",
            lambda: f"```python\nx = '{MARKER}'\n```",
            lambda: f"| a |\n| - |\n| {MARKER} |",
            lambda: f'??? question "{self.name()}?"\n\n    {MARKER}',
            lambda: "Note.[^{0}]\n\n[^{0}]: {1}".format(self.name(), MARKER),
            lambda: f"![A](/{self.file('.svg', f'<svg>{MARKER}</svg>')})",
            lambda: f"[Data](/{self.file('.csv', MARKER)})",
            lambda: f'--8<-- "docs/{self.file(".md", MARKER)}"',
        )

    def private_markdown(self):
        case = self.random.choice(CASES)
        return self.pick(
            lambda: f"??? {case('solution')}\n\n{indented(self.markdown())}",
            lambda: f"!!! note\n\n{indented('??? solution')}\n\n{indented(indented(MARKER))}",
            lambda: f"??? solution\n\n    [More](/{self.file('.md', f'# {MARKER}')})",
            lambda: (
                case("=== begin solution ===\n") + self.markdown() + case("\n=== end solution ===")
            ),
            lambda: f"{self.prose()} <!-- {MARKER}\n{self.prose()} -->",
            lambda: f"```python\n{self.private_code()}\n```",
            lambda: f'```python\n--8<-- "docs/{self.file(".py", self.private_code())}"\n```',
            lambda: f"[Start](/{self.file('.py', self.private_code())})",
        )

    def private_code(self):
        case, line = self.random.choice(CASES), f"x = '{MARKER}'"
        kind = self.random.choice(["solution", "hidden tests"])
        return "y = 1\n" + self.pick(
            lambda: f"### {case(f'begin {kind}')}\n{line}\n### {case(f'end {kind}')}",
            lambda: f"{line}  # {case('solution')}",
            lambda: f"{line}  # {case('solution no prompt')}",
        )

    def cell(self, kind, source, **metadata):
        cell = json.loads(notebook((kind, source)))["cells"][0] | {"metadata": metadata}
        output = {"output_type": "stream", "name": "stdout", "text": MARKER}
        return cell | ({"outputs": [output]} if kind == "code" else {})

    def any_cell(self, **metadata):
        return self.pick(
            lambda: self.cell("code", f"x = '{MARKER}'", **metadata),
            lambda: self.cell("markdown", self.markdown(), **metadata),
        )

    def private_cells(self):
        return self.pick(
            lambda: [self.cell("code", self.private_code())],
            lambda: [self.cell("markdown", self.amid_prose(self.private_markdown()))],
            lambda: [self.any_cell(tags=[self.random.choice(CASES)("solution")])],
            lambda: [self.any_cell(nbgrader={"solution": True})],
            lambda: [self.any_cell(slideshow={"slide_type": "notes"})],
            lambda: [
                self.cell("raw", "# BEGIN SOLUTION"),
                self.any_cell(),
                self.cell("raw", "# END SOLUTION"),
            ],
        )

    def notebook(self, cells, **settings):
        name = f"{self.name()}.ipynb"
        cells = [self.cell("markdown", f"# {self.prose()}"), *cells]
        metadata = {"mkcourse": {"execute": False, **settings}}
        document = {"nbformat": 4, "metadata": metadata, "cells": cells}
        self.files[f"notebooks/{name}"] = json.dumps(document)
        return name

    def lesson(self, body, suffix=".md", **front):
        return self.file(suffix, lesson(self.name(), self.amid_prose(body), **front))

    def in_module(self, hidden):
        folder = f"docs/{self.name()}"
        self.files[f"{folder}/index.md"] = page(kind="module", title=self.name(), **hidden)
        name = self.random.choice(["exam.txt", "deep/exam.csv", "a.md", "deep/a.md"])
        self.files[f"{folder}/{name}"] = lesson(self.name(), MARKER)

    def add_secret(self):
        hidden = self.random.choice([{"status": "draft"}, {"release": LATER}])
        self.pick(
            lambda: self.lesson(self.private_markdown()),
            lambda: self.lesson(self.private_markdown()),
            lambda: self.notebook(self.private_cells()),
            lambda: self.notebook(self.private_cells()),
            lambda: self.lesson(self.markdown(), summary=MARKER, **hidden),
            lambda: self.notebook([self.any_cell()], **hidden),
            lambda: self.lesson("", notebook=self.notebook([self.any_cell()]), **hidden),
            lambda: self.lesson(MARKER, self.random.choice([".md~", ".md.orig", ".md.bak"])),
            lambda: self.in_module(hidden),
            lambda: self.file(
                ".md", page(f"## A\n\nText.\n\n<!-- notes: {MARKER} -->", kind="deck", title="D")
            ),
        )


@pytest.mark.parametrize("seed", range(6))
def test_a_marker_in_a_private_place_is_never_published(tmp_path, seed):
    generator = Generator(seed)
    generator.lesson("Open to all.")
    for _ in range(20):
        generator.add_secret()
    course = Course(tmp_path).write(generator.files | {"hooks/copying.py": COPYING_PLUGIN})
    course.configure(hooks=["hooks/course.py", "hooks/copying.py"])
    result = course.run("mkdocs", "build")
    assert result.exit_code == 0, result.output
    assert course.files_holding(MARKER) == []
    assert "search/search_index.json" in course.files_holding("Open to all.")
