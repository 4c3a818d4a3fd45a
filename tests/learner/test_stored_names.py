"""The names under which answers are stored are part of the stored format, and never change."""

import re

ALIKE = r"""
# A

??? question "Why?"

    As $10^3 + \frac{1}{2}$ and $\sqrt{n}$ show:

    - one
    - two

??? question "Why?"

    - [x] $x_i$ is `a`
    - [ ] No

    $$
    a \le b
    $$
"""


def test_questions_with_one_prompt_keep_their_names(course):
    html = course.write({"docs/a.md": ALIKE}).build().article("a").html
    assert re.findall(r"\w{6}/q-\w+", html) == ["f8e51e/q-709d692d71", "7e10f1/q-709d692d71"]


NUMBERED = r"""
??? question "Why?"

    ??? hint

        Add.

    !!! theorem "Sums"

        \begin{align} a &= 10^3 \\ c &= d \tag{A} \end{align}

    $$ e \tag{1} $$
    \begin{equation} f \end{equation}
"""


def test_numbers_are_no_part_of_a_name(course):
    html = course.write({"docs/a.md": NUMBERED}).build().article("a").html
    assert re.findall(r"\w{6}/q-\w+", html) == ["f07415/q-709d692d71"]
