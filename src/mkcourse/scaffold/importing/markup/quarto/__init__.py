"""Quarto's Markdown, which is Pandoc's with cells, cross-references and shortcodes."""
