"""The styles and the script that only the book needs. No site publishes them."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

from mkcourse.views.assets import ASSETS_FOLDER, concatenated
from mkcourse.web.templating import FOLDER

THEME_STYLE_SHEET = f"{ASSETS_FOLDER}/book-theme.css"
BOOK_STYLE_SHEET = f"{ASSETS_FOLDER}/book.css"
BOOK_SCRIPT = f"{ASSETS_FOLDER}/book.js"


@cache
def book_files() -> Mapping[str, Path | bytes]:
    """By the path in the site at which Chromium asks for them."""
    material = Path(str(files("material")), "templates/assets/stylesheets")
    fonts = (FOLDER / "styles/deck/0-fonts.css").read_bytes()
    return {
        THEME_STYLE_SHEET: next(material.glob("main.*.css")),
        BOOK_STYLE_SHEET: fonts + concatenated("styles/book"),
        BOOK_SCRIPT: FOLDER / "book.js",
    }
