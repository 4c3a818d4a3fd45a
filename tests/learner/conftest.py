import datetime
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from courses import Course, lesson, page

MONDAY = datetime.datetime(2030, 3, 4, 10, tzinfo=datetime.UTC)
# Playwright's own clock replaces timers too, and they stall once a second tab has set it.
SET_CLOCK = """(now) => {
  if (!("fixedNow" in window)) window.Date = class extends Date {
    constructor(...given) { super(...(given.length ? given : [fixedNow])) }
    static now() { return fixedNow }
  };
  window.fixedNow = now;
}"""
KEEP_BLOB = """() => {
  const address = URL.createObjectURL;
  URL.createObjectURL = (blob) => address(window.blob = blob);
}"""

RINGS = '??? question "Why do trees have rings?"\n\n    Growth follows the seasons.\n\n'
AREA = """??? question "A trunk has area $\\pi r^2$ [@oak]. Which doubles it?"

    ![A trunk](trunk.svg)

    - [ ] Doubling $r$.

        That makes it four times as large.

    - [x] Multiplying $r$ by $\\sqrt{2}$.

    Area goes with the square. See [[roots]].

"""
CONIFERS = """??? question "Which are conifers?"

    - [x] Pine
    - [ ] Oak
    - [x] Fir

"""
FILES = {
    "refs.bib": "@book{oak, author={Ann Oak}, title={The Book of Trunks}, year=2020}",
    "docs/index.md": "# Home\n\n<!-- roadmap -->\n",
    "docs/wood/index.md": page(kind="module", title="Wood"),
    "docs/wood/1-roots.md": lesson(
        "Roots",
        f"Roots feed the xylem [@oak].\n\n{RINGS}- [ ] Dig a hole\n- [x] Find a spade\n",
        summary="How trees drink.",
    ),
    "docs/wood/2-trunks.md": lesson(
        "Trunks", f"After [[roots]].\n\n{AREA}{CONIFERS}", prerequisites=["roots"]
    ),
    "docs/wood/3-leaves.md": lesson("Leaves", "Green.", prerequisites=["trunks"]),
    "docs/wood/trunk.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>',
    "docs/glossary.md": page("Xylem\n:   Carries $H_2O$ upwards.", kind="glossary", title="Terms"),
}


@pytest.fixture
def trees(course):
    """A small course, for a test to change and build."""
    return course.write(FILES)


@pytest.fixture(scope="session")
def built_trees(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("trees")).write(FILES).build()


@pytest.fixture
def address(built_trees, host):
    return host(built_trees.site)


class Learner:
    """One tab, on a clock that stands still."""

    def __init__(self, tab, address):
        self.tab, self.address = tab, address
        self.on_day(0)

    def on_day(self, days):
        now = (MONDAY + datetime.timedelta(days)).timestamp() * 1000
        self.tab.add_init_script(f"({SET_CLOCK})({now})")
        self.tab.evaluate(SET_CLOCK, now)
        return self

    def open(self, url=""):
        self.tab.goto(self.address + url)
        return self

    def question(self, words):
        return self.tab.locator(".course-question", has_text=words)

    def answer(self, words, grade):
        self.question(words).locator("summary").click()
        self.question(words).get_by_role("button", name=grade).click()

    def box(self, label="Mark as done"):
        return self.tab.get_by_label(label)

    def sees_in_review(self, text):
        expect(self.tab.locator("course-review [role=status]")).to_contain_text(text)

    def export(self):
        button = self.tab.get_by_role("button", name="Export")
        if self.tab.context.browser.browser_type.name == "firefox":  # Playwright misses the event
            self.tab.evaluate(KEEP_BLOB)
            button.click()
            return json.loads(self.tab.evaluate("blob.text()"))
        with self.tab.expect_download() as download:
            button.click()
        return json.loads(Path(download.value.path()).read_bytes())

    def imports(self, content, is_told):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        status = self.tab.locator("course-backup [role=status]")
        status.evaluate("status => status.textContent = ''")
        file = {"name": "progress.json", "mimeType": "application/json", "buffer": data}
        self.tab.locator("course-backup input").set_input_files(file)
        expect(status).to_contain_text(is_told)

    def storage(self):
        return self.tab.evaluate("({...localStorage})")


@pytest.fixture
def learner(tab, address):
    return Learner(tab, address)


@pytest.fixture
def another(each_browser):
    """`another(address)` is a learner in a fresh profile; with `beside`, a second tab."""
    contexts = []

    def make(address, beside=None, **options):
        if not beside:
            contexts.append(each_browser.new_context(**options))
        return Learner((beside.tab.context if beside else contexts[-1]).new_page(), address)

    yield make
    for context in contexts:
        context.close()
