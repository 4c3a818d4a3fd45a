"""Notebooks: `reading` parses them, and `display` shows them. `mkcourse.execute` runs them."""
