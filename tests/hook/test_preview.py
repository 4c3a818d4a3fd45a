"""`mkdocs serve`, as its own process, seen over HTTP."""

import io
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx
import pytest
import yaml
from playwright.sync_api import expect
from pypdf import PdfReader

from courses import Course, lesson, notebook, page
from mkcourse.hook.loading import load_site
from mkcourse.hook.preview.state import edited_pages

BIB = "@misc{oak, author={Oak, Ann}, title={First}, year={2020}}"


class Served:
    def __init__(self, course):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.url = f"http://{address}/"
        self.client = httpx.Client(base_url=self.url, trust_env=False, timeout=30)
        command = [sys.executable, "-m", "mkdocs", "serve", "--dev-addr", address]
        self.process = subprocess.Popen(command, cwd=course.root)

    def epoch(self):
        return int(self.client.get("livereload/0/0").text)

    @contextmanager
    def browser(self, *urls):
        """Gives the text at each address, fetched again only when the preview says to reload."""
        texts, is_closed = {}, threading.Event()

        def follow():
            seen = None
            while not is_closed.wait(0.01):
                if (epoch := self.epoch()) != seen:
                    seen = epoch
                    texts.update({u: _without_reloading(self.client.get(u).text) for u in urls})

        (thread := threading.Thread(target=follow)).start()
        try:
            yield texts
        finally:
            is_closed.set()
            thread.join()

    def until(self, url, holds):
        text, deadline = "", time.monotonic() + 60
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                if holds(text := self.client.get(url).text):
                    return text
            except httpx.TransportError:
                pass
            time.sleep(0.03)
        pytest.fail(f"{url} stayed as: {text[-1500:]}")

    def shows(self, url, *words):
        return self.until(url, lambda text: all(word in text for word in words))

    def is_clear(self, url):
        return self.until(url, lambda text: "</html>" in text and "mkcourse-findings" not in text)

    def stop(self):
        self.client.close()
        self.process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
        self.process.wait(20)


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.03)


@pytest.fixture
def serve():
    started = []

    def start(course, first="</html>"):
        started.append(Served(course))
        started[-1].shows("", first)
        return started[-1]

    yield start
    for served in started:
        served.stop()


def test_it_prints_the_learners_book_when_that_is_asked_for(course, serve, chromium):
    course.write({"docs/a.md": lesson("A", "birch\n\n??? solution\n\n    cedar")})
    served = serve(course.set(pdf_downloads=True), "course-book.pdf")
    sheets = PdfReader(io.BytesIO(served.client.get("course-book.pdf").content)).pages
    text = " ".join(sheet.extract_text() for sheet in sheets)
    assert "birch" in text and "cedar" not in text
    assert served.client.get("course-slides/a.pdf").status_code == 404


def test_it_reloads_when_solutions_are_published(course, serve):
    served = serve(course.write({"docs/a.md": ""}))
    moment = int(time.time()) + 3
    typed = time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(moment))
    course.write({"docs/a.md": page("??? solution\n\n    birch", solutions=typed)})
    with served.browser("a/") as texts:
        eventually(lambda: "birch" in texts.get("a/", "") and "Not published" not in texts["a/"])
    assert time.time() >= moment


def test_it_follows_every_source_and_survives_every_mistake(course, serve):
    course.write({"docs/a.md": lesson("A", "birch [@oak]"), "refs.bib": BIB, "docs/b.md": "[[no]]"})
    served = serve(course)
    served.shows("a/", "birch", "docs/b.md:1")
    course.write({"docs/b.md": ""})
    served.is_clear("a/")

    course.write({"docs/a.md": lesson("A", "cedar $\\no$")})
    assert "birch" in served.shows("a/", "docs/a.md:6")  # the last good page stays up
    course.write(
        {"docs/a.md": lesson("A", "cedar [@oak]"), "refs.bib": BIB.replace("First", "Later")}
    )
    served.shows("a/", "cedar", "Later")

    course.write({"overrides/main.html": "{% if %}"})
    served.shows("a/", "overrides/main.html:1")
    course.write(
        {"overrides/main.html": '{% extends "base.html" %}{% block announce %}Hear{% endblock %}'}
    )
    served.shows("a/", "Hear")

    course.write({"mkdocs.yml": "site_name: [x"})
    assert "cedar" in served.shows("a/", "mkdocs.yml:1")
    course.configure(plugins=["search", "tagz"])
    served.shows("a/", "mkdocs.yml:7", "plugin is not installed")
    del course.config["plugins"]
    course.configure(site_name="Woods")
    served.shows("a/", "Woods")
    course.write({"hooks/course.py": "def ("})
    served.shows("a/", "hooks/course.py:1", "cannot-build")
    course.write({"hooks/course.py": "from mkcourse.hook import *"})
    served.is_clear("a/")


