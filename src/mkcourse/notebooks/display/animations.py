"""The frames of a matplotlib animation, read from the HTML that `to_jshtml` gives."""

import re
from dataclasses import dataclass

from mkcourse.notebooks.display.images import Image, read_image

_PLAYER = re.compile(r"new Animation\(frames, img_id, slider_id, (\d+)")
_FRAME = re.compile(r'frames\[\d+\] = "data:(image/(?:png|jpeg|svg\+xml));base64,([^"]*)"')
_MODE = re.compile(r'value="(once|loop|reflect)"[^<>]*\schecked')


@dataclass(frozen=True, slots=True)
class Animation:
    frames: tuple[Image, ...]
    interval: int  # in milliseconds
    mode: str  # at the end: stop (`once`), start again (`loop`) or turn round (`reflect`)


def read_animation(html: str) -> Animation | None:
    """Raises `BadImage`."""
    if not (player := _PLAYER.search(html)) or not (found := _FRAME.findall(html)):
        return None
    frames = tuple(read_image(kind, data.replace("\\", ""), {}) for kind, data in found)
    return Animation(frames, int(player[1]), mode[1] if (mode := _MODE.search(html)) else "loop")
