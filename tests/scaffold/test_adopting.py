import json
import os
import subprocess
import sys
import textwrap

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from courses import notebook
from mkcourse.scaffold.site_config import SiteConfig

BIB = "@book{oak, author={Oak, Ann}, title={Trees}, year={2001}}"
SCRIPT = "# %% [markdown]\n# # A script\n\n# %%\nprint(6 * 7)\n"
BEFORE = """\
# Our site
site_name:   !ENV [NAME_OF_SITE, 'Trees']   # spaced out
theme: {name: material}

plugins:
    - search  # keep
    - bibtex:  # citations
        bib_file: "my #1.bib"
        footnote_format: "n{key}"
    - mkdocs-jupyter

markdown_extensions:
- pymdownx.emoji:
    emoji_index: !!python/name:material.extensions.emoji.twemoji
extra:
    version: 3
# the end"""
AFTER = """\
# Our site
site_name:   !ENV [NAME_OF_SITE, 'Trees']   # spaced out
theme: {name: material}

plugins:
    - search  # keep
    - bibtex:  # citations
        bib_file: "my #1.bib"
        footnote_format: "n{key}"
    - mkdocs-jupyter

markdown_extensions:
- pymdownx.emoji:
    emoji_index: !!python/name:material.extensions.emoji.twemoji
extra:
    version: 3
    course:
      ignore_notebooks:
        - /notebooks/
# the end

hooks:
  - hooks/course.py
"""


@pytest.fixture
def site(course):
    (course.root / "hooks/course.py").unlink()
    del course.config["hooks"]
    return course.configure()


def init(site):
    result = site.run("mkcourse", "init")
    assert result.exit_code == 0, result.output
    once = (site.root / "mkdocs.yml").read_bytes()
    assert "Nothing was changed" in site.run("mkcourse", "init").output
    assert (site.root / "mkdocs.yml").read_bytes() == once
    return result.output


def config_of(site):
    return yaml.safe_load((site.root / "mkdocs.yml").read_bytes())


def saved_notebook(title):
    """Running it would fail."""
    document = json.loads(notebook(("markdown", f"# {title}"), "import a_gpu"))
    document["cells"][1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "Kept"}]
    return json.dumps(document)


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_all_else_in_the_configuration_stays_as_typed(site, mark, newline):
    site.write({"mkdocs.yml": mark + BEFORE.replace("\n", newline), "my #1.bib": BIB})
    init(site.write({"docs/index.md": "# Home\n\nSee [@oak].\n", "notebooks/a.ipynb": notebook()}))
    assert (site.root / "mkdocs.yml").read_bytes().decode() == mark + AFTER.replace("\n", newline)
    assert "Oak 2001" in site.build().text()


@pytest.mark.parametrize(
    "hooks",
    [
        "hooks: [hooks/course.py]",
        "hooks:\n- hooks/course.py  # ours",
        "extra: {x: &h [hooks/course.py]}\nhooks: *h",
    ],
)
def test_a_hook_with_our_name_is_left_alone(site, hooks):
    theirs = "def on_post_page(output, **_):\n    return output.replace('Home', 'Hearth')\n"
    init(site.write({"mkdocs.yml": f"site_name: Trees\n{hooks}\n", "hooks/course.py": theirs}))
    assert config_of(site)["hooks"] == ["hooks/course.py", "hooks/course_2.py"]
    assert "Hearth" in site.build().text()


@pytest.mark.parametrize(
    ("inherited", "own"),
    [
        ("[search, {bibtex: {bib_file: !ENV [NO_BIB, a.bib]}}]", ""),
        ("{search: {}, bibtex: {bib_file: a.bib}}", ""),
        ("{bibtex: {bib_file: b.bib}}", "plugins:\n  bibtex:\n    bib_file: a.bib\n"),
    ],
)
def test_what_is_inherited_is_overridden_and_the_parent_is_not_touched(site, inherited, own):
    parent = f"site_name: Trees\nhooks: [old.py]\nplugins: {inherited}\n"
    site.write({"base.yml": parent, "old.py": "", "a.bib": BIB, "docs/index.md": "# H\n[@oak]"})
    init(site.write({"mkdocs.yml": f"INHERIT: base.yml\n{own}"}))
    assert (site.root / "base.yml").read_text() == parent
    assert "  - old.py\n  - hooks/course.py\n" in (site.root / "mkdocs.yml").read_text()
    assert "Oak 2001" in site.build().text()


