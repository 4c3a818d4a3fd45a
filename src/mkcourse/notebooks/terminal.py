"""Printed text as a terminal would leave it: overwritten parts gone, and only colour codes kept."""

import re

_CODE = re.compile(r"([\r\n\b]|\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\))")
_MORE_THAN_COLOUR = re.compile(r"[\r\b]|\x1b(?!\[[0-9;]*m)")
_RESET = "\x1b[0m"
_CODES_KEPT = 8  # of those in force, for a program that never resets its colours
_FARTHEST_MOVE = 200

Line = list[tuple[str, str]]  # runs of text, each after its colour codes


def as_on_a_terminal(text: str) -> str:
    if not _MORE_THAN_COLOUR.search(text):
        return text
    screen = _Screen()
    for index, piece in enumerate(_CODE.split(text)):
        if index % 2:
            screen.obey(piece)
        elif piece:
            screen.write(piece)
    return "\n".join(map(_coloured, screen.lines))


class _Screen:
    def __init__(self) -> None:
        self.lines: list[Line] = [[]]
        self.lengths = [0]
        self.row = self.column = 0
        self.colours: list[str] = []

    def write(self, text: str) -> None:
        line, length = self.lines[self.row], self.lengths[self.row]
        run, end = ("".join(self.colours), text), self.column + len(text)
        if self.column >= length:
            line += [("", " " * (self.column - length)), run]
        else:
            line[:] = [*_part(line, 0, self.column), run, *_part(line, end, length)]
        self.column, self.lengths[self.row] = end, max(length, end)

    def obey(self, code: str) -> None:
        digits = code[2:-1]
        number = int(digits[:4]) if digits.isdigit() else 0
        steps = min(number or 1, _FARTHEST_MOVE)
        match code[-1]:
            case "\n":
                self._move(self.row + 1, 0)
            case "\r":
                self.column = 0
            case "\b" if self.column == self.lengths[self.row]:  # as Jupyter does, it rubs out
                self._move(self.row, self.column - 1)
                self._erase_line(0)
            case "\b" | "D":
                self._move(self.row, self.column - steps)
            case "A" | "B":
                self._move(self.row + (steps if code[-1] == "B" else -steps), self.column)
            case "E" | "F":
                self._move(self.row + (steps if code[-1] == "E" else -steps), 0)
            case "C":
                self.column += steps
            case "G":
                self.column = steps - 1
            case "H":
                row, _, column = digits.partition(";")
                place = (int(each[:3]) - 1 if each.isdigit() else 0 for each in (row, column))
                self._move(*(min(each, _FARTHEST_MOVE) for each in place))
            case "K":
                self._erase_line(number)
            case "J" if number >= 2:
                self.lines, self.lengths, self.row, self.column = [[]], [0], 0, 0
            case "J" if number == 0:
                self._erase_line(0)
                del self.lines[self.row + 1 :], self.lengths[self.row + 1 :]
            case "m":
                self.colours = [*self.colours, code][-_CODES_KEPT:] if digits.strip("0") else []

    def _move(self, row: int, column: int) -> None:
        self.row, self.column = max(row, 0), max(column, 0)
        while self.row >= len(self.lines):
            self.lines.append([])
            self.lengths.append(0)

    def _erase_line(self, mode: int) -> None:
        """From the cursor on (0), up to it (1), or all of it (2)."""
        line, length = self.lines[self.row], self.lengths[self.row]
        cursor = min(self.column, length)
        if mode == 1:
            line[:] = [("", " " * cursor), *_part(line, cursor, length)]
        else:
            self.lengths[self.row] = 0 if mode else cursor
            line[:] = _part(line, 0, self.lengths[self.row])


def _part(line: Line, start: int, end: int) -> Line:
    """The runs between two columns, with neighbours of one colour joined."""
    part: Line = []
    column = 0
    for colours, text in line:
        if piece := text[max(start - column, 0) : max(end - column, 0)]:
            is_same = part and part[-1][0] == colours
            part.append((colours, part.pop()[1] + piece if is_same else piece))
        column += len(text)
    return part


def _coloured(line: Line) -> str:
    return "".join(f"{colours}{text}{_RESET}" if colours else text for colours, text in line)
