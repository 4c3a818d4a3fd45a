"""What exercises import gets into the site, from servers on this machine, and is proved there."""

import hashlib
import io
import json
import os
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import version

import pytest

from courses import exercise, line_of, page
from mkcourse.exercises import packages, pyodide, wheels
from mkcourse.exercises.imports import imports_in
from mkcourse.linking import exercises

ANSWER = "x = 2  # SOLUTION"
CHECK = "#| tags: [check]\nassert x == 2"


def wheel(name, release):
    """The file's name and bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(f"{name}.py", "")
        information = f"{name}-{release}.dist-info"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {release}\n"
        archive.writestr(f"{information}/METADATA", metadata)
        archive.writestr(f"{information}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    return f"{name}-{release}-py3-none-any.whl", content.getvalue()


@pytest.fixture
def servers(tmp_path, host, monkeypatch):
    """`cycler` is in the distribution, and depends on `imagesize`, which is on the index."""
    folder = tmp_path / "servers"
    listed = pyodide.lock()["packages"]["cycler"]
    name, content = wheel("cycler", listed["version"])
    changes = {"file_name": name, "sha256": hashlib.sha256(content).hexdigest()}
    changes["depends"] = ["imagesize"]
    monkeypatch.setitem(pyodide.lock()["packages"], "cycler", listed | changes)
    on_index, other = wheel("imagesize", version("imagesize"))
    for path, data in {f"full/{name}": content, f"simple/imagesize/{on_index}": other}.items():
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_bytes(data)

    address = host(folder)
    for variable in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"{address}simple/")
    monkeypatch.setenv(pyodide.DISTRIBUTION_VARIABLE, f"{address}full")
    monkeypatch.setattr(wheels, "SECONDS_BEFORE_RETRY", 0)
    packages.package.cache_clear()
    yield folder
    packages.package.cache_clear()


def test_wheels_come_from_both_sources_by_hash_and_then_from_the_cache(course, servers):
    course.write({"docs/a.md": exercise("import cycler", ANSWER, CHECK)})
    [file] = (servers / "full").iterdir()
    content = file.read_bytes()
    file.write_bytes(content + b"altered")
    [finding] = [each for each in course.findings() if each["severity"] == "error"]
    assert (finding["rule"], finding["line"]) == ("download-failed", 4)
    assert "wrong hash" in finding["message"]

    file.write_bytes(content)
    published = course.build().published()
    manifest = json.loads(published["assets/course/exercise/python.json"])
    assert list(manifest["packages"]) == ["cycler", "imagesize"]
    for each in manifest["packages"].values():
        assert hashlib.sha256(published[each["url"]]).hexdigest() == each["sha256"]

    servers.rename(servers.with_name("gone"))
    assert course.build().published() == published
    next(course.root.glob(".cache/mkcourse/wheels/*/cycler*/*/*")).write_bytes(b"damaged")
    assert course.problems() == ["download-failed docs/a.md:4"]


def test_an_import_that_cannot_run_leaves_the_stub_and_ships_nothing(course, servers, monkeypatch):
    monkeypatch.setattr(exercises, "MOST_INPUT_MEGABYTES", 0.001)
    pages = {
        "a": exercise("import math, grp", ANSWER, CHECK),
        "b": exercise(ANSWER, CHECK + "\nimport selectolax"),  # the index has no wheel
        "c": exercise("import helper", ANSWER, CHECK),
        "d": exercise("open('big.txt').read()", ANSWER, CHECK),
    }
    course.write({f"docs/{name}.md": text for name, text in pages.items()})
    course.write({"notebooks/helper.py": "def f():\n    import curses\nimport grp"})
    assert course.write({"docs/big.txt": "x" * 2000}).problems() == [
        "not-for-browser docs/a.md:4",
        "not-for-browser docs/b.md:10",
        "not-for-browser docs/d.md:8",
        "not-for-browser notebooks/helper.py:3",
    ]
    course.set(rules={"not-for-browser": "off"}).build()
    assert "x = ..." in course.text("b")
    assert [path for path in course.published() if "pyodide" in path or "exercise" in path] == []
    assert course.files_holding("CodeMirror") == course.files_holding("<course-exercise") == []


def test_an_index_that_does_not_answer_is_not_taken_to_lack_the_wheel(servers, monkeypatch):
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(403)

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/")
        with pytest.raises(wheels.DownloadFailed, match="did not answer: 403"):
            wheels.wheels_for(["imagesize"], servers / "cache")
        server.shutdown()


def test_imports_that_the_code_can_do_without():
    code = (
        "try:\n    import a.b\nexcept ImportError:\n    import c\nif TYPE_CHECKING:\n    import d"
    )
    assert [(each.module, each.is_guarded) for each in imports_in(code)] == [
        ("a", True),
        ("c", False),
    ]


def test_the_distribution_is_that_of_our_pyodide(monkeypatch):
    monkeypatch.delenv(pyodide.DISTRIBUTION_VARIABLE)
    release = json.loads((pyodide.FOLDER / "package.json").read_bytes())["version"]
    assert pyodide.distribution_url().endswith(f"/pyodide/v{release}/full/")


def test_check_browser_finds_what_fails_only_there(course, servers, chromium):
    hidden = "\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
    setup = "import cycler, imagesize, sys"
    built_in = (
        f"assert {set(pyodide.BUILT_IN)} <= set(sys.builtin_module_names) or sys.maxsize > 2**32"
    )
    text = (
        exercise(setup, ANSWER, CHECK + hidden.format(f"assert open('key.txt').read()\n{built_in}"))
        + exercise(setup, ANSWER, CHECK + hidden.format("assert sys.maxsize > 2**32"))
        + exercise(setup, "x = len(open('key.txt').read())  # SOLUTION", CHECK)
    )
    text += exercise(setup, ANSWER, CHECK + hidden.format("import grp"))  # it keeps its editor
    course.write({"docs/a.md": page(text), "docs/key.txt": "ab"}).set(
        rules={"not-for-browser": "off"}
    )
    assert course.problems() == []
    assert course.problems("--browser") == [
        f"fails-in-browser docs/a.md:{line_of(page(text), words)}"
        for words in ("assert sys.maxsize", "x = len", "import grp")
    ]