def test_notebooks_keep_their_addresses_and_what_was_not_run_or_shown_stays_so(site):
    options = {"ignore": ["drafts/*.ipynb"], "include_source": True}
    nav = ["index.md", {"Lab": "labs/one lab.ipynb"}, "labs/script [1].py"]
    site.configure(plugins={"search": None, "mkdocs-jupyter": options}, nav=nav).write(
        {
            "docs/index.md": "# H\n\n[a](<labs/one lab.ipynb>) [b](labs/drafts/two.ipynb)",
            "docs/labs/one lab.ipynb": saved_notebook("One"),
            "docs/labs/drafts/two.ipynb": saved_notebook("Two"),
            "docs/labs/script [1].py": SCRIPT,
            "docs/labs/plain.py": "print(1)\n",
            "docs/labs/text.md": "---\nkernelspec: {language: python}\n---\n# Text\n",
            "notebooks/private.ipynb": saved_notebook("Salaries"),
        }
    )
    output = init(site)
    for words in ("labs/plain.py is not shown", "labs/text.md is not shown", "'!/notebooks/'"):
        assert words in output
    assert site.problems() == []
    assert "Kept" in site.build().text("labs/one lab")
    assert "A script" in site.text("labs/script [1]")
    links = {link.attributes["href"].removeprefix("./") for link in site.html().css("nav a")}
    assert {"labs/one%20lab/", "labs/script%20%5B1%5D/"} <= links
    assert "labs/drafts/two.ipynb" in site.published()
    assert not (site.site / "labs/drafts/two").exists()
    assert not site.files_holding("Salaries")


def test_notebooks_that_are_linked_into_docs_are_pages_once(site):
    site.configure(plugins=["mkdocs-jupyter"]).write({"notebooks/a.ipynb": saved_notebook("A")})
    (site.root / "docs/notebooks").symlink_to("../notebooks", target_is_directory=True)
    init(site)
    assert "Kept" in site.build().text("notebooks/a")


def test_notebooks_that_were_downloads_still_are(site):
    assert "ignore_notebooks" in init(site.write({"docs/lab.ipynb": saved_notebook("Lab")}))
    assert "lab.ipynb" in site.build().published()


def test_a_site_with_a_blog_is_told_its_limits(site):
    assert "blog plugin" in init(site.configure(plugins=["blog"]))


def test_a_setting_is_not_overwritten(site):
    output = init(site.set(ignore_notebooks=["a.ipynb"]).write({"docs/b.ipynb": notebook()}))
    assert "`extra.course.ignore_notebooks` is kept" in output
    assert config_of(site)["extra"] == {"course": {"ignore_notebooks": ["a.ipynb"]}}


UNMARKED = {"docs/a.md": '# A\n\n??? success "Solution"\n\n    Forty-two.\n'}
MARKED = "### BEGIN SOLUTION\nx = 1\n### END SOLUTION\n"


def test_solutions_that_the_site_published_stay_published(site):
    output = init(site.write(UNMARKED))
    assert "set `extra.course.publish_solutions` to true" in output
    assert "the first at docs/a.md:3. They stay public" in output
    assert "Forty-two" in site.build().text("a")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/b.md", "# B\n\n??? solution\n\n    Secret.\n"),
        ("docs/b.md", f"# B\n\n```python\n{MARKED}```\n"),
        ("docs/b.py", MARKED),
        ("docs/b.ipynb", notebook(("code", "x = 1", "solution"))),
        ("notebooks/b.ipynb", notebook(MARKED)),
    ],
    ids=["block", "fence", "script", "cell", "ignored notebook"],
)
def test_with_marked_solutions_too_the_author_chooses(site, path, text):
    output = init(site.configure(plugins=["mkdocs-jupyter"]).write(UNMARKED | {path: text}))
    assert f"{path} has marked ones" in output
    assert "publish_solutions" not in (site.root / "mkdocs.yml").read_text()
    assert site.problems() == ["unmarked-solution docs/a.md:3"]


@pytest.mark.parametrize(
    "config", [{"draft_docs": "a.md"}, {"extra": {"course": {"publish_solutions": False}}}]
)
def test_solutions_are_not_published_for_a_draft_or_against_a_setting(site, config):
    init(site.configure(**config).write(UNMARKED))
    assert "true" not in (site.root / "mkdocs.yml").read_text()


def test_a_course_that_lost_its_hooks_file_gets_only_that(course):
    (course.write(UNMARKED | {"docs/b.ipynb": notebook()}).root / "hooks/course.py").unlink()
    assert "Wrote hooks/course.py" in init(course)
    assert "extra" not in config_of(course)


@pytest.mark.parametrize(("check_paths", "severity"), [(False, "warning"), (True, "error")])
def test_a_missing_include_stops_the_build_only_if_it_did_before(site, check_paths, severity):
    site.configure(markdown_extensions=[{"pymdownx.snippets": {"check_paths": check_paths}}])
    output = init(site.set(rules={"broken-link": "off"}).write({"docs/a.md": '# A\n--8<-- "b"\n'}))
    assert ("docs/a.md:2 includes a file that is missing" in output) == (not check_paths)
    assert [(f["rule"], f["severity"]) for f in site.findings()] == [("missing-include", severity)]


