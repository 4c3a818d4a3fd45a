"""A notebook runs again when something that it depends on changes, and only then."""

import os
import py_compile
import socket
import sqlite3
import sys
import sysconfig
import time
from contextlib import closing
from pathlib import Path

import pytest

PROSE = {"cell_type": "markdown", "source": "Words."}


def test_prose_edit_starts_no_kernel_and_code_edit_starts_one(lab):
    lab.notebook("m", "print(1)")
    lab.notebook("n", "print(2)", {"source": "3", "metadata": {"tags": ["raises-exception"]}})
    first = lab.build()
    assert lab.starts == 2

    tagged = {"source": "3", "metadata": {"tags": ["raises-exception", "hide-input"]}}
    lab.notebook("n", PROSE, "#| fig-cap: New words.\nprint(2)", tagged)
    moved = lab.build()["n"]
    assert lab.starts == 0
    assert moved.outputs[2] == first["n"].outputs[1]
    assert [finding.location.cell for finding in moved.findings] == [3]

    lab.notebook("m", "print(4)")
    assert (lab.printed("m"), lab.starts) == ("4", 1)


def test_data_that_is_read_listed_or_looked_for(lab, either_way):
    lab.write("data/d.txt", "birch")
    lab.write("notebooks/runs/1.txt", "x")
    lab.notebook("read", "x = 1", "print(open('../data/d.txt').read())", "open('../data/d.txt');")
    lab.notebook("list", "import glob; glob.glob('runs/*.txt')")
    lab.notebook(
        "test",
        "from pathlib import Path; [p.exists() for p in map(Path, ['a', 'test' + '.ipynb'])]",
    )
    lab.notebook("size", "import os; os.path.getsize('runs/1' + '.txt')")
    lab.write("notebooks/sized/1.txt", "x")
    lab.notebook("entry", "import os; [entry.stat().st_size for entry in os.scandir('sized')]")
    lab.notebook("date", "import os; os.path.getmtime('../data/d.txt')")
    run = lab.build()["read"]
    assert run.inputs == {2: {"data/d.txt"}, 3: {"data/d.txt"}}
    assert "data/d.txt" in run.watched

    lab.write("data/d.txt", "birch")
    lab.write("notebooks/unrelated.txt", "x")
    itself = lab.root / "notebooks/test.ipynb"
    itself.write_text(itself.read_text() + "\n")
    expected = {"date"}
    assert lab.stale() == expected
    for notebook, file in [
        ("read", "data/d.txt"),
        ("size", "notebooks/runs/1.txt"),
        ("entry", "notebooks/sized/1.txt"),
        ("list", "notebooks/runs/2.txt"),
        ("test", "notebooks/a"),
    ]:
        lab.write(file, "cedar")
        expected.add(notebook)
        assert lab.stale() == expected


def test_helper_edited_within_the_second_of_its_bytecode(lab):
    helper = lab.root / "notebooks/helper.py"
    lab.write("notebooks/helper.py", "BETA = 0.2")
    py_compile.compile(helper)
    lab.notebook("n", "from helper import BETA; print(BETA)")
    assert lab.printed() == "0.2"
    assert lab.build()["n"].inputs == {1: {"notebooks/helper.py"}}
    before = helper.stat()
    helper.write_text("BETA = 0.4")
    os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert lab.printed() == "0.4"


def test_module_and_data_outside_the_course(lab, tmp_path):
    (tmp_path / "library.py").write_text("X = 1")
    (tmp_path / "d.txt").write_text("birch")
    lab.notebook("m", f"import sys; sys.path.append({str(tmp_path)!r}); import library")
    lab.notebook("n", "open('../../' + 'd.txt').read()")
    assert [run.inputs for run in lab.build().values()] == [{}, {}]
    (tmp_path / "library.py").write_text("X = 2")
    assert lab.stale() == {"m"}
    (tmp_path / "d.txt").write_text("cedar")
    assert lab.stale() == {"m", "n"}


@pytest.mark.skipif(sys.platform == "win32", reason="makes symbolic links")
def test_link_that_is_resolved_and_later_leads_elsewhere(lab):
    for word in ("birch", "cedar"):
        lab.write(f"notebooks/{word}/d.txt", word)
    (lab.root / "notebooks/latest").symlink_to("birch")
    lab.notebook("n", "from pathlib import Path; print(Path('latest/d.txt').resolve().read_text())")
    lab.notebook("m", "import os; open(os.path.join(os.path.realpath('latest'), 'd.txt'));")
    lab.notebook("o", "open('latest/../birch/d.txt');")
    assert lab.printed() == "birch"
    assert lab.stale() == set()
    (lab.root / "notebooks/latest").unlink()
    (lab.root / "notebooks/latest").symlink_to("cedar")
    assert lab.stale() == {"m", "n", "o"}


def test_sqlite_data(lab, supervised):
    def store(value):
        with closing(sqlite3.connect(lab.root / "notebooks/d.db")) as database, database:
            database.execute("create table if not exists t (x)")
            database.execute("insert into t values (?)", [value])

    query = "connect('file:d.db?mode=ro', uri=True).execute('select max(x) from t')"
    lab.notebook("n", f"from sqlite3 import connect; print(*{query}.fetchone())")
    store(1)
    assert lab.printed() == "1"
    assert (lab.build()["n"].inputs, lab.starts) == ({1: {"notebooks/d.db"}}, 0)
    store(2)
    assert lab.printed() == "2"


