"""Shows decks and the book in Chromium, to print them or to measure them (`checks/slides.py`)."""
