import json
import pickle
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mkcourse.cache import Cache
from mkcourse.findings import InputError, Location
from mkcourse.notebooks.reading import is_notebook, read_notebook

SCRIPT = '''\
# ---
# title: Acorns
# jupyter:
#   kernelspec: {name: python3, language: python, display_name: Python}
# ---

# %% [markdown]
# # Acorns
#
# Text.

# %% tags=["Hide_Input"]
# | label: peak
# %time x = 1

# %%

# %% [markdown]
"""
Text.
"""

# %%
x = 1
'''


def read(folder, content, name="n.ipynb"):
    text = content if isinstance(content, str) else json.dumps(content)
    (folder / name).write_bytes(text.encode())
    return read_notebook(folder, name, Cache(folder / ".cache"))


def notebook(*cells, **metadata):
    cells = [cell if isinstance(cell, dict) else {"source": cell} for cell in cells]
    cells = [{"cell_type": "code", **cell} for cell in cells]
    return {"nbformat": 4, "metadata": metadata, "cells": cells}


def tagged(*tags):
    return {"source": "", "metadata": {"tags": list(tags)}}


def places(read_notebook):
    return [(each.rule, each.location.cell, each.location.line) for each in read_notebook.findings]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("n.IPYNB", "", True),
        ("n.py", "\ufeff# %%\r\nx = 1\r\n", True),
        ("n.py", "# it's ''' here\n#%% Title\n'''a'''", True),
        ("n.py", "x = 1 # %%\n# %%time\n", False),
        ("n.py", '"""Cells start with\n# %%\n"""\n', False),
        ("n.md", "# %%\n", False),
    ],
)
def test_what_is_a_notebook(tmp_path, name, text, expected):
    (tmp_path / name).write_bytes(text.encode())
    assert is_notebook(tmp_path / name) is expected


def test_options_and_tags(tmp_path):
    lines = ["#| label: peak", "# | fig-cap: >", "# |   Two", "#| export", "#| tags: [A b]"]
    source = "\r\n".join([*lines, "x", "#| y: 1"])
    table = {
        "cell_type": "markdown",
        "source": ["# | a: b"],
        "attachments": {"a": {"t": ["x", "y"]}},
    }
    found = read(tmp_path, "\ufeff" + json.dumps(notebook(source, table)))
    code, prose = found.cells
    assert code.options == {"label": "peak", "fig-cap": "Two", "tags": ["A b"]}
    assert (code.code, code.tags, code.at(6)) == ("x\n#| y: 1", {"a-b"}, Location("n.ipynb", 6, 1))
    assert (prose.options, prose.code, prose.attachments) == ({}, "# | a: b", {"a": {"t": "xy"}})
    assert (found.findings, found.execute, found.language) == ((), True, "python")
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize(
    ("typed", "caption"),
    [
        (r'"$\theta \nu$ in \eqref{x}"', r"$\theta \nu$ in \eqref{x}"),
        (r'"$\\theta \\\\ \sigma$, \"caf\u00e9\""', r'$\theta \\ \sigma$, "café"'),
        (r"'$\theta \\ x$'", r"$\theta \\ x$"),
        ("Run #3 of 5  # a comment", "Run #3 of 5"),
        ("No", "No"),
        ("1.10", "1.10"),
    ],
)
def test_a_caption_is_the_text_that_was_typed(tmp_path, typed, caption):
    (cell,) = read(tmp_path, notebook(f"#| fig-cap: {typed}")).cells
    assert cell.options == {"fig-cap": caption}


@pytest.mark.parametrize("start", ["", "#!/usr/bin/env python\n"])
def test_script_cells_know_their_lines(tmp_path, start):
    found, shift = read(tmp_path, start + SCRIPT, "n.py"), start.count("\n")
    assert (found.front_matter, found.front_matter_start.line) == ("title: Acorns\n", 2 + shift)
    cells = [(cell.number, cell.at().line - shift) for cell in found.cells if cell.source]
    assert cells == [(2, 8), (3, 13), (5, 20), (6, 24)]
    assert (found.cells[1].code, found.cells[1].tags) == ("%time x = 1", {"hide-input"})
    assert found.cells[1].at(2) == Location("n.py", 14 + shift)


