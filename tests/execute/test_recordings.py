"""`mkcourse record`, and builds of what it has stored."""

import hashlib
import json
import os
import shutil

import pytest

from courses import Course, notebook

PAGE = """# A

```{python}
import glob, os, gpu, helper
print("loss", gpu.SPEED * helper.RATE * int(open("data.csv").read()))
```

```{python}
print(len(glob.glob("shards/*")), len(glob.glob("*.csv")), os.path.exists("override.json"))
sizes = [len(open(name, "rb").read()) for name in ("../weights/w.bin", "model.bin")]
open("log.txt", "w").write("done");
```

The sizes are `{python} sizes`.

??? solution

    ```{python}
    print("hush" + "hush")
    ```
"""
RECORDING = ".recorded/docs/a.md.json"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Recorded where a library is installed that no later build has."""
    folder = tmp_path_factory.mktemp("recorded")
    (folder / "site-packages").mkdir()
    (folder / "site-packages/gpu.py").write_text("SPEED = 2\n")
    files = {
        "docs/a.md": PAGE,
        "docs/data.csv": "7\n",
        "docs/model.bin": b"\0\r\n",
        "docs/shards/1.txt": "",
        "weights/w.bin": b"\0\1",
        ".gitignore": "weights/\n",
        "notebooks/helper.py": "RATE = 3\n",
        "notebooks/n.ipynb": notebook(("markdown", "# N"), "import gpu\nprint('speed', gpu.SPEED)"),
    }
    course = Course(folder / "course").write(files)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder / "site-packages"), prepend=os.pathsep)
        result = course.run("mkcourse", "record", "docs/a.md", "notebooks/n.ipynb")
    assert f"Commit {RECORDING}" in result.stdout
    return course


@pytest.fixture
def clone(recorded, tmp_path):
    ignored = shutil.ignore_patterns(".cache", "weights", "log.txt")
    return Course(shutil.copytree(recorded.root, tmp_path / "clone", ignore=ignored))


def test_a_clone_publishes_the_outputs_and_runs_nothing(clone):
    for name in ("docs/a.md", "docs/data.csv", "notebooks/helper.py", RECORDING):
        text = (clone.root / name).read_text("utf-8").replace("# A\n", "# A\n\nNew prose.\n")
        clone.write({name: text.replace("\n", "\r\n")})
    clone.write({"docs/another-page.md": "# Another\n", "docs/shards/.DS_Store": ""})
    result = clone.run("mkdocs", "build", "--strict")
    assert (result.exit_code, "Running" in result.output) == (0, False)
    assert all(each in clone.text("a") for each in ("New prose.", "loss 42", "sizes are [2, 3]."))
    assert "speed 2" in clone.text("notebooks/n")
    assert clone.files_holding("hushhush") == []


def test_each_line_of_an_output_is_a_line_of_the_file(recorded):
    text = (recorded.root / RECORDING).read_text("utf-8")
    assert r'"loss 42\n"' in map(str.strip, text.split("\n"))
    assert str(recorded.root) not in text


@pytest.mark.parametrize(
    ("files", "line", "cause"),
    [
        ({"docs/a.md": PAGE.replace("done", "over")}, 9, "This code has changed"),
        ({"docs/a.md": PAGE + "\n`{python} 1`\n"}, 22, "This code is new"),
        ({"docs/a.md": PAGE.replace("`{python} sizes`", "")}, 19, "has been removed"),
        ({"docs/data.csv": "8\n"}, 4, "`docs/data.csv`, which has changed"),
        ({"docs/data.csv": None}, 4, "`docs/data.csv`, which is missing"),
        ({"docs/model.bin": b"\0\n"}, 9, "`docs/model.bin`, which has changed"),
        ({"notebooks/helper.py": "RATE = 4\n"}, 4, "`notebooks/helper.py`, which has changed"),
        ({"weights/w.bin": b"\0\2"}, 9, "`weights/w.bin`, which has changed"),
        ({"docs/shards/2.txt": ""}, 9, "`docs/shards/2.txt`, which is new"),
        ({"docs/more.csv": ""}, None, "`docs/more.csv`, which is new"),
        ({"docs/override.json": "{}"}, None, "`docs/override.json`, which is new"),
    ],
)
def test_a_change_is_an_error_that_says_what_to_run(clone, files, line, cause):
    for name, content in files.items():
        (clone.root / name).unlink() if content is None else clone.write({name: content})
    [finding] = [each for each in clone.findings() if each["severity"] == "error"]
    assert (finding["rule"], finding["path"], finding["line"]) == (
        "stale-recording",
        "docs/a.md",
        line,
    )
    assert cause in finding["message"]
    assert "mkcourse record docs/a.md" in finding["hint"]


def test_a_pointer_of_git_lfs_stands_for_its_file(clone):
    oid = hashlib.sha256(b"\0\1").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 2\n"
    assert "stale-recording" not in str(clone.write({"weights/w.bin": pointer}).problems())


def test_an_input_that_the_build_rewrites_is_noticed_at_once(clone):
    clone.write({"notebooks/w.ipynb": notebook("open('../docs/data.csv', 'w').write('9');")})
    assert clone.problems() == ["stale-recording docs/a.md:4"]


def test_a_failed_run_leaves_the_recording_alone(clone):
    before = (clone.root / RECORDING).read_bytes()
    result = clone.run("mkcourse", "record", "docs/a.md")
    assert (result.exit_code, "No module named 'gpu'" in result.stdout) == (1, True)
    assert (clone.root / RECORDING).read_bytes() == before


@pytest.mark.parametrize("path", ["docs/index.md", "docs/data.csv"])
def test_only_code_can_be_recorded(clone, path):
    result = clone.run("mkcourse", "record", path)
    assert (result.exit_code, result.stderr.startswith(f"Error: {path}")) == (2, True)


@pytest.mark.parametrize("text", ["<<<<<<< ours\n", "[]", json.dumps({"format": 99})])
def test_a_damaged_recording_is_an_error(clone, text):
    [problem] = clone.write({RECORDING: text}).problems()
    assert problem.startswith(f"bad-recording {RECORDING}")


def test_a_recording_whose_page_is_gone_is_a_warning(clone):
    (clone.root / "docs/a.md").unlink()
    assert clone.problems() == [f"unused-recording {RECORDING}:None"]
