"""What a run gives: outputs, and findings at the right cell."""

import json
import sys

from mkcourse.execute import launchers
from mkcourse.execute.outputs import tidy
from mkcourse.execute.program import PYPLOT, Program

RAISES = {"tags": ["raises-exception"]}
FIGURES = [
    "import numpy as np\nimport matplotlib.pyplot as plt",
    "plt.plot(np.random.default_rng(1).normal(size=9));",
    "%config InlineBackend.figure_formats = ['svg']\nplt.plot([1, 2], 'o')\nplt.show()",
    "print(plt.rcParams['lines.linewidth'], set('abcdef'), object(), plt.get_backend())",
]


def places(run):
    return [(each.rule, each.location.cell, each.location.line) for each in run.findings]


def test_every_failing_notebook_is_reported_at_its_cell(lab, monkeypatch):
    monkeypatch.setattr("mkcourse.execute.execution.OUTPUT_MEGABYTES", 1)
    lab.write("notebooks/helper.py", "def half(x):\n    return x / 0\n")
    lab.notebook("error", "from helper import half", "#| label: x\n\nx = 1\nhalf(x)", "print(1)")
    lab.notebook("syntax", "x = 1\ny = (")
    lab.notebook("input", "1", "input()")
    lab.notebook("dead", "import os", "os._exit(1)", "1")
    lab.notebook("exit", "exit()", "1")
    lab.notebook("flood", "import time\nwhile True: print('x' * 300_000); time.sleep(0.05)")
    lab.notebook("absent", "1", kernelspec={"name": "acorn", "language": "acorn"})
    runs = lab.build()
    assert {name: places(run) for name, run in runs.items()} == {
        "error": [("cell-failed", 2, 4)],
        "syntax": [("cell-failed", 1, 2)],
        "input": [("cell-failed", 2, 1)],
        "dead": [("kernel-died", 2, 1)],
        "exit": [("kernel-died", 1, 1)],
        "flood": [("over-limit", 1, 1)],
        "absent": [("no-kernel", None, None)],
    }
    assert {run.state for run in runs.values()} == {"failed"}
    assert runs["error"].outputs[3] == []
    assert runs["error"].findings[0].message.splitlines() == [
        "ZeroDivisionError: division by zero",
        "  line 2: half(x)",
        "  notebooks/helper.py:2: return x / 0",
    ]


def test_probe_follows_its_cell_and_is_part_of_the_key(lab, monkeypatch):
    probes = {1: "print(x + 1)"}
    target = "mkcourse.execute.program.probe_for"
    monkeypatch.setattr(target, lambda cell: probes.get(cell.number))
    lab.notebook("n", "x = 1; print(x)", "x = 5")
    assert [output["text"] for output in lab.build()["n"].outputs[1]] == ["1\n", "2\n"]
    probes[1] = "\n1 / 0"
    assert places(lab.build()["n"]) == [("cell-failed", 1, 1)]


def test_endless_cell(lab):
    lab.notebook("n", "import time\nwhile True: time.sleep(1)")
    assert places(lab.build(lab.runner(timeout=1))["n"]) == [("cell-timeout", 1, 1)]


def test_tags_and_outputs(lab):
    lab.write("notebooks/helper.py", "import json, warnings\nwarnings.warn('old')")
    lab.notebook(
        "n",
        {"source": "import helper; helper.json.loads('{')", "metadata": RAISES},
        {"source": "1", "metadata": RAISES},
        {"source": "input()", "metadata": {"tags": ["skip-execution"]}},
        "import os, warnings; print('a', flush=True); warnings.warn('w'); print(os.getcwd())",
        "handle = display('old', display_id=True)",
        "handle.update('new')",
        "#| label: peak\n%%time\n2",
        kernelspec={"name": "conda-env-course-py", "language": "python"},
    )
    run = lab.build()["n"]
    assert (run.state, places(run)) == ("ran", [("cell-did-not-raise", 2, 1)])
    assert run.outputs[1][-1]["ename"] == "JSONDecodeError"
    assert run.outputs[2][0]["execution_count"] is None
    assert run.outputs[4][0]["text"] == "a\nnotebooks\n"
    assert run.outputs[4][1]["text"].startswith("<cell>:1: UserWarning: w")
    assert run.outputs[5][0]["data"] == {"text/plain": "'new'"}
    for private in (str(lab.root), sys.prefix, sys.base_prefix, "ipykernel_", "In["):
        assert private not in json.dumps(run.outputs)


