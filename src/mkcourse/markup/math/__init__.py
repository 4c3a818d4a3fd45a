"""Math: typesetting with KaTeX, explaining its errors, and formulas as plain text."""