def test_variables_that_the_notebook_a_library_or_a_child_process_reads(
    lab, supervised, monkeypatch
):
    lab.notebook("own", "import os, tempfile; tempfile.gettempdir(); os.environ.get('TRIALS')")
    lab.notebook("library", "import getpass; getpass.getuser()")
    lab.notebook("child", "import os; os.system('echo $OAK')")
    lab.build()
    monkeypatch.setenv("TMPDIR", "differs between logins")
    monkeypatch.setenv("GITHUB_RUN_ID", "differs between jobs")
    expected = set()
    assert lab.stale() == expected
    for notebook, variable in [("child", "OAK"), ("library", "LOGNAME"), ("own", "TRIALS")]:
        monkeypatch.setenv(variable, "3")
        expected.add(notebook)
        assert lab.stale() == expected


def test_run_that_used_the_network_holds_for_under_a_day(lab, either_way, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        lab.notebook("tcp", f"import socket; socket.create_connection({address}).close()")
        lab.notebook("offline", "import socket; socket.socket().close()")
        with socket.socket(type=socket.SOCK_DGRAM) as receiver:
            receiver.bind(("127.0.0.1", 0))
            send = f"sendto(b'x', {receiver.getsockname()})"
            lab.notebook("udp", f"import socket; socket.socket(type=socket.SOCK_DGRAM).{send}")
            assert {run.state for run in lab.build().values()} == {"ran"}
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 3600)
    assert lab.stale() == set()
    monkeypatch.setattr(time, "time", lambda: now + 24 * 3600)
    assert lab.stale() == {"tcp", "udp"}


def test_success_does_not_hold_under_a_timeout_that_it_would_have_missed(lab):
    lab.notebook("n", "import time; time.sleep(1.3)")
    assert lab.build()["n"].state == "ran"
    assert lab.runner(timeout=600).cached(*lab.notebooks())
    assert [each.rule for each in lab.build(lab.runner(timeout=1))["n"].findings] == [
        "cell-timeout"
    ]
    assert lab.stale() == set()


def test_installed_package_edited_in_place_and_data_in_cache_folders(lab, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHONUSERBASE", str(tmp_path / "user"))
    packages = Path(sysconfig.get_path("purelib", vars={"base": tmp_path / "user"}))
    files = {
        "package": packages / "acorn.py",
        "home": tmp_path / "home/.cache/acorn/d.txt",
        "course": lab.root / ".cache/d.txt",
    }
    for name, file in files.items():
        lab.write(file, "X = 1")
        lab.notebook(name, f"open({str(file)!r});")
    lab.notebook("package", f"import sys; sys.path.append({str(packages)!r}); import acorn")
    lab.build()
    for file in files.values():
        lab.write(file, "X = 1")
    assert lab.stale() == set()
    for file in files.values():
        lab.write(file, "X = 22")
    assert lab.stale() == set(files)


def test_package_upgrade(lab, tmp_path, monkeypatch):
    (tmp_path / "packages/acorn-1.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "packages")
    lab.notebook("n", "1")
    runner = lab.runner()
    lab.build(runner)
    assert runner.cached(*lab.notebooks())
    (tmp_path / "packages/acorn-1.0.dist-info").rename(tmp_path / "packages/acorn-1.1.dist-info")
    assert not runner.cached(*lab.notebooks())


def test_cloned_course_hits(lab, supervised, tmp_path):
    lab.write(
        "notebooks/helper.py", "from pathlib import Path; HERE = Path(__file__).resolve().parent"
    )
    lab.write("notebooks/d.txt", "birch")
    lab.notebook("m", "import os; os.system('exit')")
    lab.notebook(
        "n", "from helper import HERE; print((HERE / 'd.txt').read_text(), HERE / 'd.txt')"
    )
    assert lab.printed() == "birch notebooks/d.txt"
    clone = lab.moved(tmp_path / "else/where")
    assert (clone.printed(), clone.starts) == ("birch notebooks/d.txt", 0)
    clone.write("notebooks/d.txt", "cedar")
    assert clone.stale() == {"n"}


def test_copied_course_does_not_go_by_the_data_beside_the_original(lab, tmp_path):
    lab.write("../data/d.txt", "birch")
    lab.notebook("n", "import os; print(open(os.path.abspath('../../data/d.txt')).read())")
    assert lab.printed() == "birch"
    clone = lab.moved(tmp_path / "else/where")
    clone.write("../data/d.txt", "cedar")
    assert clone.printed() == "cedar"


def test_damaged_entry_is_a_miss(lab):
    lab.notebook("n", "print('birch')")
    lab.build()
    for entry in (lab.root / ".cache/notebooks/runs").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b"birch", b"bench"))
    assert (lab.printed(), lab.starts) == ("birch", 1)


def test_pruning_keeps_what_is_in_use(lab, monkeypatch):
    monkeypatch.setattr("mkcourse.cache.UNUSED_BYTES_KEPT", 0)
    sizes = set()
    for code in "12":
        lab.notebook("n", code)
        runner = lab.runner()
        lab.build(runner)
        runner.prune()
        sizes.add(len(list((lab.root / ".cache/notebooks/runs").iterdir())))
    assert len(sizes) == 1
    assert lab.stale() == set()


def test_failure_is_remembered_only_by_its_runner_and_until_an_input_changes(lab):
    lab.notebook("n", "import helper")
    runner = lab.runner()
    assert lab.build(runner)["n"].state == "failed"
    assert runner.cached(*lab.notebooks()).state == "failed"
    assert lab.stale() == {"n"}
    lab.write("notebooks/helper.py", "")
    assert runner.cached(*lab.notebooks()) is None
