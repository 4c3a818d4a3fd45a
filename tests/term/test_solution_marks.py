"""nbgrader's, otter's, Jupyter's and Quarto's ways to mark what learners do not get."""

import json
from copy import copy

import pytest

from courses import Course, lesson, notebook, page

INSTRUCTOR = {"MKCOURSE_AUDIENCE": "instructor"}
LATER = "2999-01-01"


def region(text, indent=""):
    return "\n".join(indent + line for line in ("### BEGIN SOLUTION", text, "### END SOLUTION"))


def with_metadata(*cells, **metadata):
    """A cell may be a pair of a cell and its metadata. Without `mkcourse`, nothing is run."""
    pairs = [cell if isinstance(cell[-1], dict) else (cell, {}) for cell in cells]
    document = json.loads(notebook(*(cell for cell, _ in pairs)))
    for entry, (_, own) in zip(document["cells"], pairs, strict=True):
        entry["metadata"] |= own
    return json.dumps(document | {"metadata": {"mkcourse": {"execute": False}} | metadata})


MARKED = with_metadata(
    ("markdown", "# Marked"),
    "import warnings, helper\ndef half(x):\n"
    + region("warnings.warn('odd')  # SECRET-warning\n    return 1 / x  # SECRET-frame", "    "),
    "#| label: key\nanswer = 'SECRET-line'  # Solution\nprint(answer, open('given.txt').read())",
    "assert answer\n### BEGIN HIDDEN TESTS\nopen('key.txt')  # SECRET-test\n### END HIDDEN TESTS",
    ("whole = 'SECRET-metadata'", {"nbgrader": {"solution": True}}),
    (("markdown", "SECRET-answer"), {"nbgrader": {"Solution": True}}),
    ("markdown", "Why?\n=== BEGIN SOLUTION ===\nSECRET-prose\n=== END SOLUTION ===\nGo on."),
    ("markdown", "Mark.\n\n=== BEGIN MARK SCHEME ===\nSECRET-scheme\n=== END MARK SCHEME ==="),
    ("raw", "# BEGIN SOLUTION"),
    ("markdown", "SECRET-block"),
    "given = 1\nblock = 'SECRET-blockline'  # SOLUTION",
    ("markdown", "```otter\n# END SOLUTION\n```"),
    ("raw", "# BEGIN TESTS"),
    "assert block  # a public test",
    "# a hidden one\nassert block != 'SECRET-hidden'",
    '""" # BEGIN TEST CONFIG\nhidden: true\n""" # END TEST CONFIG\n"SECRET-config"',
    ("raw", "# END TESTS"),
    "# hidden layers\nlayers = 2",
    ("code", "half(0)", "raises-exception"),
    ("code", "helper.third(0)", "raises-exception"),
    "import inspect\nprint(inspect.getsource(half))",
    mkcourse={},
)
PLACES = (
    "warning frame line test metadata answer prose scheme block blockline hidden config "
    "helper input script page"
)


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("marked")).write(
        {
            "notebooks/marked.ipynb": MARKED,
            "notebooks/helper.py": "def third(x):\n"
            + region("return 3 / x  # SECRET-helper", "    "),
            "notebooks/given.txt": "given",
            "notebooks/key.txt": "SECRET-input",
            "docs/start.py": f"start = 1\n{region('key = 0  # SECRET-script')}\n",
            "docs/part.md": "<!-- begin solution -->\nSECRET-page\n<!-- end solution -->\n",
            "docs/a.md": lesson("A", '[Start](start.py)\n\n--8<-- "docs/part.md"'),
        }
    )
    return course.build(env=INSTRUCTOR).build()


def test_learners_get_no_marked_text_and_no_output_of_it(marked):
    assert marked.files_holding("SECRET") == []


