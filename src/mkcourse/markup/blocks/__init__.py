"""Block structure: markdown-it-py finds the blocks, and Python-Markdown renders them.

`parser` gives a tree of `Block`s, by CommonMark's rules with ours from `leaves` and `containers`.
`builder` hands that tree to Python-Markdown, whose extensions still read each paragraph.
"""