def test_a_site_that_cannot_be_loaded_still_gets_the_hook(site):
    output = init(site.configure(plugins=["not-installed"]).write({"docs/a.ipynb": notebook()}))
    assert '"not-installed" plugin is not installed' in output
    assert config_of(site)["hooks"] == ["hooks/course.py"]
    assert config_of(site)["extra"] == {"course": {"ignore_notebooks": ["/docs/"]}}


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("site_name: a\n  b: c\n", "mkdocs.yml:2"),
        ("# nothing\n", "holds no settings"),
        (b"site_name: \xe9\n", "UTF-8"),
        ("INHERIT: mkdocs.yml\n", "circle"),
        ("hooks: a.py\n", "should be a list"),
        ("extra: !ENV MORE\n", "`extra`"),
        ("x: &x {course: {id: a}}\nextra: {<<: *x}\n", "`extra`"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(site, config, cause):
    site.write({"mkdocs.yml": config, "docs/a.ipynb": notebook()})
    before = (site.root / "mkdocs.yml").read_bytes()
    result = site.run("mkcourse", "init")
    assert (result.exit_code, cause in result.output) == (2, True), result.output
    assert (site.root / "mkdocs.yml").read_bytes() == before
    assert not (site.root / "hooks/course.py").exists()


@settings(max_examples=150)
@given(
    config=st.fixed_dictionaries(
        {"copyright": st.sampled_from(["b # c", "- b", "c\n\n# d\n"])},
        optional={
            "hooks": st.sampled_from([None, [], ["a.py"]]),
            "extra": st.sampled_from([None, {}, {"a": "b\nc\n"}, {"course": None}, {"course": {}}]),
        },
    ),
    flow=st.sampled_from([True, False, None]),
    style=st.sampled_from([None, "|", '"']),
    indent=st.sampled_from([2, 4]),
    margin=st.sampled_from(["", "  "]),
)
def test_any_layout_gives_the_same_settings(tmp_path_factory, config, flow, style, indent, margin):
    text = yaml.safe_dump(config, default_flow_style=flow, default_style=style, indent=indent)
    file = tmp_path_factory.mktemp("site") / "mkdocs.yml"
    file.write_text(textwrap.indent(text, margin))
    edited = SiteConfig(file)
    edited.add_hook("b.py")
    edited.set_default("ignore_notebooks", ["*"])
    edited.set_default("rules.leak", "warning")
    edited.save()

    course = {"ignore_notebooks": ["*"], "rules": {"leak": "warning"}}
    assert yaml.safe_load(file.read_text()) == config | {
        "hooks": [*(config.get("hooks") or []), "b.py"],
        "extra": (config.get("extra") or {}) | {"course": course},
    }


# As the same-dir plugin does.
ALLOW_THE_ROOT = """
from mkdocs.config import config_options
for option in (config_options.DocsDir, config_options.SiteDir):
    option.post_validation = lambda *_, **__: None
"""


@pytest.mark.parametrize("plugin", [None, {}, {"include": ["a.ipynb"], "execute": False}])
def test_with_docs_at_the_root_no_notebook_runs_unasked(site, plugin):
    marks = notebook("open('ran', 'w')")
    site.write({"a.ipynb": marks, "notebooks/b.ipynb": marks, "hooks/root.py": ALLOW_THE_ROOT})
    plugins = [] if plugin is None else [{"mkdocs-jupyter": plugin}]
    site.configure(docs_dir=".", plugins=plugins, hooks=["hooks/root.py"])
    mkcourse = [sys.executable, "-c", "from mkcourse.cli import main; main()"]
    for command in ("init", "check"):  # not in this process, whose MkDocs the hook would change
        subprocess.run([*mkcourse, command], cwd=site.root, check=True)
    assert list(site.root.rglob("ran")) == []


def test_with_docs_at_the_root_no_earlier_site_is_published_again(course):
    course.write({"hooks/root.py": ALLOW_THE_ROOT, "a.md": "# A\n\n??? solution\n    SECRET"})
    course.configure(docs_dir=".", hooks=["hooks/root.py", "hooks/course.py"])
    for audience in ("instructor", "learner", "learner"):
        environment = os.environ | {"MKCOURSE_AUDIENCE": audience}
        build = [sys.executable, "-m", "mkdocs", "build"]
        subprocess.run(build, cwd=course.root, env=environment, check=True)
    assert [name for name in course.published() if name.startswith(("site/", "site-"))] == []
    assert course.files_holding("SECRET") == []


def test_an_unclosed_bracket_is_reported_where_it_begins(site):
    site.write({"mkdocs.yml": "site_name: Trees\nnav: [a.md\n\nextra:\n  a: 1\n"})
    assert "mkdocs.yml:2: " in site.run("mkcourse", "init").output
