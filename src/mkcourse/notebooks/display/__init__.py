"""Showing a notebook: its cells as HTML, what other pages can embed, and its download."""

from mkcourse.notebooks.display.downloads import download
from mkcourse.notebooks.display.embeds import Embeddable
from mkcourse.notebooks.display.jupyter_template import warm_up
from mkcourse.notebooks.display.rendering import RenderedCells, display_notebook
from mkcourse.notebooks.display.tags import is_removed

__all__ = ["Embeddable", "RenderedCells", "display_notebook", "download", "is_removed", "warm_up"]
