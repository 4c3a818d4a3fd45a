"""Headers, feet and roadmaps."""

from urllib.parse import parse_qs, urlsplit

import pytest

from courses import lesson, notebook, page

BIB = "@book{oak, author={Oak, Ann}, title={Of Trees}, year=2020, publisher={Leaf}}"


def texts(node, selector):
    return [" ".join(found.text().split()) for found in node.css(selector)]


def module(title, body="", **front_matter):
    return page(body, kind="module", title=title, **front_matter)


@pytest.fixture
def forest(course):
    return course.write(
        {
            "docs/index.md": "# Home\n\n<!-- roadmap -->\n",
            "docs/1-seeds/index.md": module("Seeds", summary="Small things."),
            "docs/1-seeds/1-acorns.md": lesson("Acorns", time="45 min", summary="Oaks' seeds."),
            "docs/1-seeds/2-cones.md": lesson("Cones", time="1 hour", prerequisites=["acorns"]),
            "docs/2-wood/index.md": module("Wood", "<!-- roadmap -->", time="a week"),
            "docs/2-wood/1-bark.md": lesson("Bark", status="planned", summary="The skin."),
            "docs/2-wood/2-sap.md": lesson("Sap", release="2999-05-10", time="77 min"),
            "docs/2-wood/3-rot.md": lesson("Rot", status="draft", prerequisites=["acorns"]),
        }
    )


def test_the_header_says_what_the_front_matter_does(course):
    front = {
        "summary": "Why *cones* open.",
        "outcomes": ["Count `<scales>`"],
        "time": "20 min",
        "prerequisites": ["a"],
        "source": "oak",
        "notebook": "pine.ipynb",
        "goal": "name",
        "threads": ["water"],
    }
    files = {
        "docs/a.md": lesson("Acorns"),
        "docs/b.md": lesson("Cones", **front),
        "docs/water.md": page(kind="thread", title="Water"),
        "docs/talk.md": page("# Talk", kind="deck", covers=["b"]),
        "docs/index.md": "<!-- roadmap -->",
        "notebooks/pine.ipynb": notebook(("markdown", "# Pines")),
        "refs.bib": BIB,
    }
    header = course.write(files).set(goals={"name": "Name a <tree>."}).build().article("b")
    assert texts(header, ".course-lede em, .course-outcomes li") == ["cones", "Count <scales>"]
    assert texts(header, ".course-facts dd") == [
        *("20 min", "Lesson 1. Acorns", "Oak (2020), Of Trees"),
        *("Pines", "Lecture 1. Talk", "Name a <tree>.", "Water"),
    ]
    companions = course.article().css("[data-course-key=b] .course-card-facts a")
    assert [link.attrs["href"] for link in companions] == ["notebooks/pine/", "talk/"]


def test_the_roadmap_shows_each_page_as_far_as_it_may(forest):
    home = forest.build().article()
    assert texts(home, ".course-module > header") == [
        "Module 1. Seeds Small things. 2 lessons 1 h 45 min",
        "Module 2. Wood 2 lessons a week",
    ]
    assert texts(home, ".course-card") == [
        "Lesson 1. Acorns Oaks' seeds. 45 min",
        "Lesson 2. Cones 1 hour",
        "Lesson 3. Bark The skin. Planned",
        "Lesson 4. Sap Opens on 10 May 2999",
    ]
    assert texts(home, ".course-card a") == ["Lesson 1. Acorns", "Lesson 2. Cones"]
    assert forest.files_holding("77 min") == forest.files_holding(">Rot") == []
    for url in ("1-seeds", "2-wood"):  # placed by us, and by the author
        assert len(forest.article(url).css(".course-roadmap .course-card")) == 2


def test_a_total_time_is_given_only_if_every_lesson_has_one(forest):
    forest.write({"docs/1-seeds/3-nuts.md": lesson("Nuts", time="an evening")}).build()
    assert texts(forest.article("1-seeds"), ".course-facts") == []


def test_a_lesson_shows_its_place_and_what_follows(forest):
    acorns = forest.build().article("1-seeds/1-acorns")
    assert texts(acorns, ".course-here a") == ["Module 1. Seeds", "1", "2"]
    assert texts(acorns, "[aria-current=step]") == ["1"]
    assert texts(acorns, ".course-later li") == ["Lesson 2. Cones"]
    assert texts(forest.article("1-seeds/2-cones"), ".course-next a") == ["Module 2. Wood"]
    assert not acorns.css(".course-report")


def test_an_instructor_sees_that_a_page_is_not_open(forest):
    forest.build(env={"MKCOURSE_AUDIENCE": "instructor"})
    forest.site = forest.root / "site-instructor"
    assert texts(forest.article("2-wood/2-sap"), "header .course-badge") == ["Opens on 10 May 2999"]


@pytest.mark.parametrize(
    ("repository", "form", "field"),
    [
        ("https://github.com/a/b.git", "/a/b/issues/new", "title"),
        ("https://gitlab.com/a/b/", "/a/b/-/issues/new", "issue[title]"),
    ],
)
def test_a_reader_can_report_a_problem(course, repository, form, field):
    course.write({"docs/a.md": lesson("Nuts & bolts")}).configure(repo_url=repository).build()
    address = urlsplit(course.article("a").css_first(".course-report a").attrs["href"])
    assert (address.path, parse_qs(address.query)[field]) == (form, ["Lesson 1. Nuts & bolts"])
