"""No kernel outlives its build, and builds do each other no harm."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

BUILD = """
import sys
from pathlib import Path
from mkcourse.cache import Cache
from mkcourse.notebooks.reading import read_notebook
from mkcourse.execute.runner import Runner

root = Path(sys.argv[1])
notebook = read_notebook(root, "notebooks/n.ipynb", Cache(root / ".cache/reading"))
runner = Runner(root, root / ".cache/notebooks", 60)
if "--cached" in sys.argv:
    print(runner.cached(notebook).state, *sys.modules)
else:
    print(runner.run([notebook], progress=False)[notebook.path].outputs[1][0]["text"])
"""
HANGS = """
import os, subprocess, sys, time
if os.path.exists('hang'):
    child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])
    with open('pids~', 'w') as file:
        print(os.getpid(), os.getppid(), child.pid, os.environ['IPYTHONDIR'], file=file)
    os.rename('pids~', 'pids')
    time.sleep(600)
print('done')
"""


def start_build(lab, *arguments):
    command = [sys.executable, "-c", BUILD, lab.root, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def hanging(lab):
    """Whether anything is left of the hung kernel, its launcher, its child or its folder."""
    file = lab.root / "notebooks/pids"
    wait_until(file.exists)
    *pids, scratch = file.read_text().strip().split(" ", 3)
    processes = [psutil.Process(int(pid)) for pid in pids]

    def remains():
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                if process.status() != psutil.STATUS_ZOMBIE:
                    return True
        return os.access(scratch, os.F_OK)

    assert remains()
    return remains


@pytest.fixture
def hang(lab):
    lab.notebook("n", HANGS)
    lab.write("notebooks/hang", "")


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_killed_build_leaves_no_kernel_and_no_harm(lab, hang, name):
    with start_build(lab) as build:
        remains = hanging(lab)
        build.send_signal(getattr(signal, name))
        assert build.wait(60) != 0
    wait_until(lambda: not remains())
    assert lab.stale() == {"n"}
    (lab.root / "notebooks/hang").unlink()
    assert lab.printed() == "done"


def test_close_from_another_thread(lab, hang):
    runner, [notebook] = lab.runner(), lab.notebooks()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(runner.run, [notebook], progress=False)
        remains = hanging(lab)
        assert runner.cached(notebook) is None
        runner.close()
        assert not remains()
        assert running.result(60)[notebook.path].state == "failed"
    assert runner.cached(notebook) is None


def test_two_builds_at_once_share_one_run_and_a_third_imports_nothing_heavy(lab):
    lab.notebook("n", "import uuid; print(uuid.uuid4())")
    builds = [start_build(lab), start_build(lab)]
    printed = {build.communicate(timeout=90)[0].strip() for build in builds}
    assert ({lab.printed()}, lab.starts) == (printed, 0)

    state, *modules = start_build(lab, "--cached").communicate(timeout=90)[0].split()
    assert state == "ran"
    assert {"nbformat", "nbclient", "jupytext", "rich", "zmq", "psutil"}.isdisjoint(modules)