def test_learners_get_stubs_on_the_page_and_in_the_download(marked, read_download):
    download = read_download(marked, "marked")
    downloaded = " ".join(" ".join(cell.source for cell in download.cells).split())
    for text in (
        "def half(x): # YOUR CODE HERE raise NotImplementedError()",
        "answer = ...",
        "assert answer",
        "Why? YOUR ANSWER HERE Go on.",
        "given = 1 block = ...",
        "# a public test",
        "layers = 2",
    ):
        assert text in marked.text("notebooks/marked") and text in downloaded
    assert "ZeroDivisionError" in marked.text("notebooks/marked")
    assert set(download.files) == {"helper.py", "given.txt"}
    assert b"YOUR CODE HERE" in download.files["helper.py"]
    assert marked.published()["start.py"].startswith(b"start = 1\n# YOUR CODE HERE")


def test_instructors_get_all_of_it(marked):
    staff = copy(marked)
    staff.site = marked.root / "site-instructor"
    assert [place for place in PLACES.split() if not staff.files_holding(f"SECRET-{place}")] == []


def test_a_cell_with_a_solution_cannot_be_embedded_in_public(marked):
    marked.write({"docs/b.md": "# B\n\n![[marked.ipynb#key]]\n"})
    assert marked.problems() == ["private-target docs/b.md:3"]


def test_speaker_notes_stay_private_when_solutions_are_published(course):
    notes = {"slideshow": {"slide_type": "notes"}}
    cells = [(("markdown", "SECRET ![A](../docs/a.svg)"), notes), ("'SECRET'", notes), "shown = 1"]
    course.write({"notebooks/n.ipynb": with_metadata(*cells), "docs/a.svg": "<svg>SECRET</svg>"})
    course.set(publish_solutions=True).build().build(env=INSTRUCTOR)
    assert course.files_holding("SECRET") == [] and "shown = 1" in course.text("notebooks/n")
    assert "SECRET" in (course.root / "site-instructor/notebooks/n/index.html").read_text()


def test_a_notebooks_metadata_can_hold_it_back(course):
    secret = ("markdown", "# N\n\nSECRET")
    course.write(
        {
            "notebooks/a.ipynb": with_metadata(secret, mkcourse={"status": "Draft"}),
            "notebooks/b.ipynb": with_metadata(secret, release=LATER),
            "notebooks/c.ipynb": with_metadata(("markdown", "---\nstatus: draft\n---"), secret),
            "notebooks/d.py": "# ---\n# jupyter:\n#   mkcourse:\n#     execute: false\n"
            f"#     release: {LATER}\n# ---\n\n# %%\n'SECRET'\n",
            "notebooks/e.ipynb": with_metadata(("markdown", "# Out"), release="2020-01-01"),
        }
    ).build()
    assert course.files_holding("SECRET") == [] and "Out" in course.text("notebooks/e")


def test_a_notebooks_metadata_is_checked_as_front_matter_is(course):
    twice = ("raw", "---\nrelease: 2020-01-01\n---")
    course.write(
        {
            "notebooks/a.ipynb": with_metadata("1", mkcourse={"execute": False, "status": "drfat"}),
            "notebooks/b.ipynb": with_metadata(twice, release=LATER),
            "notebooks/c.ipynb": with_metadata("1", published=False),
        }
    )
    assert [f["path"][10] for f in course.findings() if f["severity"] == "error"] == list("abc")


def test_quartos_options_hide_code_and_only_needed_code_is_downloaded(course, read_download):
    cells = (
        "#| include: false\nbase = 40\nprint('SEC' + 'RET')",
        "#| echo: false\nprint(base + 2)  # SECRET",
        "#| output: false\nprint('SEC' + 'RET', base)",
        "#| eval: false\n1 / 0",
        "#| warning: false\n#| code-fold: true\nimport warnings\nwarnings.warn('SEC' + 'RET')",
    )
    course.write({"notebooks/n.ipynb": notebook(*cells)}).build()
    text = course.text("notebooks/n")
    assert course.files_holding("SECRET") == []
    assert "42" in text and "1 / 0" in text and "base = 40" not in text
    assert "warnings.warn" in course.article("notebooks/n").css_first("details").text()
    assert "base = 40" in read_download(course, "n").cells[0].source


