"""Shows decks in Chromium, to measure them (`checks/slides.py`) or print them (`pdf.py`)."""
