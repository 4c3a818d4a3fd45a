"""Data counts whatever reads it: compiled libraries, their threads, and child processes."""

import sys

import duckdb
import h5py
import polars
import pytest

from mkcourse.execute import launchers

IMPORTS = "import ctypes, duckdb, h5py, os, pandas, polars, subprocess; from pathlib import Path"
# For each file, code that prints the word in it. No path is written out, so none can be guessed.
READERS = {
    "pandas.parquet": "print(pandas.read_parquet(PATH).word[0])",
    "polars.csv": "print(polars.scan_csv(PATH).collect().item())",
    "duckdb.csv": "print(*duckdb.sql(f\"from read_csv('{PATH}', header=true)\").fetchall()[0])",
    "duckdb.db": "with duckdb.connect(PATH) as db: print(*db.sql('from t').fetchall()[0])",
    "h5py.h5": "with h5py.File(PATH, 'r+') as file: print(file.attrs['word'])",
    "pandas/1.parquet": "print(pandas.read_parquet(PATH.parent).word[0])",
    "polars/1.parquet": "print(polars.read_parquet(PATH.parent).item())",
    "duckdb/1.parquet": "print(*duckdb.sql(f\"from '{PATH.parent}/*.parquet'\").fetchall()[0])",
    "polars.log": "print(polars.read_csv(PATH).item())",
    "polars.md": "print(polars.read_csv(PATH).item())",
    ".child": "print(subprocess.getoutput(f'cd {PATH.parent} && tail -1 {PATH.name}'))",
    "libc.txt": "c, b = ctypes.CDLL(None), ctypes.create_string_buffer(11)\n"
    "c.read(c.open(bytes(PATH), 0), b, 10); print(b.value.decode()[5:])",
}
CASES = [(folder, name) for folder in ("data", "../data") for name in READERS]


def store(file, word):
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix == ".parquet":
        polars.DataFrame({"word": [word]}).write_parquet(file)
    elif file.suffix == ".h5":
        with h5py.File(file, "w") as written:
            written.attrs["word"] = word
    elif file.suffix == ".db":
        with duckdb.connect(file) as database:
            database.execute("create or replace table t as select ? word", [word])
    else:
        file.write_text(f"word\n{word}\n")


def write_course(lab, word):
    for folder, name in CASES:
        store(lab.root / folder / name, word)
    paths = [f"PATH = Path('../{folder}', '{name}')" for folder, name in CASES]
    cells = [f"{path}\n{READERS[name]}" for path, (_, name) in zip(paths, CASES, strict=True)]
    lab.notebook("n", IMPORTS, *cells)


def test_data_inside_and_beside_the_course(lab, supervised, monkeypatch):
    write_course(lab, "birch")
    lab.write("data/answers.txt", "never in a download")
    run = lab.build()["n"]
    assert (lab.text(run).split(), lab.starts) == (["birch"] * len(CASES), 1)
    assert run.written == set()
    assert run.inputs == {
        number: {f"data/{name}", *([f"data/{name.split('/')[0]}/"] if "/" in name else [])}
        for number, name in enumerate(READERS, 2)
    }
    watched = {(lab.root / path).resolve() for path in run.watched}
    assert {(lab.root / folder / name).resolve() for folder, name in CASES} <= watched
    assert not any(path.startswith(("/usr/", "/etc/")) for path in run.watched)

    for unrelated in ("data/answers.txt", "../data/new.csv", "notebooks/p.png", "docs/a.md"):
        lab.write(unrelated, "cedar")
    assert lab.stale() == set()
    for folder, name in CASES:
        file = lab.root / folder / name
        before = file.read_bytes()
        store(file, "cedar")
        assert lab.stale() == {"n"}, file
        file.write_bytes(before)
        if "/" in name:
            store(file.with_stem("2"), "cedar")
            assert lab.stale() == {"n"}, file.parent
            file.with_stem("2").unlink()
        assert lab.stale() == set()
    monkeypatch.setenv("POLARS_MAX_THREADS", "1")  # which only its compiled code reads
    assert lab.stale() == {"n"}


