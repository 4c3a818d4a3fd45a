"""Writes a deck, which `mkcourse.markup.slides` has split into slides."""
