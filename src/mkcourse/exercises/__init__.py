"""Coding exercises: what they are, how an attempt is run, and the proof that they can be solved."""