def test_opting_out(tmp_path):
    assert not read(tmp_path, notebook("1", mkcourse={"execute": False})).execute
    raw = {"cell_type": "raw", "source": "---\nexecute: false\n---\n"}
    found = read(tmp_path, notebook(raw, "1"))
    assert (found.execute, [cell.number for cell in found.cells]) == (False, [2])
    assert found.front_matter_start == Location("n.ipynb", 2, 1)
    found = read(tmp_path, notebook("1", mkcourse={"execute": "false"}))
    assert places(found) == [("bad-notebook-setting", None, None)]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("#| fig-alt: x\n#| label: a.b", ("bad-cell-label", 2, 2)),
        ("#| label: peak", ("bad-cell-label", 2, 1)),
        ("#| label:", ("bad-cell-label", 2, 1)),
        ("\n#| fig-cap: One: two", ("bad-cell-option", 2, 2)),
        ("#| label: fig:x\n#| fig-cap: [One, Two]", ("bad-cell-option", 2, 2)),
        ("#| label:x", ("bad-cell-option", 2, 1)),
        ("#| lable: x", ("misspelt-cell-setting", 2, 1)),
        ("#| fig_cap: x", ("misspelt-cell-setting", 2, 1)),
        ("#| fig-caption: x", ("misspelt-cell-setting", 2, 1)),
        (tagged("hide-inputs"), ("misspelt-cell-setting", 2, 1)),
        (tagged("solutions"), ("misspelt-solution-tag", 2, 1)),
        ("#| echo: false\n#| fig-align: left\n#| fig-width: 3\n#| default_exp core", None),
        (tagged("Solution", "resolution", "parameters", "remove_cell"), None),
    ],
)
def test_faults_in_a_cell(tmp_path, cell, expected):
    found = read(tmp_path, notebook("#| label: peak", cell))
    assert places(found) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("name", "content", "rule", "line", "cell"),
    [
        ("n.ipynb", '{\n"cells": [\n<<<<<<< HEAD\n', "bad-notebook", 3, None),
        ("n.ipynb", "[" * 100_000, "bad-notebook", None, None),
        ("n.ipynb", {"nbformat": 3, "worksheets": []}, "bad-notebook", None, None),
        ("n.ipynb", notebook("1", {"source": 3}), "bad-notebook", 1, 2),
        ("n.py", "# ---\n# jupyter:\n#   a: [\n# ---\n# %%\n", "bad-notebook", 1, None),
        ("n.py", "# %%\n" * 300_000, "over-limit", None, None),
    ],
    ids=["conflict", "nested", "old", "cell", "header", "large"],
)
def test_refusals(tmp_path, name, content, rule, line, cell):
    with pytest.raises(InputError) as refusal:
        read(tmp_path, content, name)
    finding = refusal.value.finding
    assert (finding.rule, finding.location) == (rule, Location(name, line, cell))


WORDS = st.sampled_from(["code", "raw", "stream", "display_data", "#| label: [", "---\na\n---"])
KEYS = st.sampled_from(["tags", "data", "text", "name", "output_type", "kernelspec", "mkcourse"])
JSON = st.recursive(
    st.none() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["cell_type", "source", "metadata", "outputs", "attachments"]), JSON, JSON)
def test_any_json_is_read_or_refused(key, value, metadata):
    document = notebook({"source": "1", key: value}) | {"metadata": metadata}
    with tempfile.TemporaryDirectory() as folder:
        try:
            assert all(isinstance(cell.code, str) for cell in read(Path(folder), document).cells)
        except InputError as refusal:
            assert refusal.finding.location.cell == 1
