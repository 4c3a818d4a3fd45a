"""What a page shows in the preview while its code waits to be run."""

from difflib import SequenceMatcher

from mkcourse.cache import digest
from mkcourse.course.documents import Document
from mkcourse.notebooks.model import Notebook, Run


def waiting_run(notebook: Notebook, earlier: Document | None) -> Run:
    """Each cell keeps the outputs of the one that it was edited from, so that nothing jumps."""
    if not earlier:
        return Run(state="waiting")
    before, after = (
        [cell for cell in each.cells if cell.kind == "code"] for each in (earlier, notebook)
    )
    matcher = SequenceMatcher(None, [c.code for c in before], [c.code for c in after], False)
    was = {
        new.number: old.number
        for _, start, end, first, last in matcher.get_opcodes()
        for old, new in zip(before[start:end], after[first:last], strict=False)
        if old.is_inline == new.is_inline
    }
    run = earlier.run
    is_unmoved = all(now == then for now, then in was.items()) and len(was) == len(before)
    return Run(
        outputs={now: run.outputs[then] for now, then in was.items() if then in run.outputs},
        inputs={now: run.inputs[then] for now, then in was.items() if then in run.inputs},
        watched=run.watched,
        fingerprint=run.fingerprint if is_unmoved else digest(run.fingerprint, repr(was)),
        state="waiting",
    )
