"""The course as one HTML document, which `export/book.py` prints.

`linking/book_parts.py` chooses the pages. `writer` writes each one, `paper` replaces what only
works on a screen, `answers` takes those to the back, `anchors` joins the pages' ids and links, and
`document` puts the book together.
"""
