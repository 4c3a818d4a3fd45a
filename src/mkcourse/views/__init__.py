"""Turns a linked `Site` into the pages and files that one audience gets.

`page` writes a page, `outputs` and `assets` give the other files, `directives` lists the `<!-- name
-->` views, and `generated` adds the pages that have no source file. The folders hold the features
that these put together.
"""
