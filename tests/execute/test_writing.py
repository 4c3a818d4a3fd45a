"""Notebooks that write files, and files that change under a notebook."""

import os
import sys
import threading
import time

import pytest

TOOL = "import os, sys; os.system(f'{sys.executable} tool.py');"


def test_written_file_causes_no_rerun_until_it_is_deleted(lab):
    code = "import os; os.makedirs('out', exist_ok=True); os.listdir('out')"
    lab.notebook("n", code, "left_open = open('out/r.txt', 'w'); left_open.write('birch')")
    run = lab.build()["n"]
    assert (run.written, run.inputs, lab.starts) == ({"notebooks/out/r.txt"}, {}, 1)
    assert (lab.root / "notebooks/out/r.txt").read_text() == "birch"
    assert lab.stale() == set()
    (lab.root / "notebooks/out/r.txt").unlink()
    assert lab.stale() == {"n"}


def test_reader_follows_a_writer_that_comes_after_it(lab):
    lab.notebook("a", "print(open('r.txt').read())")
    for word in ("birch", "cedar", "birch"):
        lab.notebook("b", f"with open('r.txt', 'w') as f: f.write({word!r})")
        assert lab.printed("a") == word
        assert lab.stale() == set()


def test_two_notebooks_that_use_one_file_name(lab):
    code = "import pathlib, time; f = pathlib.Path('t'); f.write_text('{}'); time.sleep(.2)"
    for name in "ab":
        lab.notebook(name, code.format(name), "print(f.read_text())")
    assert (lab.printed("a"), lab.printed("b"), lab.starts) == ("a", "b", 0)


def test_notebooks_that_feed_each_other_are_an_error(lab):
    code = "from pathlib import Path; Path('{}').write_text(Path('{}').read_text() + 'x')"
    for name, other in ("ab", "ba"):
        lab.write(f"notebooks/{name}", "")
        lab.notebook(name, code.format(name, other))
    runner = lab.runner()
    rules = {finding.rule for run in lab.build(runner).values() for finding in run.findings}
    assert rules == {"unsettled-notebook"}
    lab.build(runner)
    assert lab.starts == 0


def test_notebooks_with_child_processes_that_each_write_something_new_settle(lab, either_way):
    code = "import os, time; os.system('exit'); open('{}.txt', 'w').write(str(time.time()))"
    for name in "ab":
        lab.notebook(name, code.format(name))
    runner = lab.runner()
    assert [run.findings for run in lab.build(runner).values()] == [(), ()]
    assert all(map(runner.cached, lab.notebooks()))


@pytest.mark.skipif(sys.platform == "win32", reason="runs sh")
def test_chain_of_notebooks_that_pass_files_through_child_processes(lab, either_way):
    names = "abcde"
    for name, source in zip(names, [*names[1:], "seed"], strict=True):
        lab.write(f"notebooks/{name}.sh", f"tee {name}.txt < {source}.txt")
        lab.write(f"notebooks/{name}.txt", "birch")
        lab.notebook(name, f"import os; os.system('sh {name}.sh');")
    lab.write("notebooks/seed.txt", "cedar")
    runner = lab.runner()
    assert lab.text(lab.build(runner)["a"]) == "cedar"
    assert all(map(runner.cached, lab.notebooks()))


def test_database_that_the_notebook_creates(lab, either_way):
    lab.notebook("n", "import sqlite3; sqlite3.connect('d.db').execute('create table t (x)');")
    run = lab.build()["n"]
    assert (run.findings, run.written, lab.starts) == ((), {"notebooks/d.db"}, 1)


def test_file_that_a_child_process_writes(lab, either_way):
    lab.write("notebooks/tool.py", "open('r.txt', 'w').write('birch')")
    lab.notebook("n", TOOL)
    runner = lab.runner()
    assert lab.build(runner)["n"].written == {"notebooks/r.txt"}
    assert runner.cached(*lab.notebooks())


def test_folder_and_file_beside_the_course_that_the_notebook_also_writes(lab):
    lab.write("../data/d.txt", "birch")
    lab.notebook(
        "m", "import os; os.makedirs('../../data', exist_ok=True); os.listdir('../../data')"
    )
    lab.notebook("n", "f = open('../../data/d.txt', 'r+'); f.read(); f.write('!'); f.close()")
    lab.notebook("o", "import tempfile; name = tempfile.mkstemp()[1]; print(name)")
    os.remove(lab.printed("o"))  # noqa: PTH107
    assert lab.stale() == set()
    lab.write("../data/d.txt", "cedar")
    lab.write("../data/e.txt", "")
    assert lab.stale() == {"m", "n"}


@pytest.mark.parametrize("reading", ["exec(open('tool.py').read())", TOOL])
def test_file_edited_during_the_run(lab, either_way, tmp_path, reading):
    read, edited = tmp_path / "read", tmp_path / "edited"
    lab.write("notebooks/tool.py", "print(open('d.txt').read())")
    lab.write("notebooks/d.txt", "birch")
    wait = f"import os, time\nopen({str(read)!r}, 'w')\n"
    wait += f"while not os.path.exists({str(edited)!r}): time.sleep(0.01)"
    lab.notebook("n", reading, wait)

    def edit():
        while not read.exists():
            time.sleep(0.01)
        lab.write("notebooks/d.txt", "cedar")
        edited.touch()

    threading.Thread(target=edit, daemon=True).start()
    run = lab.build()["n"]
    assert (lab.text(run), run.written) == ("cedar", set())


def test_library_that_keeps_logs_in_the_home_folder_causes_no_rerun(lab, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    lab.write("../home/.acorn/old.log", "")
    code = """
import pathlib, uuid
logs = pathlib.Path.home() / '.acorn'
for name in uuid.uuid4().hex, 'lock':
    (logs / name).write_text(str([log.stat() for log in logs.iterdir()]))
"""
    for name in "ab":
        lab.notebook(name, code)
    assert ([run.findings for run in lab.build().values()], lab.starts) == ([(), ()], 2)
    assert lab.stale() == set()


@pytest.mark.skipif(sys.platform == "win32", reason="makes symbolic links")
def test_own_changes_are_not_taken_for_edits(lab, either_way):
    for name in ("notebooks/mode", "notebooks/date", "notebooks/old/d.txt", "../data/d.txt"):
        lab.write(name, "birch")
    (lab.root / "notebooks/link").symlink_to("../../data")
    lab.notebook(
        "n",
        "import os; names = 'mode', 'date', 'old/d.txt', 'link/d.txt', '../../data/d.txt'",
        "for name in names: open(name).close()",
        "os.chmod('mode', 0o755); os.utime('date'); os.rename('old', 'new')",
        "open(os.path.abspath('../../data/d.txt'), 'w').close()",
    )
    run = lab.build()["n"]
    assert (run.findings, lab.starts, lab.stale()) == ((), 1, set())
    assert run.inputs[2] == {"notebooks/mode", "notebooks/date"}
