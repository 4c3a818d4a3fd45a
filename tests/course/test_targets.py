"""A figure's number is the same for every audience."""

from courses import notebook, page

TABLES = notebook(*(f"#| label: {name}\nprint('a\\nb')" for name in ("first", "second")))
INSTRUCTOR = {"MKCOURSE_AUDIENCE": "instructor"}


def labels(root):
    return [label.text() for label in root.css("figcaption > :first-child")]


def test_a_solution_shifts_no_number(course):
    text = "??? solution\n\n    ![[n.ipynb#first]]\n\n![[n.ipynb#second]]\n\n[It](#table-second)"
    course.write({"notebooks/n.ipynb": TABLES, "docs/a.md": text}).build().build(env=INSTRUCTOR)
    assert labels(course.article("a")) == ["Table 1."]
    course.site = course.root / "site-instructor"
    assert labels(course.article("a")) == ["Table S1.", "Table 1."]


def test_a_link_into_a_solutions_table_is_refused(course):
    text = "[It](#table-first)\n\n![[n.ipynb#second]]\n\n??? solution\n\n    ![[n.ipynb#first]]"
    course.write({"notebooks/n.ipynb": TABLES, "docs/a.md": text})
    assert course.problems() == ["private-target docs/a.md:1"]


def test_a_decks_pictures_and_embedded_figures_are_counted_together(course):
    plot = notebook("#| label: p\n#| fig-cap: A plot\nprint('a\\nb')")
    slides = "![One](a.svg)\n\n---\n\n![[n.ipynb#p]]\n\n---\n\n![Three](a.svg)"
    deck = page(slides, kind="deck", figure_captions=True)
    course.write({"notebooks/n.ipynb": plot, "docs/d.md": deck, "docs/a.svg": "<svg/>"}).build()
    assert labels(course.html("d")) == ["Figure 1.", "Figure 2.", "Figure 3."]
