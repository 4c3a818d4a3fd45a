"""Rules: functions from what is known about a course to findings. `runner.py` lists them."""
