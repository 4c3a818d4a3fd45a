"""Reading .bib files, and formatting citations and entries.

A file is cut into `blocks`, pybtex parses each (`parsing`), and its `fields` become a `BibEntry`.
`loading` joins the entries into a `Bibliography`, which `styles` or `csl` formats. pybtex and
pandoc are slow to import, so `parsing` and `pandoc` are imported only on a cache miss.
"""

from mkcourse.bibliography.loading import load_bibliography
from mkcourse.bibliography.model import Bibliography, Cite, Cluster, FormattedEntry, Piece, Style
from mkcourse.bibliography.styles import make_style

__all__ = [
    "Bibliography",
    "Cite",
    "Cluster",
    "FormattedEntry",
    "Piece",
    "Style",
    "load_bibliography",
    "make_style",
]
