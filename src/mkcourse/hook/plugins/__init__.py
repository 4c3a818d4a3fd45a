"""A build in which other plugins, or the site's own hooks, handle MkDocs's events.

They get only what the build's audience may see. What they change is read back into the course
after each event: files (`files.py`), the navigation (`navigation.py`) and Markdown (`pages.py`).
The course is checked last, as it was built (`findings.py`). `session.py` holds the steps in order.
"""
