import pytest

from courses import Course

CONFIGS = {
    "book": {"_toc.yml": "root: index\nchapters:\n- file: a\n- file: b\n", "index.md": "# Home\n"},
    "myst": {
        "myst.yml": "project:\n  toc: [{file: index.md}, {file: a.md}, {file: b.md}]\n",
        "index.md": "# Home\n",
    },
    "quarto": {
        "_quarto.yml": "book:\n  chapters: [index.qmd, a.qmd, b.qmd]\n",
        "index.qmd": "# Home\n",
    },
}


class Imported(Course):
    """The course that `mkcourse import` makes of a project."""

    def __init__(self, folder):
        self.root = self.source = folder / "source"
        self.destination = folder / "course"
        self.source.mkdir(parents=True)

    def attempt(self, files):
        self.root = self.source
        return self.write(files).run("mkcourse", "import", ".", str(self.destination))

    def of(self, files):
        result = self.attempt(files)
        assert result.exit_code == 0, result.output
        self.root, self.site, self.output = (
            self.destination,
            self.destination / "site",
            result.output,
        )
        return self

    def pages(self, tool, a, b="# Second\n", **files):
        suffix = ".qmd" if tool == "quarto" else ".md"
        return self.of(CONFIGS[tool] | {f"a{suffix}": a, f"b{suffix}": b} | files)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def body(self, name="a"):
        return self.read(f"docs/{name}.md").partition("\n---\n\n")[2].removesuffix("\n")


@pytest.fixture(scope="session")
def new_import(tmp_path_factory):
    return lambda: Imported(tmp_path_factory.mktemp("import"))


@pytest.fixture
def imported(new_import):
    return new_import()
