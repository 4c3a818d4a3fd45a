"""The parts of `markup/typesetting.py`: KaTeX, its errors, and a formula as plain text."""
