"""References show the numbers that the build fixes, and the build proves them."""

from courses import lesson


def test_a_reference_with_no_number_to_show_is_an_error(course):
    course.write({"docs/a.md": lesson("A", "$$ a \\label{loss} $$\n\n\\eqref{los}")})
    assert course.problems() == ["unknown-label docs/a.md:8"]