def test_it_starts_with_a_broken_override_and_follows_a_folder_made_anew(course, serve):
    served = serve(course.write({"overrides/main.html": "{% if %}"}), "overrides/main.html:1")
    shutil.rmtree(course.root / "overrides")
    served.is_clear("")
    shutil.rmtree(course.root / "docs")
    served.shows("", "cannot-build")
    for word in ("birch", "cedar"):
        course.write({"docs/index.md": word})
        served.shows("", word)


def test_an_edit_of_any_file_that_is_used_reloads_the_browser(course, serve):
    course.write({"own.csl": "<style/>", "art/p.svg": "birch", ".parts/a.md": "birch"})
    course.write({"docs/index.md": '![P](../art/p.svg)\n\n--8<-- ".parts/a.md"'})
    served = serve(course.set(csl_file="own.csl"))
    with served.browser("", picture := "assets/files/art/p.svg") as shown:
        eventually(lambda: shown.get(picture) == "birch")
        course.write({"art/p.svg": "cedar"})
        eventually(lambda: shown[picture] == "cedar")
        course.write({".parts/a.md": "cedar"})  # a hidden folder sends no events
        eventually(lambda: "cedar" in shown[""])
    before = served.epoch()
    course.write({"own.csl": "<style/>\n"})  # the same finding: only the file has changed
    eventually(lambda: served.epoch() != before)


# Saves a file after MkDocs has read the configuration, as a second save or `git rebase` may.
SAVES_AGAIN = """
from pathlib import Path
from mkcourse.hook import *

if (late := Path("late.txt")).exists():
    late.replace("mkdocs.yml")
"""


def test_a_save_while_the_configuration_is_being_loaded_is_not_lost(course, serve):
    def save_twice(name):
        text = (course.root / "mkdocs.yml").read_text()
        course.write({"late.txt": re.sub(r"site_name: .*", f"site_name: {name}", text)})
        course.configure(site_name="Early")

    course.write({"hooks/course.py": SAVES_AGAIN})
    save_twice("Birch")
    served = serve(course, "Birch")
    save_twice("Cedar")
    served.shows("", "Cedar")


def test_it_follows_an_inherited_file_and_what_a_hook_imports(course, serve):
    hook = "import names\ndef on_config(config):\n    config.copyright = names.OWNER"
    course.write({"hooks/own.py": hook, "hooks/names.py": "OWNER = 'Birch'"})
    course.write({"../base.yml": "site_author: Ann"})
    served = serve(
        course.configure(INHERIT="../base.yml", hooks=["hooks/course.py", "hooks/own.py"])
    )
    course.write({"hooks/names.py": "OWNER = 'Cedar'"})
    served.shows("", "Cedar")
    course.write({"../base.yml": "site_author: Bob"})
    served.shows("", 'content="Bob"')
    course.write({"hooks/names.py": "\nOWNER = nobody"})
    served.shows("", "hooks/names.py:2", "NameError")


def test_a_file_that_a_plugin_watches_builds_the_site_again(course, serve):
    hook = """
from pathlib import Path
def on_serve(server, **_):
    server.watch("owner")
def on_config(config):
    config.copyright = Path("owner/name").read_text()
"""
    course.write({"hooks/own.py": hook, "owner/name": "Birch"})
    served = serve(course.configure(hooks=["hooks/course.py", "hooks/own.py"]), "Birch")
    course.write({"owner/name": "Cedars"})
    served.shows("", "Cedars")


def test_a_half_saved_file_is_not_the_last_good_page(course, serve):
    served = serve(course.write({"docs/index.md": "birch"}), "birch")
    course.write({"docs/index.md": ""})
    served.until("", lambda html: "birch" not in html)
    course.write({"docs/index.md": "cedar [[no]]"})
    assert "birch" in served.shows("", "docs/index.md:1")


