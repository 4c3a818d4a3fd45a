"""Pictures as files, with their display size and what they need on a dark page."""

import base64
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from mkcourse.cache import digest

SUFFIXES = {
    "image/svg+xml": "svg",
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
}
SCREEN_DPI = 100  # matplotlib's own, at which Jupyter shows a figure pixel for pixel
PIXELS = {"": 1, "px": 1, "pt": SCREEN_DPI / 72, "in": SCREEN_DPI, "cm": 39.4, "mm": 3.94}
SVG_NAMESPACE = "http://www.w3.org/2000/svg"

Tone = Literal["ink", "light", "dark"]
"""`ink` is a drawing that a dark page may invert. The others need a backing of that shade."""


class BadImage(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Image:
    path: str
    content: bytes
    width: int
    height: int
    tone: Tone


def asset_path(content: bytes, suffix: str) -> str:
    return f"assets/figures/{digest(content)[:16]}.{suffix}"


def read_image(media_type: str, data: str, metadata: Mapping[str, Any]) -> Image:
    """Decodes one image of an output or an attachment. Raises `BadImage`."""
    try:
        read = _svg if media_type == "image/svg+xml" else _bitmap
        content, width, height, tone = read(data)
    except Exception as error:  # each image format has errors of its own
        raise BadImage from error
    own = metadata.get(media_type)
    asked = own if isinstance(own, dict) else {}
    match _length(asked.get("width")), _length(asked.get("height")):
        case float(wide), float(high):
            width, height = wide, high
        case float(wide), None:
            width, height = wide, height * wide / width
        case None, float(high):
            width, height = width * high / height, high
    if metadata.get("needs_background") == "dark":
        tone = "dark"
    path = asset_path(content, SUFFIXES[media_type])
    return Image(path, content, max(round(width), 1), max(round(height), 1), tone)


def _bitmap(data: str) -> tuple[bytes, float, float, Tone]:
    from PIL import Image as Pillow

    content = base64.b64decode(data)
    with Pillow.open(io.BytesIO(content)) as image:
        scale = SCREEN_DPI / max(round(image.info.get("dpi", [0])[0]), SCREEN_DPI)
        sample = image.resize((48, 48), Pillow.Resampling.NEAREST).convert("LA").tobytes()
        pixels = list(zip(sample[::2], sample[1::2], strict=True))
        blank = sum(shade > 225 or opacity < 80 for shade, opacity in pixels) / len(pixels)
        # Inverting a photograph or a heat map would change what it says.
        tone: Tone = "ink" if blank > 0.55 else "light"
        if tone == "ink" and image.format == "PNG" and not getattr(image, "is_animated", False):
            content = min(content, _in_256_colours(image) or content, key=len)
        return content, image.width * scale, image.height * scale, tone


def _in_256_colours(image: Any) -> bytes | None:
    """The image as a palette PNG, a third of the size for a plot; None if it would look worse."""
    from PIL import ImageChops, ImageStat

    full = image.convert("RGBA")
    reduced, file = full.quantize(), io.BytesIO()
    change = ImageChops.difference(full.convert("RGBa"), reduced.convert("RGBA").convert("RGBa"))
    *colours, opacity = ImageStat.Stat(change).rms
    reduced.save(file, "PNG")
    return file.getvalue() if max(colours) < 1 and opacity < 2.5 else None


def _svg(data: str) -> tuple[bytes, float, float, Tone]:
    from xml.etree.ElementTree import fromstring

    # Jupyter saves an SVG output as text, and an SVG attachment as base64.
    text = data if "<" in data else base64.b64decode(data).decode("utf-8-sig")
    root = fromstring(text.strip())
    if root.tag == "svg":
        text = text.replace("<svg", f'<svg xmlns="{SVG_NAMESPACE}"', 1)
    box = root.get("viewBox", "0 0 300 150").replace(",", " ").split()
    width = _length(root.get("width")) or float(box[2])
    height = _length(root.get("height")) or width * float(box[3]) / float(box[2])
    return text.strip().encode(), width, height, "light" if "<image" in text else "ink"


def _length(value: object) -> float | None:
    """A CSS length in pixels, or None if it is zero or cannot be read."""
    match = re.fullmatch(r"(\d*\.?\d+)([a-z]*)", str(value))
    return (float(match[1]) * PIXELS.get(match[2], 0) or None) if match else None
