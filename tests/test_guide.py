"""The guide's examples work, and its lists are those of the code."""

import re

import pytest
import yaml

from courses import REPOSITORY, Course, lesson, notebook
from mkcourse.course.front_matter import READERS as KEYS
from mkcourse.course.settings import READERS as SETTINGS

GUIDE = {
    file.stem: file.read_text(encoding="utf-8") for file in (REPOSITORY / "docs/guide").glob("*.md")
}
# An example may name pages, works and files that only its reader has.
NAMES_SOMETHING = {"unknown-id", "unknown-citation", "broken-link", "broken-embed", "unserved-goal"}
NAMES_SOMETHING |= {"unreadable-file", "csl-style", "unknown-goal", "missing-include"}


def examples(language, *pages):
    fence = re.compile(rf"^(`{{3,}}){language}\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
    return [code for page in pages or sorted(GUIDE) for _, code in fence.findall(GUIDE[page])]


def mistakes(course):
    return [problem for problem in course.problems() if problem.split()[0] not in NAMES_SOMETHING]


def test_the_rules_page_is_current(course):
    assert course.run("mkcourse", "rules").stdout == GUIDE["rules"]


def test_every_setting_and_key_is_documented():
    assert set(re.findall(r"^\| `(\w+)` \|", GUIDE["settings"], re.MULTILINE)) == set(SETTINGS)
    text = "".join(GUIDE[page] for page in ("pages", "teaching", "schedule", "assignments", "book"))
    assert [key for key in KEYS if not re.search(rf"\b{key}:", text)] == []


@pytest.mark.parametrize("example", examples("markdown"), ids=lambda text: text[:24])
def test_markdown_examples(course, example):
    assert mistakes(course.write({"docs/a.md": example})) == []


@pytest.mark.parametrize(
    "example",
    [text for text in examples("yaml") if re.match("extra:|kind:", text)],
    ids=lambda text: text[:36],
)
def test_settings_and_front_matter_examples(course, example):
    if example.startswith("extra:"):
        course.configure(**yaml.safe_load(example))
    else:
        course.set(term_start="2027-03-29").write({"docs/a.md": f"---\n{example}---\n"})
    assert mistakes(course) == []


def test_the_ten_minute_start(tmp_path):
    course = Course(tmp_path / "scratch")
    assert course.run("mkcourse", "init", "../started").exit_code == 0
    course.root, course.site = tmp_path / "started", tmp_path / "started/site"
    (text,), (report,) = examples("markdown", "index"), examples("text", "index")
    path = "docs/1-birthdays/5-hash-collisions.md"
    assert "Lesson 1 showed" in course.write({path: text}).build().text(
        "1-birthdays/5-hash-collisions"
    )
    course.write({path: text.replace("[[counting-pairs]]", "[[counting-pears]]")})
    assert report in course.run("mkcourse", "check").stdout


def test_the_example_of_a_rule(course):
    course.write({"hooks/own.py": examples("python", "checks")[0], "docs/a.md": lesson("A")})
    course.configure(hooks=["hooks/course.py", "hooks/own.py"])
    assert course.problems() == ["lesson-warm-up docs/a.md:1"]


def test_the_examples_of_a_value_and_a_slider(course):
    setup = "import numpy as np, matplotlib.pyplot as plt\npeak = 16\n"
    setup += "tried = proxy = goal = score = np.array([1, 4, 16, 64, 256])"
    cells = examples("python", "notebooks", "outputs")
    course.write({"notebooks/goodhart.ipynb": notebook(setup, *cells)})
    course.write({"docs/a.md": examples("markdown", "notebooks")[0]}).build()
    assert "peaks at 256.00 nats" in course.text("a")
    assert course.article("notebooks/goodhart").css_first("course-slider")