@pytest.mark.skipif(sys.platform == "win32", reason="uses libc and sh")
def test_untraced_run_holds_only_in_its_process_and_until_the_course_changes(lab, unsupervised):
    write_course(lab, "birch")
    runner = lab.runner()
    assert lab.text(lab.build(runner)["n"]).split() == ["birch"] * len(CASES)
    assert runner.cached(*lab.notebooks())
    assert lab.stale() == {"n"}
    store(lab.root / "data/polars.md", "cedar")
    assert not runner.cached(*lab.notebooks())


def test_untraced_code_brings_the_files_that_it_is_handed(lab, unsupervised):
    for name in ("named.parquet", "computed.parquet", "other.parquet"):
        store(lab.root / "notebooks" / name, "birch")
    lab.notebook("m", "import pandas; pandas.read_parquet('computed' + '.parquet');")
    lab.notebook("n", "import polars; polars.read_parquet('named.parquet');")
    lab.notebook("o", "import pandas, pyarrow")
    assert [run.inputs for run in lab.build().values()] == [
        {1: {"notebooks/computed.parquet"}},
        {1: {"notebooks/named.parquet"}},
        {},
    ]
    assert lab.stale() == {"m", "n", "o"}


def test_pandas_notebooks_that_each_write_a_file_run_once(lab, either_way):
    count = 8 if launchers.CAN_SUPERVISE else 2
    for number in range(count):
        code = f"pandas.DataFrame({{'word': ['birch']}}).to_csv('out/{number}.csv')"
        lab.notebook(str(number), "import os, pandas; os.makedirs('out', exist_ok=True)", code)
    assert ({run.state for run in lab.build().values()}, lab.starts) == ({"ran"}, count)
    for folder in ("docs", "notebooks", "notebooks/out"):
        lab.write(f"{folder}/picture.png", "")
    assert lab.stale() == set()


def test_system_that_refuses_the_filter(lab, supervised):
    """Linux allows one listener at a time, so a build inside a supervised kernel gets none."""
    lab.write("inner/n.py", "# %%\nimport os; os.system('cat d.txt');")
    lab.write("inner/d.txt", "birch")
    build = """
from pathlib import Path
from mkcourse.cache import Cache
from mkcourse.notebooks.reading import read_notebook
from mkcourse.execute.runner import Runner

root = Path("../inner")
notebook = read_notebook(root, "n.py", Cache(root / ".cache"))
run = Runner(root, root / ".cache", 60).run([notebook], progress=False)["n.py"]
print(run.outputs[1][0]["text"], Runner(root, root / ".cache", 60).cached(notebook))
"""
    command = [sys.executable, "-c", build]
    lab.notebook("n", f"import subprocess; print(subprocess.check_output({command}, text=True))")
    assert lab.printed() == "birch None"


def test_signal_does_not_make_a_file_seem_absent(lab, supervised):
    start = "signal.signal(signal.SIGALRM, lambda *_: 0); signal.setitimer(0, 0.001, 0.001)"
    count = "print(sum(os.path.exists('.') for _ in range(1000))); signal.setitimer(0, 0);"
    lab.notebook("n", f"import os, signal; {start}; {count}")
    assert lab.printed() == "1000"


def test_files_that_compiled_libraries_write(lab, supervised):
    writers = {
        "pandas.parquet": "pandas.DataFrame({'x': [1]}).to_parquet(PATH)",
        "polars.csv": "polars.DataFrame({'x': [1]}).lazy().sink_csv(PATH)",
        "duckdb.csv": "duckdb.execute(f\"copy (select 1) to '{PATH}'\")",
        "duckdb.db": "duckdb.connect(PATH).execute('create or replace table t (x int)').close()",
        "h5py.h5": "h5py.File(PATH, 'w').close()",
    }
    cells = [
        f"PATH = '../{folder}/{name}'\n{code}"
        for folder in ("data", "../data")
        for name, code in writers.items()
    ]
    lab.write("data/README", "")
    lab.write("../data/README", "")
    for last in ("'as they are created'", "'as they are overwritten'"):
        lab.notebook("n", IMPORTS, *cells, last)
        run = lab.build()["n"]
        assert (run.findings, run.inputs, lab.starts, lab.stale()) == ((), {}, 1, set())
        assert run.written == {f"data/{name}" for name in writers}
