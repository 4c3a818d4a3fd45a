"""Markdown to HTML and nodes. Rendering a page looks nothing up, so it can be cached by content.

Whatever depends on other pages is left in the result as a node (see `nodes.py`).
"""