def test_it_shows_what_is_private(course, serve):
    course.write({"docs/a.md": lesson("A", "??? solution\n    birch", status="draft")})
    serve(course).shows("a/", "birch", "Not published", "Draft")


def test_a_running_notebook_blocks_no_edit(course, serve):
    course.write({"notebooks/n.ipynb": notebook("while True: pass"), "data/d.txt": "birch"})
    served = serve(course)
    course.write({"docs/index.md": "edited"})
    served.shows("", "edited", "Running 1 notebook")
    code = "open('out.txt', 'a').write('x')\nprint(open('../data/d.txt').read())"
    course.write({"notebooks/n.ipynb": notebook(code)})
    served.shows("notebooks/n/", "birch")
    course.write({"data/d.txt": "cedar"})
    served.shows("notebooks/n/", "cedar")
    served.is_clear("")
    assert (course.root / "notebooks/out.txt").read_text() == "xx"


def test_a_pages_prose_is_shown_while_its_code_runs(course, serve):
    def write(prose, code):
        course.write({"docs/index.md": f"{prose}\n\n```{{python}}\n{code}\n```\n"})

    write("Oak.", "print('bir' + 'ch')")
    served = serve(course, "birch")
    write("Elm.", "while True: pass")
    served.shows("", "Elm.", "birch", "Running 1 notebook")
    write("Ash.", "print('ced' + 'ar')")
    served.shows("", "Ash.", "cedar")
    served.is_clear("")


def test_an_unreadable_notebook_is_not_reread_as_markdown(course):
    course.write({"notebooks/n.ipynb": "{"})
    site = load_site(course.root / "mkdocs.yml", "preview", execute=False)
    changed = [course.root / "notebooks/n.ipynb", course.root / "docs/index.md"]
    assert edited_pages(site, changed) == {"docs/index.md"}


def test_a_file_is_made_only_when_it_is_asked_for(course, serve):
    question = '??? question "Why?"\n    So.'
    course.write({"docs/a.md": lesson("A", question), "docs/p.svg": "birch"})
    course.write({"overrides/mkcourse/downloads/anki.html": "{{ 1 / 0 }}"})
    served = serve(course)
    for uri in ("p.svg", "assets/course/course.css", "assets/course/questions/0.json"):
        assert served.client.get(uri).status_code == 200
    assert "mkcourse-findings" not in served.client.get("a/").text
    assert "division by zero" in served.client.get("questions.apkg").text


def test_it_serves_downloads_and_linked_files_as_a_build_has_them(course, serve):
    links = "[One](../data/one.txt) [Two](../notebooks/two.txt)"
    course.write({"docs/index.md": links, "data/one.txt": "1", "notebooks/two.txt": "2"})
    course.write({"notebooks/n.ipynb": notebook("1"), "notebooks/unlinked.txt": "3"})
    built = course.build().published()
    names = [name for name in built if name.endswith((".txt", ".ipynb"))]
    served = serve(course)
    assert {name.rpartition("/")[2] for name in names} >= {"one.txt", "two.txt", "n.ipynb"}
    assert [served.client.get(name).content for name in names] == [built[name] for name in names]
    for name in ("notebooks/unlinked.txt", "notebooks/n/n.zip", "calendar.ics"):
        assert served.client.get(name).status_code == 404


