"""One axis for all of a slider's frames: its range, and ticks for any width."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import ticker

from mkcourse.notebooks.display.kernel.shapes import NotAChart, plain_text

UNITS = 10_000
"""Coordinates along an axis are whole numbers from 0 to this."""

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Scale:
    def __init__(self, axes: Sequence[Any]) -> None:
        """Takes the same `Axis` of each frame, the starting frame first."""
        self.axis = axes[0]
        if len({axis.get_scale() for axis in axes}) > 1:
            raise NotAChart
        # Left to itself, an axis with nothing on it has a range that means nothing.
        used = [
            axis
            for axis in axes
            if np.isfinite(axis.get_data_interval()).all()
            or not getattr(axis.axes, f"get_autoscale{axis.axis_name}_on")()
        ]
        ends = [end for axis in used or axes for end in axis.get_view_interval()]
        self.low, self.high = float(min(ends)), float(max(ends))
        self.ends = (self.high, self.low) if self.axis.get_inverted() else (self.low, self.high)

    def to_units(self, values: Any, in_data: bool = True) -> Any:
        """Converts values to coordinates from 0 to `UNITS`; NaN if the axis cannot show one."""
        fractions = np.asarray(values, float)
        if in_data:
            with np.errstate(all="ignore"):
                scaled = self.axis.get_transform().transform(np.r_[self.ends, fractions])
                fractions = (scaled[2:] - scaled[0]) / (scaled[1] - scaled[0])
        fractions = np.where(np.isfinite(fractions), fractions.clip(-1000, 1000), np.nan)
        return fractions * UNITS

    def describe(self) -> dict[str, Any]:
        """The axis's label, and sets of (coordinate, text) ticks: the page takes one that fits."""
        sets = {
            tuple((round(self.to_units([value])[0]), text) for value, text in ticks)
            for ticks in self._tick_sets()
            if ticks
        }
        ticks = sorted((each for each in sets if len(each) > 1), key=lambda s: (-len(s), s))
        return {"label": plain_text(self.axis.get_label_text()), "ticks": ticks or sorted(sets)}

    def _tick_sets(self) -> list[list[tuple[float, str]]]:
        locator, formatter = self.axis.get_major_locator(), self.axis.get_major_formatter()
        self.axis.set_view_interval(self.low, self.high, ignore=True)
        if isinstance(locator, ticker.AutoLocator):
            locators = [ticker.MaxNLocator(bins, steps=[1, 2, 5, 10]) for bins in (3, 4, 6, 9)]
            sets = [self._within(each.tick_values(self.low, self.high)) for each in locators]
        elif isinstance(locator, ticker.LogLocator):
            sets = self._log_sets(self.axis.get_transform().base)
        else:
            sets = [self._within(locator())]
        if isinstance(formatter, ticker.ScalarFormatter | ticker.LogFormatter):
            is_even = self.axis.get_scale() == "linear"
            texts = [number_texts(values, is_even) for values in sets]
        else:
            texts = [list(map(plain_text, formatter.format_ticks(values))) for values in sets]
        labelled = [list(zip(*pair, strict=True)) for pair in zip(sets, texts, strict=True)]
        if isinstance(locator, ticker.AutoLocator | ticker.LogLocator):
            return labelled
        return [labelled[0][::step] for step in (1, 2, 3, 5, 10)]

    def _log_sets(self, base: float) -> list[list[float]]:
        first, last = math.floor(math.log(self.low, base)), math.ceil(math.log(self.high, base))
        powers = range(first, last + 1)
        steps = (1, 2, 3, 5, 10, 20, 50, 100)
        sets = [self._within([base**n for n in powers if n % step == 0]) for step in steps]
        if base == 10 and len(sets[0]) < 4:
            for factors in ((1, 3), (1, 2, 5)):
                sets.append(self._within([k * 10.0**n for n in powers for k in factors]))
        if max(map(len, sets)) < 3:
            sets.append(self._within(ticker.MaxNLocator(4).tick_values(self.low, self.high)))
        return sets

    def _within(self, values: Any) -> list[float]:
        pairs = zip(values, self.to_units(values).round(), strict=True)
        return [float(value) for value, at in pairs if 0 <= at <= UNITS]


def number_texts(values: Sequence[float], aligned: bool = False) -> list[str]:
    """Formats numbers to three digits, or more if two would read alike; exactly, if `aligned`."""
    largest = max(map(abs, values), default=0)
    if aligned:  # on an even scale, what is left of a sum such as 0.1 + 0.2 - 0.3 is zero
        values = [0 if abs(value) < largest * 1e-12 else value for value in values]
    for digits in range(12 if aligned else 3, 18):
        texts = [_number_text(value, digits) for value in values]
        if len(set(texts)) == len(set(values)):
            break
    if aligned and all(map(str.isascii, texts)):
        decimals = max((len(text.partition(".")[2]) for text in texts), default=0)
        texts = [f"{value:,.{decimals}f}" for value in values]
    return [text.replace("-", "−") for text in texts]


def _number_text(value: float, digits: int) -> str:
    if not math.isfinite(value):
        return str(value).replace("inf", "∞")
    if value == 0 or 1e-4 <= abs(value) < 1e6:
        decimals = max(0, digits - 1 - math.floor(math.log10(abs(value) or 1)))
        text = f"{value + 0.0:,.{decimals}f}"
        return text.rstrip("0").rstrip(".") if decimals else text
    factor, power = f"{value:.{digits - 1}e}".split("e")
    factor = factor.rstrip("0").rstrip(".")
    return f"{factor}×10{str(int(power)).translate(SUPERSCRIPTS)}".removeprefix("1×")
