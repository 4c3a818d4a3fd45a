import io
import json
import zipfile

import nbformat
import pytest

from mkcourse.notebooks.display import download
from mkcourse.notebooks.model import Run
from mkcourse.notebooks.reading import read_notebook


def take(bench, notebook, run=None, markdown=None, solutions=False, extra_files=None):
    options = {"visible": ["public", *["solution"] * solutions], "extra_files": extra_files or {}}
    options["shows_solutions_in"] = lambda path: "solution" in options["visible"]
    return download(notebook, run or Run(), markdown or {}, bench.root, metadata={}, **options)


def having_read(inputs):
    inputs = {cell: frozenset(names) for cell, names in inputs.items()}
    return Run(inputs=inputs)


def unzip(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_notebook_that_needs_nothing_is_a_clean_ipynb(bench):
    output = {"output_type": "stream", "name": "stdout", "text": "private"}
    pictures = {name: {"image/png": name} for name in ("a b.png", "private.png")}
    notebook = bench.write(
        {"markdown": "[[lesson]]", "attachments": pictures},
        {"markdown": "private", "tags": ["remove-cell"]},
        {"code": "#| label: a\nx = 1", "outputs": [output], "tags": ["remove-cell"]},
        metadata={"kernelspec": {"name": "private"}, "authors": ["private"]},
    )
    markdown = {1: "Lesson 1 ![](attachment:a%20b.png)", 2: "private", 0: "References"}
    name, content = take(bench, notebook, markdown=markdown)
    nbformat.validate(json.loads(content))
    cells = nbformat.reads(content.decode(), 4).cells
    assert name == "n.ipynb"
    assert [cell.source for cell in cells] == [markdown[1], "#| label: a\nx = 1", "References"]
    assert list(cells[0].attachments) == ["a b.png"]
    assert b"private" not in content


def test_a_percent_script_becomes_an_ipynb(bench):
    bench.add("notebooks/n.py", "# %%\nx = 1\n")
    name, content = take(bench, read_notebook(bench.root, "notebooks/n.py", bench.cache))
    assert (name, json.loads(content)["cells"][0]["source"]) == ("n.ipynb", ["x = 1"])


@pytest.mark.parametrize("solutions", [False, True])
def test_solutions_and_their_files_are_for_instructors(bench, solutions):
    answer = {"code": "SECRET", "tags": ["solution"]}
    bench.write(answer, "kept", path="notebooks/other.ipynb")
    bench.add("notebooks/script.py", '# %% tags=["solution"]\nSECRET\n# %%\nkept\n')
    bench.add("notebooks/key.txt", "SECRET")
    notebook = bench.write("kept", answer, {"markdown": "SECRET", "tags": ["solution"]})
    shared = ["notebooks/other.ipynb", "notebooks/script.py"]
    run = having_read({1: shared, 2: [*shared, "notebooks/key.txt"]})
    files = unzip(take(bench, notebook, run, {3: "SECRET"}, solutions)[1])
    assert sum(content.count(b"SECRET") for content in files.values()) == 5 * solutions
    assert sum(b"kept" in content for content in files.values()) == 3


def test_hidden_files_and_those_outside_the_course_stay_behind(bench):
    names = [".env", "notebooks/.keys/a.txt", "../outside.txt"]
    for name in names:
        bench.add(name, "SECRET")
        link = bench.root / f"link{len(name)}.txt"
        try:
            link.symlink_to(bench.root / name)
        except OSError:
            pytest.skip("this system allows no symbolic links")
    links = [f"link{len(name)}.txt" for name in names]
    run = having_read({1: [*names, *links, str(bench.root.parent / "outside.txt"), "gone.txt"]})
    assert take(bench, bench.write("1"), run, extra_files={"../a.png": b""})[0] == "n.ipynb"


def test_what_is_looked_for_by_name_comes_along_but_not_what_is_merely_listed(bench):
    bench.add("notebooks/d.csv", "birch")
    for name in ("runs/key.txt", "beside.txt", "answers.txt", "marks/a.txt"):
        bench.add(f"notebooks/{name}", "SECRET")
    notebook = bench.write(
        "import os, pathlib; assert os.path.exists('d.csv'); ANSWERS = 'answers.txt'",
        "os.listdir(); [file.is_file() for file in pathlib.Path('runs').iterdir()]",
        {"code": "os.path.exists(ANSWERS), os.listdir('marks')", "tags": ["solution"]},
    )
    files = unzip(take(bench, notebook, bench.run(notebook))[1])
    assert set(files) == {"n/n.ipynb", "n/d.csv", "n/runs/"}


def test_an_unpacked_download_runs_by_itself(bench, new_bench):
    bench.add("data/trees.txt", "birch")
    bench.add("notebooks/lib/helper.py", "BETA = 2")
    bench.add("notebooks/out/old.txt", "")
    notebook = bench.write(
        "from lib.helper import BETA",
        "open('out/log.txt', 'w').close()\nprint(open('../data/trees.txt').read() * BETA)",
    )
    arguments = {"run": bench.run(notebook), "extra_files": {"docs/a.png": b"picture"}}
    name, content = take(bench, notebook, **arguments)
    assert (name, content) == take(bench, notebook, **arguments)
    assert name == "n.zip"
    assert unzip(content)["n/docs/a.png"] == b"picture"

    elsewhere = new_bench()
    zipfile.ZipFile(io.BytesIO(content)).extractall(elsewhere.root)
    unpacked = read_notebook(elsewhere.root, "n/notebooks/n.ipynb", elsewhere.cache)
    assert elsewhere.run(unpacked).outputs[2][0]["text"] == "birchbirch\n"