def test_a_save_does_not_write_our_assets_again(course, serve, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    served = serve(course)
    served.shows("assets/course/course.css", "--course")
    (sheet,) = temporary.rglob("course.css")
    sheet.write_text("left alone")
    course.write({"docs/index.md": "edited"})
    served.shows("", "edited")
    assert served.client.get("assets/course/course.css").text == "left alone"


def test_with_another_plugin_the_site_is_built_whole(course, serve):
    course.write(
        {"docs/tags.md": "# Tags\n\n<!-- material/tags -->", "docs/a.md": page(tags=["oak"])}
    )
    served = serve(course.configure(plugins=["search", "tags"]))
    course.write({"docs/a.md": page(tags=["birch"])})
    served.shows("tags/", "birch")


def test_the_preview_checks_the_site_as_plugins_leave_it(course, serve):
    course.configure(plugins=["macros", "awesome-nav"], extra={"b": "b.md", "gone": "gone.md"})
    course.write({"docs/a.md": lesson("A", "[B]({{ b }})"), "docs/b.md": lesson("B")})
    served = serve(course)
    assert 'href="../b/"' in served.is_clear("a/")
    course.write({"docs/.nav.yml": "nav: [index.md, b.md, a.md]"})
    served.shows("a/", "<title>Lesson 2. A")
    course.write({"docs/a.md": lesson("A", "[B]({{ gone }})")})
    served.shows("a/", "docs/a.md:6", "gone.md")
    course.write({"docs/gone.md": "# Back"})
    assert 'href="../gone/"' in served.is_clear("a/")


def test_the_browser_reloads_and_keeps_its_place(course, serve, tab):
    filler = "Words.\n\n" * 200
    served = serve(course.write({"docs/index.md": filler + "birch"}))
    tab.goto(served.url)
    tab.mouse.wheel(0, 2000)
    tab.wait_for_function("scrollY === 2000")
    course.write({"docs/index.md": filler + "[[no]]"})
    expect(tab.locator("#mkcourse-findings")).to_contain_text("docs/index.md:401", timeout=15_000)
    expect(tab.locator("#mkcourse-findings code").first).to_have_text("no")
    course.write({"docs/index.md": filler + "cedar"})
    expect(tab.locator("article")).to_contain_text("cedar", timeout=15_000)
    expect(tab.locator("#mkcourse-findings")).to_have_count(0)
    tab.wait_for_function("scrollY === 2000")


def test_the_browser_has_its_place_again_once_a_failing_cell_is_mended(course, serve, tab):
    def save(code):
        course.write({"notebooks/n.ipynb": notebook(code, *["print('x\\n' * 15)"] * 15)})

    save("print('bir' + 'ch')")
    served = serve(course)
    served.is_clear("notebooks/n/")
    tab.goto(served.url + "notebooks/n/")
    tab.mouse.wheel(0, 4000)
    tab.wait_for_function("scrollY === 4000")
    save("1 / 0")
    expect(tab.locator("#mkcourse-findings")).to_contain_text("ZeroDivision", timeout=60_000)
    tab.wait_for_function("document.documentElement.scrollHeight < 4000")
    save("print('ced' + 'ar')")
    expect(tab.locator("article")).to_contain_text("cedar", timeout=60_000)
    tab.wait_for_function("scrollY === 4000")


def test_the_browser_follows_a_renamed_page(course, serve, tab):
    text, docs = lesson("A", "Words.\n\n" * 200), course.root / "docs"
    served = serve(course.write({"docs/m/a.md": text}))
    tab.set_default_timeout(60_000)
    tab.goto(served.url + "m/a/")
    tab.mouse.wheel(0, 2000)
    tab.wait_for_function("scrollY === 2000")
    (docs / "m").rename(docs / "é n")
    tab.wait_for_function("location.pathname === '/%C3%A9%20n/a/' && scrollY === 2000")

    (docs / "é n/a.md").unlink()
    expect(tab.locator("article")).not_to_contain_text("Words.", timeout=60_000)
    course.write({"docs/other.md": lesson("Other"), "docs/b.md": text + "Edited."})
    tab.wait_for_function("location.pathname === '/b/' && scrollY === 2000")
    assert served.client.get("m/a/").status_code == 404


class Editor:
    """Makes random edits that leave the course free of findings, and saves as editors do."""

    def __init__(self, course, seed):
        self.course, self.random = course, random.Random(seed)
        self.places = {name: f"docs/m/{n}-{name}.md" for n, name in enumerate("abc")}
        self.edits = [
            self.entry,
            self.data,
            self.passage,
            self.picture,
            self.setting,
            self.template,
        ]
        course.set(publish_solutions=True).write({"docs/m/index.md": page(kind="module")})
        cells = notebook(("markdown", "# N\n\n[[a]]"), "#| label: v\nopen('d.txt').read()")
        course.write({"notebooks/n.ipynb": cells, "docs/index.md": "<!-- roadmap -->"})
        for edit in (*self.edits, *[self.text] * 3):
            edit()
        self.edits += [self.text, self.text, self.move, self.extra, self.mistake]

    def burst(self):
        for edit in self.random.sample(self.edits * 2, k=len(self.edits)):
            edit()
            self.pause()

    def pause(self):
        time.sleep(self.random.choice([0, 0, 0.003, 0.015, 0.05, 0.2]))

    def save(self, path, text):
        file = self.course.root / path
        way = self.random.choice(["in place", "emptied", "removed", "renamed"])
        if way == "renamed":
            self.course.write({".saving": text})
            file.parent.mkdir(exist_ok=True)
            (self.course.root / ".saving").replace(file)
            return
        if way != "in place":
            self.course.write({path: ""}) if way == "emptied" else file.unlink(missing_ok=True)
            self.pause()
        self.course.write({path: text})

    def word(self):
        return f"w{self.random.randrange(10**5, 10**6)}"

    def text(self):
        missing = [n for n, path in self.places.items() if not (self.course.root / path).exists()]
        name = self.random.choice(missing or sorted(self.places))
        body = f"{self.word()} [[{self.random.choice('abc')}]] [@oak] ![[n.ipynb#v]] ![P](../p.svg)"
        body += ' ![Q](../../art/q.svg)\n\n--8<-- "part.md"'
        body += f'\n\n??? question "{self.word()}"\n    $x$'
        self.save(self.places[name], lesson(self.word(), body, summary=self.word()))

    def move(self):
        name = self.random.choice("abc")
        old, self.places[name] = self.places[name], f"docs/m/{self.word()[1:]}-{name}.md"
        (self.course.root / old).rename(self.course.root / self.places[name])

    def entry(self):
        self.save("refs.bib", BIB.replace("Oak", self.word().title()))

    def data(self):
        self.save("notebooks/d.txt", self.word())

    def passage(self):
        self.save("part.md", self.word())

    def picture(self):
        for path in ("docs/p.svg", "art/q.svg"):
            self.save(path, self.word())

    def setting(self):
        self.course.config["site_name"] = self.word()
        self.save("mkdocs.yml", yaml.safe_dump(self.course.config))

    def template(self):
        block = f"{{% block announce %}}{self.word()}{{% endblock %}}"
        self.save("overrides/main.html", '{% extends "base.html" %}' + block)

    def extra(self):
        file = self.course.root / "docs/m/0-0.md"
        file.unlink() if file.exists() else file.write_text(lesson(self.word()))

    def mistake(self):
        files = ["mkdocs.yml", "hooks/course.py", "refs.bib", "overrides/main.html"]
        path = self.random.choice([*files, "notebooks/n.ipynb", *self.places.values()])
        text = (self.course.root / path).read_text()
        self.save(path, "{% [[no]] @x{")
        self.pause()
        self.save(path, text)


@pytest.mark.parametrize("seed", range(int(os.environ.get("PREVIEW_SEEDS", "2"))))
def test_after_bursts_of_edits_the_cache_and_the_preview_equal_a_clean_build(
    course, serve, tmp_path, seed
):
    if seed % 2:  # another plugin has the site built whole
        course.configure(plugins=["search", "tags"])
    editor = Editor(course, seed)
    served = serve(course)
    course.configure(site_url=served.url)
    known = set()
    with served.browser("index.html", "p.svg", "assets/files/art/q.svg") as shown:
        for step in range(2):
            editor.burst()
            clean = Course(tmp_path / f"clean{step}")
            ignored = shutil.ignore_patterns(".cache", "site")
            shutil.copytree(course.root, clean.root, ignore=ignored, dirs_exist_ok=True)
            expected = clean.build().published()

            names = (
                n for n in expected if n.endswith((".html", ".json", ".xml", "p.svg", "q.svg"))
            )
            texts = {name: expected[name].decode() for name in names}
            for name, text in texts.items():
                served.until(name, lambda got, text=text: _without_reloading(got) == text)
            eventually(lambda texts=texts: shown.items() <= texts.items())
            assert {served.client.get(name).status_code for name in known - texts.keys()} <= {404}
            known |= texts.keys()
            assert course.build().published() == expected


def _without_reloading(html):
    return re.sub(r"<script>\nvar livereload.*?</script>", "", html, flags=re.DOTALL)
