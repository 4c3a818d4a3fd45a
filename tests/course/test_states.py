"""What holds a page back: its front matter, and the modules around it."""

import pytest

from courses import lesson, notebook, page

PAST, FUTURE = "2020-01-01", "2999-01-01"


def module(body="", **front_matter):
    return page(body, kind="module", title="M", **front_matter)


@pytest.mark.parametrize(
    ("lines", "rule", "hint"),
    [
        ("published: false", "foreign-privacy", "`status: draft`"),
        ('Published: "No"', "foreign-privacy", "`status: draft`"),
        ("private: true\nhidden: yes", "foreign-privacy", "remove `private`"),
        ("is_public: off", "foreign-privacy", "`status: draft`"),
        ("instructor-only: 1", "foreign-privacy", "`status: draft`"),
        ("visibility: Private", "foreign-privacy", "`status: draft`"),
        ("released: false", "foreign-privacy", "`status: draft`"),
        ("password: oak", "foreign-privacy", "`status: draft`"),
        ("_build: {render: never}", "foreign-privacy", "`status: draft`"),
        (f"publishDate: {FUTURE}", "foreign-privacy", f"`release: {FUTURE}`"),
        ("status: hidden", "bad-value", "`extra.status`"),
        ("status: false", "bad-value", "`status: draft`"),
        ("status: darft", "bad-value", "mean `draft`"),
        ("status: [draft]", "bad-value", "quotes"),
    ],
)
def test_what_looks_private_stops_the_build_and_is_a_draft(course, lines, rule, hint):
    (finding,) = course.write({"docs/a.md": f"---\n{lines}\n---\n\n# HIDDEN"}).findings()
    assert (finding["rule"], finding["severity"], finding["line"]) == (rule, "error", 2)
    assert hint in finding["hint"]
    assert course.set(rules={rule: "off"}).build().files_holding("HIDDEN") == []


def test_what_does_not_look_private_is_published(course):
    harmless = ["published: true", "private: false", "hide: [toc]", f"published: {PAST}"]
    harmless += ["status: new", "status: Deprecated", "status: drafty", "audience: beginners"]
    harmless += ["search: {exclude: true}", "password:", "hidden: 256"]
    course.write({f"docs/{n}.md": f"---\n{line}\n---\nbirch" for n, line in enumerate(harmless)})
    course.configure(extra={"status": {"drafty": "It lets the cold in"}}).build()
    assert all("birch" in course.text(str(n)) for n in range(len(harmless)))


def test_a_draft_may_keep_another_tools_key(course):
    assert course.write({"docs/a.md": page(status="draft", published=False)}).findings() == []


@pytest.mark.parametrize("line", ["published: false", "draft = true", "release: week 4"])
def test_a_private_mark_outside_front_matter_is_an_error(course, line):
    course.write({"docs/a.md": f"+++\n{line}\n+++\n"})
    assert course.problems() == ["bad-yaml docs/a.md:2"]


@pytest.mark.parametrize("held", [{"release": FUTURE}, {"status": "draft"}])
def test_a_module_holds_back_its_pages_at_any_depth(course, held):
    course.write(
        {
            "docs/m/index.md": module(**held),
            "docs/m/sub/index.md": module("HIDDEN"),
            "docs/m/sub/a.md": lesson("A", "HIDDEN"),
            "docs/m/sub/notes/handout.md": "HIDDEN",
            "docs/m/sub/subsub/README.md": module("HIDDEN"),
            "docs/m/sub/subsub/talk.md": page("# T\n\nHIDDEN", kind="deck"),
            "docs/m/sub/lab.ipynb": notebook(("markdown", "# Lab\n\nHIDDEN")),
            "docs/m/one-page.md": module("HIDDEN"),
            "docs/more/b.md": lesson("B", "birch"),
        }
    ).build()
    assert course.files_holding("HIDDEN") == []
    assert "birch" in course.text("more/b")


def test_the_nearest_release_holds_but_nothing_leaves_a_draft(course):
    course.write(
        {
            "docs/m/index.md": module(release=FUTURE),
            "docs/m/reading.md": lesson("Reading", "birch", release=PAST),
            "docs/m/early/index.md": module(release=PAST),
            "docs/m/early/a.md": lesson("A", "cedar"),
            "docs/m/early/b.md": lesson("B", "HIDDEN", release=FUTURE),
            "docs/d/index.md": module(status="draft"),
            "docs/d/sub/index.md": module("HIDDEN", release=PAST),
            "docs/d/sub/c.md": lesson("HIDDEN", status="planned"),
        }
    ).build()
    assert "birch" in course.text("m/reading") and "cedar" in course.text("m/early/a")
    assert course.files_holding("HIDDEN") == []


def test_a_planned_module_passes_on_its_release_but_not_its_status(course):
    course.write({"docs/m/index.md": module(status="planned"), "docs/m/a.md": lesson("A", "birch")})
    assert "birch" in course.build().text("m/a")
    course.write({"docs/m/index.md": module(status="planned", release=FUTURE)})
    assert course.build().files_holding("birch") == []
