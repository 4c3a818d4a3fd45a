"""Reading .bib files, and formatting citations and entries.

A file is cut into `blocks`, pybtex parses each (`parsing`), and its `fields` become an `BibEntry`.
`loading` joins the entries into a `Bibliography`, which `styles` or `csl` formats. Other
libraries are reached through `parsing` and `pandoc`, which only a cache miss imports.
"""

from mkcourse.bibliography.loading import load_bibliography
from mkcourse.bibliography.model import Bibliography, Cite, Cluster, Piece, Reference, Style
from mkcourse.bibliography.styles import make_style

__all__ = [
    "Bibliography",
    "Cite",
    "Cluster",
    "Piece",
    "Reference",
    "Style",
    "load_bibliography",
    "make_style",
]
