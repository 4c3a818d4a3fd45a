"""Sites that list `bibtex` or `mkdocs-jupyter`, with only our hook added."""

import json
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from mkdocs.config import load_config

from courses import notebook
from mkcourse.hook.project import has_other_plugins
from mkcourse.hook.stock_plugins import take_over_stock_plugins

OAK = "@book{oak, author={Oak, Ann}, title={Trees}, publisher={Leaf}, year={2001}}"
CITING = {"docs/index.md": "# Home\n\nSee [@oak].\n"}
SCRIPT = "# %% [markdown]\n# # A script\n\n# %%\nprint(6 * 7)\n"


def saved(title):
    """A notebook with a saved output. Running it would fail."""
    document = json.loads(notebook(("markdown", f"# {title}"), "import a_gpu"))
    document["cells"][1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "Kept"}]
    return json.dumps(document)


def with_jupyter(course, **options):
    return course.configure(plugins=[{"mkdocs-jupyter": options}])


def test_the_site_has_the_pages_and_files_of_its_stock_build(course):
    def addresses():
        return {name for name in course.build().published() if name.startswith("labs/")}

    jupyter = {"ignore": ["drafts/*"], "include": ["*.ipynb", "b.py"], "include_source": False}
    plugins = [{"bibtex": {"bib_file": "a.bib"}}, {"mkdocs-jupyter": jupyter}]
    labs = {"a.ipynb": saved("A"), "b.py": SCRIPT, "c.py": SCRIPT, "drafts/d.ipynb": saved("D")}
    course.write({f"docs/labs/{name}": text for name, text in labs.items()})
    course.write(CITING | {"a.bib": OAK, "notebooks/e.ipynb": saved("Salaries")})
    course.configure(plugins=plugins, hooks=[], markdown_extensions=["footnotes"])
    stock = addresses()
    del jupyter["include_source"]
    course.configure(hooks=["hooks/course.py"])
    assert addresses() == stock | {"labs/a/a.ipynb", "labs/b/b.ipynb"}  # the downloads
    assert "Oak 2001" in course.text()
    assert "Kept" in course.text("labs/a")
    assert "42" not in course.text("labs/b")
    assert course.files_holding("Salaries") == []
    assert course.findings() == []


def test_the_preview_keeps_its_fast_path(course):
    course.configure(plugins=["bibtex", "mkdocs-jupyter", "bibtex"])
    config = load_config(str(course.root / "mkdocs.yml"))
    assert has_other_plugins(config)
    take_over_stock_plugins(config)
    assert not has_other_plugins(config)


def test_execute_runs_all_but_those_in_execute_ignore(course):
    course.write({"docs/a.py": SCRIPT, "docs/x/gpu.ipynb": saved("GPU")})
    course.write({"notebooks/b.ipynb": notebook("open('ran', 'w')")})
    with_jupyter(course, execute=True, execute_ignore=["x/*.ipynb", ""]).build()
    assert "42" in course.text("a")
    assert "Kept" in course.text("x/gpu")
    assert list(course.root.rglob("ran")) == []


def test_typed_patterns_win_for_the_paths_that_they_mention(course):
    names = ("docs/a", "docs/b", "docs/c", "notebooks/d")
    course.write({f"{name}.ipynb": saved(name) for name in names})
    with_jupyter(course, ignore=["a.ipynb"]).set(ignore_notebooks=["b.ipynb", "!/notebooks/"])
    pages = {name for name in course.build().published() if name.endswith("/index.html")}
    assert pages == {"c/index.html", "notebooks/d/index.html"}


@pytest.mark.parametrize(
    ("options", "typed"),
    [
        ({"bib_dir": "bib"}, {}),
        ({"bib_file": "bib/deep/a.bib", "bib_dir": "other"}, {}),
        ({"bib_file": "other/b.bib"}, {"bib_file": "bib/deep/a.bib"}),
    ],
)
def test_which_files_are_the_bibliography(course, options, typed):
    course.write(CITING | {"bib/deep/a.bib": OAK, "other/b.bib": OAK.replace("2001", "1999")})
    assert "Oak 2001" in course.configure(plugins=[{"bibtex": options}]).set(**typed).build().text()


def test_the_plugins_style_is_used(course):
    course.write(CITING | {"refs.bib": OAK, "my.csl": '<link rel="independent-parent"/>'})
    course.configure(plugins=[{"bibtex": {"bib_file": "refs.bib", "csl_file": "my.csl"}}])
    assert course.problems() == ["csl-style my.csl:None"]


