"""A deck's Markdown as slides, in the dialect of colloquium.

`tokens` finds the dialect in the text, `splitting` cuts it into slides, `directives` and
`front_matter` read their options, and `layout` renders them as the nodes in `nodes`.
"""
