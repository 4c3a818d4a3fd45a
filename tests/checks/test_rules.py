"""Each row is a course that is wrong in one way, and the same course put right."""

import struct
import zlib

import pytest

from courses import lesson, notebook, page

BASE = {
    "docs/a.md": lesson("Acorns", "## Roots\n\n??? solution\n\n    ## Key"),
    "docs/d.md": lesson("Draft", status="draft"),
    "docs/p.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "refs.bib": "@misc{oak2020, author={Oak, Ann}, title={First}, year={2020}}\n",
}


def front(*lines):
    return "\n".join(["---", *lines, "---", ""])


# What docs/b.md holds when wrong, the finding and its line, a word of the hint, and the cure.
ROWS = [
    ("[x](aa.md)", "broken-link:1", "`a.md`", "[x](a.md)"),
    ("x\n\n[x][r]\n\n[r]: no.md", "broken-link:5", "", "[x][r]\n\n[r]: a.md"),
    ("`[x](no.md)`\n\n    [x](no.md)\n\n[x](no.md)", "broken-link:5", "", "`[x](no.md)`"),
    ('<img\nalt="x"\nsrc="q.svg">', "broken-link:3", "p.svg", '<img alt="x" src="p.svg">'),
    ('<source srcset="p.svg 1x, q.svg 2x">', "broken-link:1", "", '<source srcset="p.svg 1x">'),
    ("[x](../no/)", "broken-link:1", "", "[x](../a/) [y](../a/index.html#roots) [z](/a/)"),
    ("[x](https://x.org/c/no/)", "broken-link:1", "", "[x](https://x.org/c/a/) <https://x.org/no>"),
    ("[x](www.x.org)", "broken-link:1", "https://", "[x](https://www.x.org) [y](mailto:a@x.org)"),
    ("[x](../.env)", "broken-link:1", "", "[x](../refs.bib)"),
    (front("summary: '[x](no.md)'"), "broken-link:2", "", front("summary: '[x](a.md)'")),
    ("[x](A.md)", "wrong-case:1", "`a.md`", "[x](a.md)"),
    ("[x](../../outside.txt)", "outside-course:1", "Copy", "x"),
    ("[x](C:/Users/me/a.png)", "outside-course:1", "Copy", "x"),
    ('--8<-- "../outside.txt"', "outside-course:1", "Copy", '--8<-- "refs.bib"'),
    ('x\n--8<-- "no.md"', "missing-include:2", "root", 'x\n;--8<-- "no.md"'),
    ("[x](a.md#root)", "broken-anchor:1", "#roots", "[x](a.md#roots) [y](#) [z](#top)"),
    ("[[a#root]]", "broken-anchor:1", "#roots", "[[a#roots]]"),
    ("[[aa]]", "unknown-id:1", "`a`", "[[A]] [[a.md]]"),
    ("[[twin]]", "ambiguous-id:1", "id:", "[[x/twin]]"),
    ("[[d]]", "private-target:1", "planned", "??? solution\n    [[d]]"),
    ("[[a#key]]", "private-target:1", "outside", "??? solution\n    [[a#key]]"),
    (front("prerequisites: d"), "private-target:2", "", front("prerequisites: a")),
    ("[Lesson 4](a.md)", "stale-number:1", "[[a]]", "[Lesson 1](a.md) [Lesson 9](https://y.org)"),
    ("[**lesson**&nbsp;4](a.md)", "stale-number:1", "[[a]]", "[lesson 1](a.md) Lesson 9.5"),
    ("[[Acorns]]", "unknown-id:1", "`a`", "[[./a.md]]"),
    ("See https://x.org/c/no/.", "broken-link:1", "", "See https://x.org/c/a/."),
    ("<details>\n\n[x](a)\n</details>", "broken-link:3", "`a.md`", "<p>\n[x](a)\n</p>"),
    ("[x](me@x.org)", "broken-link:1", "mailto:", "<me@x.org>"),
    ("@oak2020 [p. 1; @no]", "unknown-citation:1", "refs.bib", "@staff [p. 1]"),
    ("<!-- x -->\n" + front("status: draft"), "bad-yaml:3", "---", "Status: draft"),
    ("title: B\nkind: lesson\n---", "bad-yaml:2", "---", "```\nkind: lesson\n```"),
    (front("outcomes:", "\t- a"), "bad-yaml:3", "tabs", front("stats: 1")),
    ("[[a|see Lesson 2]]", "stale-number:1", "[[a]]", "[[a|see Lesson 1]]"),
    ("In Lesson 9.", "unknown-number:1", "[[", "Lesson 1, Week 3, Lesson 9 of CS229, `Lesson 9`"),
    ("![[no.ipynb#x]]", "broken-embed:1", "notebooks/", "`![[no.ipynb#x]]`"),
    ("[@oak2002]", "unknown-citation:1", "oak2020", "[@OAK2020]"),
    ("@oak2O20", "nearly-a-citation:1", "oak2020", "@oak2020 @staff"),
    (front("kind: lesson", "goal: x"), "unknown-goal:3", "goals", front("kind: lesson")),
    (front("kind: leson"), "bad-value:2", "lesson", front("Kind: LESSON")),
    (front("status: darft"), "bad-value:2", "draft", front("status: new")),
    (front("kind: week", "date: May 2027"), "bad-value:3", "2027-05-10", front("date: May 2027")),
    (front("release: 1/2/2020"), "bad-value:2", "2027-05-10", front("release: 13/2/2020")),
    (front("prerequisite: a"), "misspelt-key:2", "prerequisites", front("resources: a", "tags: x")),
    (front("relase: 2999-01-01"), "misspelt-privacy:2", "release", front("release: 2999-01-01")),
    (front("title: a", "title: b"), "bad-yaml:3", "one", front("title: 1984")),
    (front("a: [1", "b: 2"), "bad-yaml:2", "", "---\n\nA rule, not front matter.\n\n---"),
    ("---\nkind: lesson\n\ntext", "bad-yaml:1", "---", front()),
    (front("a: " + "[" * 100 + "]" * 100), "over-limit:2", "", front("a: [[[1]]]")),
    (front("a: &a [*a]"), "over-limit:2", "", front("a: &a {b: 1}", "c: {<<: *a}")),
    (
        front("a0: &a0 x", *(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]" for n in range(30))),
        "over-limit:2",
        "aliases",
        "x",
    ),
    ("x" * 2_000_001, "over-limit:None", "Split", "x"),
    ("x\ncafé".encode("cp1252"), "unreadable-file:2", "UTF-8", "\ufeffx\r\ncafé"),
]


@pytest.mark.parametrize(("wrong", "finding", "hint", "right"), ROWS, ids=[row[1] for row in ROWS])
def test_a_mistake_and_its_cure(course, wrong, finding, hint, right):
    course.configure(site_url="https://x.org/c/").write(BASE)
    course.write({"docs/x/twin.md": "", "docs/y/twin.md": "", ".env": "", "../outside.txt": ""})
    (found,) = [f for f in course.write({"docs/b.md": wrong}).findings() if f["severity"] != "note"]
    assert (found["path"], f"{found['rule']}:{found['line']}") == ("docs/b.md", finding)
    assert hint in found["hint"]
    assert course.write({"docs/b.md": right}).problems() == []


def test_anchors_as_other_tools_spell_them(course):
    links = "[1](a.md#q--a) [2](a.md#q--a-1) [3](a.md#ete) [4](../notebooks/n.ipynb#1.-Load)"
    course.write({"docs/a.md": "## Q & A\n## Q & A\n## Été", "docs/b.md": links})
    course.write({"notebooks/n.ipynb": notebook(("markdown", "## 1. Load"))}).build()
    anchors = [a.attrs["href"].partition("#")[2] for a in course.article("b").css("p > a")]
    assert anchors == ["q-a", "q-a_1", "%C3%A9t%C3%A9", "1-load"]


def test_file_names_as_other_systems_write_them(course):
    course.write(
        {"docs/cafe\u0301.md": "", "docs/B.MD": "[[café]] [x](café.md)\n??? solution\n  XYZZY"}
    )
    assert len(course.build().article("B").css("p > a")) == 2
    assert course.files_holding("XYZZY") == []


def test_a_hint_among_many_names(course):
    entries = "".join(f"@misc{{oak{n}tree, title={{T{n}}}}}\n" for n in range(300))
    course.write({"refs.bib": entries, "docs/a.md": "[@ak123tree; @oak45tre]"})
    hints = [f["hint"] for f in course.findings() if f["severity"] == "error"]
    assert hints == ["Did you mean `oak123tree`?", "Did you mean `oak45tree`?"]


def test_prerequisites_that_are_later_or_circular(course):
    course.write({"docs/a.md": lesson("A", prerequisites="b"), "docs/b.md": lesson("B")})
    assert course.problems() == ["late-prerequisite docs/a.md:4"]
    course.write({"docs/b.md": lesson("B", prerequisites="a")})
    assert "circular-prerequisite docs/a.md:4" in course.problems()
    assert course.write({"docs/a.md": lesson("A")}).problems() == []


def test_an_unreadable_bibliography_is_reported_once(course):
    course.write({"refs.bib": "@misc{a, title={é}}".encode("cp1252"), "docs/a.md": "[@a]"})
    assert course.problems() == ["unreadable-file refs.bib:1"]


def test_weeks_out_of_order(course):
    course.write({"docs/1.md": page(kind="week", date="2027-03-08")})
    course.write({"docs/2.md": page(kind="week", date="1 March 2027")})
    assert course.problems() == ["week-order docs/2.md:3"]
    assert course.write({"docs/2.md": page(kind="week", date="15 March 2027")}).problems() == []


def test_a_goal_that_no_lesson_serves(course):
    course.set(goals={"grow": "Grow trees."}).write({"docs/a.md": lesson("A")})
    assert course.problems() == ["unserved-goal mkdocs.yml:8"]
    assert course.write({"docs/a.md": lesson("A", goal="grow")}).problems() == []


def test_two_files_for_one_address(course):
    course.write({"docs/README.md": "", "docs/notebooks/n.md": "", "notebooks/n.ipynb": notebook()})
    assert [problem.split()[0] for problem in course.problems()] == ["duplicate-address"] * 2


def test_nav_entries(course):
    course.write({"docs/acorn.md": ""}).configure(nav=["index.md", {"A": "acron.md"}])
    assert course.problems() == ["broken-nav mkdocs.yml:7"]
    assert course.configure(nav=["/acron.md", "/other/"]).problems() == ["broken-nav mkdocs.yml:6"]
    assert course.configure(nav=["acorn.md", {"X": "https://x.org"}]).problems() == []


def test_a_missing_style_sheet(course):
    course.write({"docs/css/own.css": "", "overrides/theme.css": ""})
    assert course.configure(extra_css=["own.css"]).problems() == ["broken-link mkdocs.yml:6"]
    sheets = ["./css/own.css?v=2", "theme.css", "https://x.org/a.css"]
    assert course.configure(extra_css=sheets).problems() == []


def test_settings(course):
    assert course.set(timout=3).problems() == ["misspelt-key mkdocs.yml:7"]
    course.configure(extra={})
    assert course.set(timeout="soon").problems() == ["bad-value mkdocs.yml:7"]
    assert course.set(timeout=3, rules={"broken-lnk": "off"}).problems() == [
        "misspelt-key mkdocs.yml:9"
    ]


def test_a_mistake_in_an_include_is_reported_in_that_file(course):
    course.write(
        {"docs/a.md": 'x\n\n--8<-- "parts/p.md"\n\n[[no]]', "parts/p.md": "y\n\n[x](no.md)"}
    )
    assert course.problems() == ["unknown-id docs/a.md:5", "broken-link parts/p.md:3"]


def test_a_symlink_cannot_publish_what_is_outside(course):
    course.write({"../secret.txt": "x", "inside.txt": "y"})
    (course.root / "docs/in.txt").symlink_to("../inside.txt")
    assert course.problems() == []
    (course.root / "docs/out.txt").symlink_to("../../secret.txt")
    (course.root / "docs/loop").symlink_to(".")
    assert course.problems() == [
        "unreadable-file docs/loop:None",
        "outside-course docs/out.txt:None",
    ]


def test_notes_on_unused_entries_and_large_pictures(course):
    header = b"IHDR" + struct.pack(">IIBBBBB", 1500, 1, 8, 0, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header))
    course.write(BASE | {"docs/p.png": png, "docs/b.md": "![A](p.png){width=200}"})
    assert [f["rule"] for f in course.findings()] == ["large-picture", "unused-entry"]
    assert course.run("mkcourse", "check", "--strict").exit_code == 0
    assert course.write({"docs/b.md": "![A](p.png) [@oak2020]"}).findings() == []