def test_opted_out_notebook_gives_its_saved_outputs(lab):
    saved = {"output_type": "stream", "name": "stdout", "text": ["on a ", "GPU"]}
    lab.notebook("n", {"source": "1 / 0", "outputs": [saved]}, mkcourse={"execute": False})
    assert (lab.printed(), lab.starts, lab.build()["n"].state) == ("on a GPU", 0, "saved")


def test_another_installed_kernel(lab, either_way, tmp_path, monkeypatch):
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": argv, "display_name": "Oak", "language": "oak", "env": {"TREE": "oak"}}
    (tmp_path / "kernels/oak").mkdir(parents=True)
    (tmp_path / "kernels/oak/kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    lab.write("notebooks/d.txt", "birch")
    code = "import os; print(os.environ['TREE'], open('d.txt').read())"
    lab.notebook("n", code, kernelspec={"name": "oak-1.2", "language": "oak"})
    assert lab.printed() == "oak birch"
    assert lab.stale() == (set() if launchers.CAN_SUPERVISE else {"n"})
    lab.write("notebooks/d.txt", "cedar")
    assert lab.stale() == {"n"}


def test_forked_and_ordinary_kernels_give_the_same_outputs(lab, monkeypatch):
    lab.write("notebooks/matplotlibrc", "lines.linewidth: 7")
    is_fork = "import psutil; print('launcher' in psutil.Process().cmdline()[2])"
    lab.notebook("n", *FIGURES, is_fork)
    lab.notebook("o", FIGURES[0], "print(np.random.rand())")
    lab.notebook("p", FIGURES[0], "print(np.random.rand())")
    forked = lab.build()
    assert forked["o"].outputs != forked["p"].outputs
    lab.write("notebooks/matplotlibrc", "lines.linewidth: 8")
    assert lab.stale() == {"n", "o", "p"}

    for name in "op":
        (lab.root / f"notebooks/{name}.ipynb").unlink()
    lab.write("notebooks/matplotlibrc", "lines.linewidth: 7  # as before")
    expected_fork, forked = launchers.CAN_FORK, forked["n"]
    monkeypatch.setattr(launchers, "CAN_FORK", False)
    ordinary = lab.build()["n"]
    assert lab.stale() == set()

    assert forked.outputs.pop(5)[0]["text"] == f"{expected_fork}\n"
    assert ordinary.outputs.pop(5)[0]["text"] == "False\n"
    assert forked.outputs == ordinary.outputs
    assert "image/png" in forked.outputs[2][0]["data"]
    assert "image/svg+xml" in forked.outputs[3][0]["data"]
    assert forked.outputs[4][0]["text"].startswith("7.0")
    for run in (forked, ordinary):
        assert set().union(*run.inputs.values()) == {"notebooks/matplotlibrc"}


def test_helper_that_shadows_a_preloaded_package(lab):
    lab.write("notebooks/numpy.py", "print('mine')")
    lab.notebook("n", "import numpy")
    assert lab.printed() == "mine"


def test_only_imports_that_come_first_are_preloaded(lab):
    def preloads(*cells):
        lab.notebook("n", *cells)
        return PYPLOT in Program.all_of(*lab.notebooks())[0].first_imports

    assert preloads("%matplotlib inline\nimport math", "from matplotlib import pyplot")
    assert not preloads("import os; os.environ['MPLBACKEND'] = 'agg'", "import matplotlib.pyplot")
    assert not preloads("import helper\nimport matplotlib.pyplot")
    assert not preloads("%cd ..", "import matplotlib.pyplot")


def test_scrubbing_leaves_lookalikes_alone(tmp_path):
    def tidied(text):
        return tidy([{"output_type": "stream", "name": "stdout", "text": text}], tmp_path)[0][
            "text"
        ]

    for text in (f"{tmp_path.name}/x", "https://example.org/a/site-packages/b", "byte at 0x1f"):
        assert tidied(text) == text
    assert tidied(f"'{tmp_path}' \x1b[32m{tmp_path / 'a'}") == "'.' \x1b[32ma"
    assert tidied("10%\r100%\r\ndone\r\n") == "100%\ndone\n"


def test_progress_goes_to_standard_error(lab, capsys):
    lab.notebook("n", "1")
    lab.runner().run(lab.notebooks(), progress=True)
    assert capsys.readouterr() == ("", "Running notebooks/n.ipynb\n")
