import pytest
from hypothesis import given
from hypothesis import strategies as st

from courses import lesson, page
from mkcourse.course.numbering import fill_numbers


def titles(course, *urls):
    return [course.html(url).css_first("title").text().removesuffix(" - Trees") for url in urls]


def test_numbers_follow_the_order_of_files(course):
    course.write(
        {
            "docs/10-late/index.md": page(kind="module", title="Late"),
            "docs/10-late/a.md": lesson("A"),
            "docs/2-early/index.md": page(kind="module", title="Early"),
            "docs/2-early/10-c.md": lesson("C", "[[b]], [[late]], [[planned]], [[index]]"),
            "docs/2-early/2-b.md": lesson("B"),
            "docs/2-early/3-draft.md": lesson("Draft", status="draft"),
            "docs/2-early/4-planned.md": lesson("Planned", status="planned"),
        }
    ).build()
    assert titles(course, "2-early", "2-early/10-c", "10-late/a") == [
        "Module 1. Early",
        "Lesson 3. C",
        "Lesson 4. A",
    ]
    assert "Lesson 1, Module 2, Lesson 2, Home" in course.text("2-early/10-c")
    assert not (course.site / "2-early/4-planned").exists()
    assert course.html("2-early/10-c").css_first("link[rel=next]").attrs["href"] == "../../10-late/"


def test_nav_sets_the_order_and_a_folder_stands_for_its_pages(course):
    course.write({f"docs/{name}.md": lesson(name[-1]) for name in ("a", "z", "f/2-x", "f/10-y")})
    course.configure(nav=["z.md", "f/", {"Short": "a.md"}]).build()
    assert titles(course, "z", "f/2-x", "f/10-y", "a") == [
        f"Lesson {n}. {t}" for n, t in enumerate("zxya", 1)
    ]
    assert "Short" in course.html().text()


def test_a_pinned_number_is_counted_on_from(course):
    course.write({"docs/a.md": lesson("Lesson 16: A"), "docs/b.md": lesson("B")})
    course.write(
        {"docs/c.md": lesson("C", number=30), "docs/d.md": page("# Lesson 40", kind="lesson")}
    )
    assert titles(course.build(), *"abcd") == [
        "Lesson 16. A",
        "Lesson 17. B",
        "Lesson 30. C",
        "Lesson 40",
    ]


def test_kinds_and_labels_from_settings(course):
    course.write({"docs/units/a.md": "# The `fit` step", "docs/b.md": "See [[a]], not Unit 4."})
    course.set(kinds={"units/*.md": "module"}, labels={"module": "Unit"})
    assert course.problems() == ["unknown-number docs/b.md:1"]
    course.write({"docs/b.md": "See [[a]]."}).build()
    assert "See Unit 1." in course.text("b")
    assert course.article("units/a").css_first("h1 code").text() == "fit"


def test_a_generated_page_gives_way_to_the_authors_id(course):
    course.write({"docs/m/review.md": lesson("Ours", '[[review]]\n\n??? question "Q"\n    A')})
    assert course.build().article("m/review").css_first("p .course-reference").text() == "Lesson 1"


@pytest.mark.parametrize("line", ["draft: true", "Draft: true", 'draft: "True"', "draft: yes"])
def test_another_generators_draft_mark_holds_a_page_back(course, line):
    course.write({"docs/a.md": f"---\n{line}\n---\nbirch", "docs/b.md": page("cedar", draft=False)})
    assert course.build().files_holding("birch") == []
    assert "cedar" in course.text("b")


def test_letter_case_in_front_matter_does_not_count(course):
    course.write(
        {
            "docs/a.md": page(
                "# A\n\n[@elm]", kind="Deck", date="Spring 2027", Bibliography="e.bib"
            ),
            "docs/b.md": lesson("B", reading={"Key": "elm", "Where": "All"}),
            "docs/e.bib": "@misc{elm, author={Elm, Ed}, title={Bark}, year={2021}}",
        }
    )
    assert course.problems() == []


def test_words_can_be_translated(course):
    course.write({"docs/a.md": lesson("A"), "overrides/mkcourse/words.yml": "numbered: '{n}'"})
    assert course.problems() == ["bad-value overrides/mkcourse/words.yml:1"]
    course.write({"overrides/mkcourse/words.yml": "lesson: Lektion\nnumbered: '{number}. {label}'"})
    assert titles(course.build(), "a") == ["1. Lektion. A"]


def test_a_page_with_no_free_number_before_a_typed_one_has_none(course):
    names = ["Guest", "Lesson 1: A", "Break", "Lesson 2: B", "C"]
    course.write({f"docs/{n}.md": lesson(name) for n, name in enumerate(names)})
    assert [(f["rule"], f["path"]) for f in course.findings()] == [
        ("no-free-number", "docs/0.md"),
        ("no-free-number", "docs/2.md"),
    ]
    assert titles(course.build(), *"01234") == [
        "Guest",
        "Lesson 1. A",
        "Break",
        "Lesson 2. B",
        "Lesson 3. C",
    ]


def test_two_typed_numbers_still_collide(course):
    course.write({"docs/a.md": lesson("Lesson 1: A"), "docs/b.md": lesson("B", number=1)})
    assert course.problems() == ["duplicate-number docs/b.md:4"]


@pytest.mark.parametrize("kind", ["module", "lesson", "week", "deck"])
def test_number_false_opts_out(course, kind):
    home = "# Home\n\n[[a]], [[b]], [[c]].\n\n<!-- roadmap -->\n\n<!-- schedule -->"
    course.write(
        {
            "docs/index.md": home,
            "docs/a.md": page("# Guest", kind=kind, number=False),
            "docs/b.md": page("# B", kind=kind, prerequisites="a"),
            "docs/c.md": page(kind=kind, title="Lesson 7 of life", number="no"),
        }
    )
    assert course.findings() == []
    word = "Lecture" if kind == "deck" else kind.title()
    assert f"Guest, {word} 1, Lesson 7 of life." in course.build().text()
    assert "None" not in course.text()


@given(st.lists(st.none() | st.integers(0, 8)))
def test_a_counted_number_is_nobody_elses(typed):
    numbers = list(fill_numbers(typed))
    for own, number in zip(typed, numbers, strict=True):
        if own is not None:
            assert number == own
        elif number is not None:
            assert numbers.count(number) == 1
    if all(own is None for own in typed):
        assert numbers == list(range(1, len(typed) + 1))