def test_a_bibliography_at_an_address_is_downloaded(course):
    course.write(CITING | {"remote/a.bib": OAK})
    handler = partial(SimpleHTTPRequestHandler, directory=course.root / "remote")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}"
            course.configure(plugins=[{"bibtex": {"bib_file": f"{url}/a.bib"}}])
            assert "Oak 2001" in course.build().text()
            course.configure(plugins=[{"bibtex": {"bib_file": f"{url}/gone.bib"}}])
            assert "unreadable-file mkdocs.yml:7" in course.problems()
        finally:
            server.shutdown()


def test_an_option_with_no_effect_is_reported_once_at_its_line(course):
    base = "plugins:\n  mkdocs-jupyter:\n    theme: dark\n    include_requirejs: true\n"
    own = """\
INHERIT: base.yml
site_name: Trees
theme: material
hooks: [hooks/course.py]
plugins:
  bibtex:
    bib_by_default: true
    enable_inline_citations: false
  mkdocs-jupyter:
    include_requirejs: true
    include_source: false
"""
    findings = course.write({"base.yml": base, "mkdocs.yml": own}).findings()
    assert [(f["rule"], f["path"], f["line"]) for f in findings] == [
        ("unused-option", "base.yml", 3),
        ("ignored-option", "mkdocs.yml", 8),
        ("ignored-option", "mkdocs.yml", 10),
        ("ignored-option", "mkdocs.yml", 11),
    ]


@pytest.mark.parametrize("options", [{"show_input": False}, {"no_input": True}])
def test_hidden_input_is_nowhere_in_the_site(course, options):
    with_jupyter(course, **options).write({"docs/a.ipynb": saved("Lab")}).build()
    assert "Kept" in course.text("a")
    assert course.files_holding("a_gpu") == []


@pytest.mark.parametrize(("include_source", "holders"), [(False, []), (True, ["a/a.ipynb"])])
def test_the_sites_own_tags_remove_cells_and_their_parts(course, include_source, holders):
    cells = [
        ("markdown", "# Lab"),
        ("markdown", "Aside", "Answer"),
        ("code", "print('gone')", "Answer"),
        ("code", "print(6 * 7)", "hide_code"),
        ("code", "print(9 * 9)", "quiet"),
    ]
    tags = {"remove_cell_tags": ["Answer"], "remove_input_tags": ["hide_code"]}
    tags["remove_all_outputs_tags"] = ["quiet"]
    with_jupyter(course, execute=True, remove_tag_config=tags, include_source=include_source)
    assert course.write({"docs/a.ipynb": notebook(*cells)}).run("mkdocs", "build").exit_code == 0
    shown = [w for w in ("Aside", "gone", "6 * 7", "42", "9 * 9", "81") if w in course.text("a")]
    assert shown == ["42", "9 * 9"]
    assert course.files_holding("'gone'") == holders


def test_a_tag_that_hides_one_output_is_not_passed_over(course):
    with_jupyter(course, remove_tag_config={"remove_single_output_tags": ["a"]})
    assert course.problems() == ["ignored-hiding mkdocs.yml:7"]


def test_a_cell_may_fail_only_if_allow_errors_is_typed(course):
    course.write({"docs/a.ipynb": notebook(("markdown", "# Lab"), "1 / 0", "print(6 * 7)")})
    assert with_jupyter(course, execute=True).problems() == ["cell-failed docs/a.ipynb:2"]
    with_jupyter(course, execute=True, allow_errors=True).set(rules={"leak": "error"}).build()
    assert "ZeroDivisionError" in course.text("a")
    assert "42" in course.text("a")


def test_kernel_name_replaces_the_notebooks_own(course):
    document = json.loads(notebook(("markdown", "# Lab"), "print(6 * 7)"))
    document["metadata"] = {"kernelspec": {"name": "lost", "language": "julia"}}
    course.write({"docs/a.ipynb": json.dumps(document)})
    assert with_jupyter(course, execute=True).problems() == ["no-kernel docs/a.ipynb:None"]
    assert "42" in with_jupyter(course, execute=True, kernel_name="python3").build().text("a")


def test_a_bad_value_is_reported_at_its_line(course):
    result = with_jupyter(course, execute="yes").run("mkcourse", "check")
    assert result.exit_code == 2
    assert "mkdocs.yml:7: `plugins`: Plugin 'mkdocs-jupyter' option 'execute'" in result.output
