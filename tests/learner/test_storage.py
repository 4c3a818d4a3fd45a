import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

# Never edit these files: every later release must open them whole.
VERSION_1 = json.loads(Path(__file__).with_name("progress-v1.json").read_bytes())
VERSION_2 = json.loads(Path(__file__).with_name("progress-v2.json").read_bytes())
ADDED = "has been added"


def test_version_1_opens_whole_and_keeps_what_it_does_not_know(learner):
    learner.on_day(1).open("review/").imports(VERSION_1, ADDED)
    learner.sees_in_review("Due today: 1")
    expect(learner.question("conifers")).to_be_visible()
    assert learner.export()["entries"] == VERSION_1["entries"]

    learner.open("wood/1-roots/")
    expect(learner.box()).to_be_checked()
    expect(learner.box("Dig a hole")).to_be_checked()
    expect(learner.question("rings").locator("summary")).to_contain_text("Got it")
    learner.box().uncheck()
    learner.open("review/").imports(VERSION_1, ADDED)
    assert learner.export()["entries"]["note/roots"] == {"text": "From a later release"}
    learner.open()
    expect(learner.tab.locator("course-continue")).to_contain_text("0 of 3")  # the later one wins


def test_version_1_in_the_browser_opens_too(learner):
    prefix = f"mkcourse {learner.open().tab.evaluate('encodeURIComponent(location.href)')} "
    stored = {"": {"version": 1, "name": "Trees"}, **VERSION_1["entries"]}
    items = {prefix + name: json.dumps(value) for name, value in stored.items()}
    items |= {f"{prefix}done/torn": "[[1", f"{prefix}answer/q-0": '"no history"'}
    learner.tab.evaluate("items => Object.assign(localStorage, items)", items)
    exported = learner.open("review/").export()
    assert (exported["version"], exported["entries"]) == (2, VERSION_1["entries"])

    learner.imports(VERSION_2, ADDED)
    assert json.loads(learner.storage()[prefix])["version"] == 2
    assert learner.export()["entries"] == VERSION_1["entries"] | VERSION_2["entries"]


def test_version_2_opens_whole_and_the_later_code_wins(learner):
    name = "code/572691/wood/roots/girth"
    [[time, _]] = VERSION_2["entries"][name]
    learner.on_day(1).open("review/").imports(VERSION_2, ADDED)
    learner.imports(VERSION_2 | {"entries": {name: [[time - 1, "earlier"]]}}, ADDED)
    assert learner.export()["entries"] == VERSION_2["entries"]
    learner.imports(VERSION_2 | {"entries": {name: [[time + 1, "later"]]}}, ADDED)
    assert learner.export()["entries"][name] == [[time + 1, "later"]]


def test_a_bad_import_changes_nothing_and_says_why(learner):
    learner.open("wood/2-trunks/").answer("conifers", "Got it")
    before = learner.open("review/").storage()

    def with_entry(value):
        return VERSION_1 | {"entries": VERSION_1["entries"] | {"answer/a/q-1": value}}

    for content, reason in [
        (b"", "not a progress file"),
        (b"null", "not a progress file"),
        (b"\x89PNG\xff", "not a progress file"),
        (json.dumps(VERSION_1).encode()[:-9], "incomplete"),
        (VERSION_1 | {"version": 3}, "newer version"),
        (VERSION_1 | {"name": "<b>Birds</b>"}, "another course, <b>Birds</b>."),
        (VERSION_1 | {"entries": []}, "damaged"),
        (VERSION_1 | {"entries": {"": {"version": 9}}}, "damaged"),
        (with_entry([["yesterday", True]]), "damaged"),
        (with_entry([[1e18, True]]), "damaged"),
        (with_entry(None), "damaged"),
        (with_entry([[1, "text, which only code may be"]]), "damaged"),
        (VERSION_1 | {"entries": VERSION_1["entries"] | {"big": "x" * 5_300_000}}, "full"),
    ]:
        learner.imports(content, reason)
        assert learner.storage() == before
    learner.imports(b"\xef\xbb\xbf" + json.dumps(VERSION_1).encode(), ADDED)


def test_what_a_newer_version_stored_is_never_overwritten(learner):
    learner.open("wood/1-roots/").box().check()
    [header] = [key for key in learner.storage() if key.endswith(" ")]
    learner.tab.evaluate("key => localStorage.setItem(key, '{\"version\":3}')", header)
    before = learner.storage()

    learner.open("wood/1-roots/").answer("rings", "Got it")
    expect(learner.tab.locator(".course-notice")).to_contain_text("A newer version")
    learner.open("review/").imports(VERSION_1, "A newer version")
    learner.tab.once("dialog", lambda dialog: dialog.accept())
    learner.tab.get_by_role("button", name="Reset").click()
    assert learner.export()["version"] == 3
    assert learner.storage() == before


def test_two_tabs_keep_and_show_each_others_work(learner, another):
    second = another(learner.address, beside=learner).open("wood/1-roots/")
    learner.open("wood/1-roots/").box("Dig a hole").check()
    learner.answer("rings", "Not yet")
    second.box().check()
    expect(second.question("rings").locator("summary")).to_contain_text("Not yet")
    second.answer("rings", "Got it")

    expect(learner.box()).to_be_checked()
    expect(second.box("Dig a hole")).to_be_checked()
    entries = learner.open("review/").export()["entries"]
    [history] = [value for name, value in entries.items() if name.startswith("answer/")]
    assert [got for _, got in history] == [False, True]


def test_reset_asks_first_and_erases_only_this_course(learner):
    learner.open("review/").imports(VERSION_1, ADDED)
    learner.tab.evaluate("localStorage.setItem('mkcourse birds done/a', '[[1,true]]')")
    before = learner.storage()
    reset = learner.tab.get_by_role("button", name="Reset")
    learner.tab.once("dialog", lambda dialog: dialog.dismiss())
    reset.click()
    assert learner.storage() == before

    learner.tab.once("dialog", lambda dialog: dialog.accept())
    reset.click()
    learner.sees_in_review("Nothing to review yet")
    assert [key for key in learner.storage() if "mkcourse" in key] == ["mkcourse birds done/a"]


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})",
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
    ],
    ids=["blocked", "full"],
)
def test_without_storage_the_site_works_and_says_that_nothing_is_saved(learner, fault):
    learner.tab.add_init_script(fault)
    learner.open("wood/1-roots/")
    expect(learner.tab.locator(".course-notice")).to_be_empty()
    learner.answer("rings", "Got it")
    learner.box().check()
    expect(learner.tab.locator(".course-notice")).to_contain_text("cannot be saved")
    expect(learner.question("rings").locator("summary")).to_contain_text("Got it")
    learner.open("review/").sees_in_review("Nothing to review yet")
    learner.imports(VERSION_1, "cannot be saved")