def test_severities_and_silences(course):
    body = "[a](no.md) <!-- mkcourse: ignore broken-link -->\n[b](no.md)\n\n"
    body += "<!-- mkcourse: ignore unknown-id, broken-link -->\n[c](no.md) [@no]"
    course.write({"docs/b.md": body})
    assert course.problems() == ["broken-link docs/b.md:2", "unknown-citation docs/b.md:5"]
    course.set(rules={"broken-link": "warning", "unknown-citation": False})
    assert [(f["rule"], f["severity"]) for f in course.findings()] == [("broken-link", "warning")]


OWN_RULE = """
from mkcourse.rules import Problem, rule

@rule("has-warm-up", "error")
def check(facts):
    if facts.page.kind == "lesson" and "warm-up" not in facts.question_roles:
        yield Problem(f"No warm-up in {facts.page.title}.")
    if "boom" in facts.text:
        raise ValueError("boom")
"""


def test_a_course_has_rules_of_its_own(course):
    course.write({"hooks/own.py": OWN_RULE, "docs/a.md": lesson("A"), "docs/b.md": "boom"})
    course.configure(hooks=["hooks/course.py", "hooks/own.py"])
    assert course.problems() == ["has-warm-up docs/a.md:1", "failing-rule hooks/own.py:9"]
    course.write({"docs/a.md": lesson("A", '## Warm-up\n??? question "Q"\n    A'), "docs/b.md": ""})
    assert course.problems() == []