def test_what_would_not_hide_or_is_not_closed_stops_the_build(course):
    faults = {
        "ignored-hiding": [
            "#| hide\nx",
            "x = 1  #| hide_line",
            "#| echo=FALSE\nx",
            "#| ehco: false\nx",
            "#| results: hide\nx",
            "#| solution: true\nx",
            "x\n#| tags: [solution]",
            ("markdown", "x", "instructor-only"),
        ],
        "unclosed-region": [
            "### BEGIN SOLUTION\nx",
            ("markdown", "x\n\n=== END SOLUTION ==="),
            ("raw", "# BEGIN SOLUTION"),
        ],
    }
    cells = [(rule, cell) for rule, found in faults.items() for cell in found]
    course.write({"notebooks/n.ipynb": with_metadata(*(cell for _, cell in cells))})
    expected = [f"{rule} notebooks/n.ipynb:{n}" for n, (rule, _) in enumerate(cells, 1)]
    assert course.problems() == expected


def test_a_notebook_that_is_published_as_a_file_loses_its_solutions(course):
    block = ("markdown", "??? solution\n\n    SECRET")
    raw = with_metadata("x = 'SECRET'  # SOLUTION", ("code", "'SECRET'", "solution"), block)
    course.set(ignore_notebooks="docs/raw.ipynb").write({"docs/raw.ipynb": raw}).build()
    cells = json.loads(course.published()["raw.ipynb"])["cells"]
    assert [cell["source"] for cell in cells] == ["x = ..."]


def test_side_doors_are_shut(course):
    solution = "??? solution\n\n    See [the working](working.md) and [[b]].\n"
    loose = """key.svg soon/exam.txt soon/deep/exam.pdf wip/exam.txt a.md~ a.md.orig #a.md#
        a_REMOTE_123.md a.bak.md grades.csv.BAK"""
    course.configure(draft_docs="wip/").write(
        {
            "docs/a.md": lesson("A", f"{solution}\n![Map](soon/map.svg) [Db](db.bak) [[n.ipynb]]"),
            "docs/b.md": lesson("B"),
            "docs/working.md": "# SECRET\n\n[More](more.md)\n",
            "docs/more.md": "# SECRET\n\n![Key](key.svg)\n",
            "docs/soon/index.md": page(kind="module", title="Soon", release=LATER),
            "docs/soon/map.svg": "<svg/>",
            "docs/late.md": lesson("Late", release=LATER, notebook="n.ipynb"),
            "notebooks/n.ipynb": with_metadata(("markdown", "# N\n\nSECRET")),
            "docs/db.bak": "a database",
            "docs/style.css": "a { background: url(monkey.svg) }",
        }
        | {f"docs/{name}": "SECRET" for name in loose.split()}
    ).build()
    assert course.files_holding("SECRET") == []
    assert {"b/index.html", "soon/map.svg", "db.bak"} <= set(course.published())


def test_cells_that_other_tools_mark_as_solutions_are_withheld(course):
    cells = [
        ("markdown", "# N"),
        (("markdown", "The task"), {"solution2": "hidden", "solution2_first": True}),
        ("folded = 'SECRET'", {"solution2": "hidden"}),
        ("titled = 'SECRET'", {"title": "Solution to exercise 2"}),
        ("tagged = 'SECRET'", {"tags": ["week1, solution"]}),
        ("markdown", "**SOLUTION:** SECRET"),
    ]
    course.write({"notebooks/n.ipynb": with_metadata(*cells)}).build()
    assert course.files_holding("SECRET") == []
    assert "The task" in course.text("notebooks/n")


@pytest.mark.parametrize("front", [{"release": LATER}, {"kind": "lesson", "status": "draft"}])
def test_an_index_pages_files_and_plain_pages_wait_with_it(course, front):
    files = {"index.md": page(title="Exam", **front), "a.txt": "SECRET", "b/c.md": "# C\n\nSECRET"}
    files["own.md"] = lesson("Own")
    course.write({f"docs/exam/{name}": text for name, text in files.items()}).build()
    assert course.files_holding("SECRET") == []
    assert "exam/own/index.html" in course.published()
