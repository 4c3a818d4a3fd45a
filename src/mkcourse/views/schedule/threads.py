"""A page for each thread that its author has not given one."""

import json

from mkcourse.course.model import Course, thread_place
from mkcourse.course.outline import title_from_name


def thread_pages(course: Course) -> dict[str, str]:
    pages: dict[str, str] = {}
    for page in course.pages.values():
        for name in page.front.threads if page.state == "published" else ():
            if not course.thread(name.text):
                place = thread_place(name.text)
                # A lesson may have this id, and references to it must stay unambiguous.
                page_id = place if course.candidates(name.text) else name.text
                front = {"kind": "thread", "id": page_id, "title": title_from_name(name.text)}
                text = f"---\n{json.dumps(front, ensure_ascii=False)}\n---\n"
                pages.setdefault(f"{place}.md", text)
    return pages
