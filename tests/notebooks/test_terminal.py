import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkcourse.notebooks.terminal import as_on_a_terminal


@pytest.mark.parametrize(
    ("printed", "left"),
    [
        ("10%\r100%\r\ndone", "100%\ndone"),
        ("loading\rdone", "doneing"),
        ("loading\r\x1b[Kdone", "done"),
        ("ab\b\bc", "c"),
        ("\router 0\n\rinner 0\x1b[A\n\rinner 1\x1b[A\router 1", "outer 1\ninner 1"),
        ("a\nb\nc\x1b[2Fx\x1b[J", "x"),
        ("abc\x1b[2Dx\x1b[5Gy", "axc y"),
        ("old\x1b[2J\x1b[Hnew\x1b[?25h", "new"),
        ("\x1b]0;title\x07text", "text"),
        ("\x1b[31mred\x1b[0m\rR", "R\x1b[31med\x1b[0m"),
    ],
)
def test_cursor_codes_are_applied(printed, left):
    assert as_on_a_terminal(printed) == left


CODES = [f"\x1b[{number}{letter}" for number in ("", "1", "2", "9" * 9) for letter in "ABCDEFGHJKm"]


@given(st.lists(st.sampled_from(["ab", "\r", "\n", "\b", *CODES]), max_size=30).map("".join))
def test_what_is_left_has_no_cursor_codes(printed):
    left = as_on_a_terminal(printed)
    assert not set(left) & set("\r\bABCDEFGHJK")
    assert as_on_a_terminal(left) == left
