"""What a course's sources keep from this build's audience, and what they give it."""

from collections.abc import Iterator
from pathlib import Path

from mkcourse.checks.audit.phrases import MARKUP
from mkcourse.checks.audit.unpacking import texts_in
from mkcourse.course.documents import Document
from mkcourse.course.model import Page
from mkcourse.course.source import Line, SourceSpan
from mkcourse.files import read_text
from mkcourse.findings import InputError, Location
from mkcourse.linking.private_text import PrivateText, split_markdown
from mkcourse.linking.site import Site
from mkcourse.notebooks.display import is_removed
from mkcourse.notebooks.learner_copies import learner_copy, learner_text
from mkcourse.notebooks.model import Cell, Output
from mkcourse.notebooks.widgets import SNAPSHOT

_LARGEST_MEGABYTES = 1  # of a withheld file that is read as text
_NO_PROSE = (".svg", ".html", ".css", ".js", ".json", ".ipynb", ".pdf")
_ARCHIVES = (".zip", ".gz", ".tgz", ".tar", ".bz2", ".xz", ".apkg")


def private_texts(site: Site) -> Iterator[PrivateText]:
    for page in site.course.pages.values():
        if site.privacy.is_shown(page):
            yield from split_markdown(site, page.path, site.readers_see(page)).private
        else:
            yield _whole_page(site, page)
        document = site.documents[page.path]
        for cell in document.cells:
            yield from _private_in_cell(site, page, document, cell)
    if site.project.audience == "learner":
        yield from _private_in_files(site)


def _whole_page(site: Site, page: Page) -> PrivateText:
    fields = (span for spans in page.front.spans().values() for span in spans)
    body = (p for p in site.documents[page.path].page_source.body if p.text and p.form != "html")
    lines = [line for span in (*fields, *body) for line in span.lines()]
    return PrivateText.of("solution", [Line(page.title, page.locate("title")), *lines])


def _private_in_cell(
    site: Site, page: Page, document: Document, cell: Cell
) -> Iterator[PrivateText]:
    source = SourceSpan(cell.source, cell.start)
    if cell.kind != "code":
        if cell.kind == "raw" or is_removed(cell):
            yield PrivateText("comment", source)
    elif cell.visibility not in site.readers_see(page) or not site.privacy.is_shown(page):
        yield PrivateText("solution", source)
        outputs = _output_text(document, cell).split("\n")
        yield PrivateText.of("comment", [Line(text, cell.start) for text in outputs])


def _outputs(document: Document, cell: Cell) -> Iterator[Output]:
    """With those that it put into widgets."""
    for output in document.run.outputs.get(cell.number, ()):
        snapshot = output.get("data", {}).get(SNAPSHOT)
        yield from snapshot["outputs"] if snapshot else [output]


def _output_text(document: Document, cell: Cell) -> str:
    """Less the code that tracebacks and warnings quote, which is not thereby public."""
    texts = []
    for output in _outputs(document, cell):
        data = output.get("data", {})
        texts += [
            ": ".join(output.get(key, "") for key in ("ename", "evalue")),
            data.get("text/plain", ""),
        ]
        texts += [data.get("text/markdown", ""), data.get("text/latex", "")]
        lines, is_stdout = output.get("text", "").split("\n"), output.get("name") == "stdout"
        texts += [line for line in lines if is_stdout or not line.startswith("  ")]
    return "\n".join(filter(None, texts))


def _private_in_files(site: Site) -> Iterator[PrivateText]:
    """Withheld files, and the solutions that other files mark."""
    included = {path for document in site.documents.values() for path in document.includes}
    for path in sorted((site.files.keys() | site.privacy.withheld) - site.course.pages.keys()):
        is_withheld = path in site.privacy.withheld and path not in included
        if path.lower().endswith(_NO_PROSE) or not (is_withheld or _has_solutions(site, path)):
            continue
        try:
            text = read_text(site.project.root, path, _LARGEST_MEGABYTES)
        except InputError:
            continue
        lines = SourceSpan(text, Location(path, 1)).lines()
        marked = range(len(lines)) if is_withheld else sorted(learner_text(path, text).withheld)
        if marked:
            yield PrivateText.of("solution", [lines[index] for index in marked])


def _has_solutions(site: Site, path: str) -> bool:
    file = site.project.root / path
    return not site.privacy.shows_solutions_in(path) and learner_copy(path, file)[0] is not None


def public_texts(site: Site) -> Iterator[bytes]:
    for text in _typed_in_public(site):
        yield text.encode(errors="replace")
    project = site.project
    theme = [project.root / project.config_file, *project.overrides.rglob("*")]
    for file in filter(Path.is_file, theme):
        yield from (text for _, text in texts_in("", file, site.cache))
    for path in sorted(_files_in_use(site)):
        file = project.root / path
        if file.is_file() and not path.lower().endswith(_ARCHIVES):  # those may be out of date
            copy = None if site.privacy.shows_solutions_in(path) else learner_copy(path, file)[0]
            texts = (text for _, text in texts_in(path, file, site.cache))
            yield from texts if copy is None else [copy]


def _typed_in_public(site: Site) -> Iterator[str]:
    for page in site.pages:
        text = split_markdown(site, page.path, site.readers_see(page)).visible
        yield f"{text}\n{MARKUP.sub(' ', text)}"
        yield "\n".join(_public_code(site, page))
    listed = list(filter(site.privacy.is_listed, site.course.pages.values()))
    yield "\n".join(f"{page.full_title}\n{page.front.stage}" for page in listed)
    fronts = "\n".join(repr(p.front.data) for p in filter(site.privacy.is_described, listed))
    yield f"{fronts}\n{MARKUP.sub(' ', fronts)}"
    yield "\n".join(site.words.values())
    references = repr(site.citations.style.references(site.citations.listed_keys))
    yield f"{references}\n{MARKUP.sub(' ', references)}"


def _public_code(site: Site, page: Page) -> Iterator[str]:
    document = site.documents[page.path]
    for cell in (cell for cell in document.cells if cell.kind == "code"):
        if cell.visibility not in site.readers_see(page):
            yield cell.stub
            continue
        yield from (cell.source, _output_text(document, cell))
        for output in _outputs(document, cell):
            data = output.get("data", {})
            yield from (str(data[kind]) for kind in data if not kind.endswith(("png", "jpeg")))


def _files_in_use(site: Site) -> set[str]:
    """Those that a page of this build links to, or that its code reads."""
    paths: set[str] = set()
    for page in site.pages:
        paths |= {target.path for target in site.linked_files(page)}
        paths |= site.inputs(site.documents[page.path], site.readers_see(page))
    return paths - site.course.pages.keys()
