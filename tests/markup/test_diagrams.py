import json
import re

import pytest

from courses import notebook
from mkcourse.markup import diagrams, javascript

FLOW = "graph LR\n  A[Sow & wait] --> B{Grown?}"


def fence(source):
    return f"```mermaid\n{source}\n```\n"


@pytest.mark.parametrize(
    "typed",
    [
        fence(FLOW),
        f'<pre class="mermaid">\n{FLOW}\n</pre>',
        f'<div class="mermaid">\n{FLOW}\n</div>',
    ],
)
def test_the_build_draws_a_diagram_and_publishes_no_library(course, typed):
    course.write({"docs/a.md": f"# A\n\n{typed}\n\n{typed}"}).build()
    first, second = course.article("a").css(".course-diagram > svg")
    assert [label.text() for label in first.css("text")] == ["Sow & wait", "Grown?"]
    assert first.id != second.id
    assert not course.article("a").css("pre.mermaid")  # for which the theme would fetch Mermaid
    assert not [name for name in course.published() if re.search("mermaid|scripts/chart", name)]
    assert not course.html().css("link[href$='outputs.css']")


def test_faults_are_reported_at_their_lines(course):
    faulty = fence("graph TD\n  A --> B\n  B -- > [["), fence("grahp TD"), fence("")
    others = fence('graph TD\n  A["$$x^2$$"]'), fence('graph TD\n  A\n  click A "gone.md"')
    course.write({"docs/a.md": "\n".join(["# A\n", *faulty, *others])})
    assert course.problems() == [
        *(f"bad-diagram docs/a.md:{line}" for line in (6, 10, 14)),
        "altered-diagram docs/a.md:18",
        "broken-link docs/a.md:22",
    ]


def test_a_notebooks_download_keeps_the_source(course):
    course.write({"notebooks/n.ipynb": notebook(("markdown", f"# N\n\n{fence(FLOW)}"))}).build()
    download = json.loads(next(course.site.rglob("n.ipynb")).read_text())
    assert fence(FLOW).strip() in "".join(download["cells"][0]["source"])


def test_quickjs_draws_what_v8_does(monkeypatch):
    pytest.importorskip("quickjs")
    in_v8 = diagrams._draw("d", FLOW)
    monkeypatch.setattr(javascript, "_is_address_space_limited", lambda: True)
    in_quickjs = diagrams._start_mermaid.__wrapped__()
    monkeypatch.setattr(diagrams, "_start_mermaid", lambda: in_quickjs)
    assert diagrams._draw.__wrapped__("d", FLOW)["svg"] == in_v8["svg"]
