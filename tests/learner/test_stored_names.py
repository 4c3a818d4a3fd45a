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
