"""What looks private and would be published, and private text that a public page pulls in."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from mkcourse.checks import Checks
from mkcourse.checks.links import PRIVATE_TARGET, linked_paths
from mkcourse.course.documents import is_markdown
from mkcourse.course.kinds import MEMBER_KINDS
from mkcourse.course.model import Page
from mkcourse.course.readers import parse_markdown
from mkcourse.files import PAGE_MEGABYTES, read_text
from mkcourse.findings import Finding, InputError, Location, Rule
from mkcourse.linking.private_text import split_markdown
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Embed
from mkcourse.notebooks.learner_copies import learner_copy
from mkcourse.notebooks.model import Run
from mkcourse.notebooks.private_code import distinct_lines, private_code
from mkcourse.solution_titles import names_a_solution

NAMED_AS_SOLUTION = Rule(
    "named-as-solution", "error", "A file or cell is named as a solution, and would be published."
)

_SOLUTION = re.compile(r"solutions?|solns?|sols|answers|solved")
_TASK = re.compile(
    r"(?:hw|homework|assignment|lab|ex|exercise|exam|quiz|test|midterm|final|ps|pset|problem|set"
    r"|sheet|worksheet|project|task|question|q|part|week|w|lesson|chapter|ch|tutorial|practice"
    r"|sample|model|full|with|to|the|key|manual|instructor|teacher|index|readme)s?"
)
_DATA = re.compile(
    r"\.(?:csv|tsv|json|parquet|npy|npz|h5|png|jpe?g|gif|svg|webp|mp4|xlsx|js|css)$", re.I
)
_ASSESSED = re.compile(
    r"(?:hw|homework|assignment|lab|exercise|exam|quiz|midterm|final|pset|worksheet)s?"
)
_SHORT_FOR_SOLUTION = ("sol", "key", "answer")  # beside a word of `_ASSESSED`
_CELL_TITLE = re.compile(r"\s*(?:#+|//) *(?:@title|to_remove)?([^\n{]*).*\n")
_OR_PUBLISH = "or set `publish_solutions: true`."


def privacy(site: Site) -> Iterator[Finding]:
    for page in filter(site.privacy.is_published, site.course.pages.values()):
        yield from _private_includes(site, page)
        yield from _early_embeds(site, page)
        if "solution" not in site.learners_see(page):
            yield from _titled_cells(site, page)
    if not site.settings.publish_solutions or not all(
        page.publishes_solutions for page in site.course.pages.values()
    ):
        files = [p for p in _published_files(site) if not site.privacy.publishes_solutions_in(p)]
        yield from _named_as_solutions(site, files)
        for path in files:
            yield from learner_copy(path, site.project.root / path)[1]


def _private_includes(site: Site, page: Page) -> Iterator[Finding]:
    """An include can take a draft, or cut a solution off from the lines that mark it."""
    document = site.documents[page.path]
    secrets = {path: found for path in document.includes if (found := _private_lines(site, path))}
    if not secrets:
        return
    shown = distinct_lines(split_markdown(site, page.path, site.learners_see(page)).visible)
    for line in (line for span in document.page_source.body for line in span.lines()):
        text = " ".join(line.split())
        if text in shown and text in secrets.get(line.location.path, ()):
            message = f"`{page.path}` includes this private text, and would publish it."
            hint = "Include it in a `??? solution` block, or give the public part a file."
            yield PRIVATE_TARGET.at(line.location, message, hint)
            del secrets[line.location.path]


def _private_lines(site: Site, path: str) -> set[str]:
    """The lines that only the private parts of an included file have."""
    try:
        text = read_text(site.project.root, path, PAGE_MEGABYTES)
    except InputError:
        return set()
    page = site.course.pages.get(path)
    if page and page.state != "published":
        return distinct_lines(text)
    if page and is_markdown(path):
        split = split_markdown(site, path, site.learners_see(page))
        private = "\n".join(each.span.text for each in split.private)
        return distinct_lines(private) - distinct_lines(split.visible)
    if is_markdown(path):
        return _private_in_fragment(site, path, text)
    file, in_cells = site.project.root / path, frozenset[str]()
    if page:
        in_cells = private_code(
            site.documents[path].notebook, Run(), site.project.root, site.learners_see(page)
        )
    copy = None if site.privacy.publishes_solutions_in(path) else learner_copy(path, file)[0]
    public = text if copy is None else copy.decode(errors="replace")
    return (distinct_lines(text) - distinct_lines(public)) | in_cells


def _private_in_fragment(site: Site, path: str, text: str) -> set[str]:
    """The same for Markdown that is no page, and so has not been rendered by itself."""
    from mkcourse.markup.blocks.parser import parse
    from mkcourse.markup.blocks.private_lines import private_lines

    document = parse_markdown(site.project, site.settings, path, path, text)
    if document.front.status == "draft" or document.front.release:
        return distinct_lines(text)
    if site.privacy.publishes_solutions_in(path) or not document.is_read:
        return set()
    lines = document.page_source.body[0].lines()
    with suppress(InputError):  # the page that includes it says so
        private = private_lines(parse(lines), lines, lambda line: True, is_deck=False)
        public = (line for index, line in enumerate(lines) if index not in private)
        return distinct_lines("\n".join(lines[index] for index in private)) - distinct_lines(
            "\n".join(public)
        )
    return set()


def _early_embeds(site: Site, page: Page) -> Iterator[Finding]:
    for embed, visibility in site.nodes(page, Embed):
        notebook = site.notebook_of(embed, page)
        is_public = (
            visibility in site.learners_see(page) and notebook and notebook.state == "published"
        )
        if is_public and notebook and not site.privacy.is_published(notebook):
            message = f"`{notebook.id}` is the notebook of a page that is not published yet."
            hint = "Name it as this page's `notebook` too, or embed from another notebook."
            yield PRIVATE_TARGET.at(embed.location, message, hint)


def _titled_cells(site: Site, page: Page) -> Iterator[Finding]:
    for cell in site.documents[page.path].cells:
        title = cell.kind == "code" and cell.visibility == "public" and _CELL_TITLE.match(cell.code)
        if title and names_a_solution(title[1]):
            message = "This cell is headed as a solution, but nothing marks it as one."
            yield NAMED_AS_SOLUTION.at(cell.at(), message, f"Tag it `solution`, {_OR_PUBLISH}")


def _published_files(site: Site) -> list[str]:
    """The files that learners get: those in the docs folder, linked, or in a download."""
    project = site.project
    paths = {path for path, uri in site.files.items() if path == project.in_docs(uri)}
    for page in filter(site.privacy.is_published, site.course.pages.values()):
        paths |= site.inputs(site.documents[page.path], site.learners_see(page))
    paths |= site.derived(_linked_in_public)
    return sorted(paths - site.privacy.withheld - site.course.pages.keys())


def _linked_in_public(site: Site) -> set[str]:
    """Links from a page that is itself named as a solution do not count."""
    paths = set()
    for page in filter(site.privacy.is_published, site.course.pages.values()):
        if _is_named_as_solution(site, page.path):
            continue
        paths |= {notebook.path for notebook in site.course.notebooks_of(page)}
        links = linked_paths(site, page)
        paths |= {path for path, _, visibility in links if visibility in site.learners_see(page)}
    return paths - {""}


def _named_as_solutions(site: Site, files: list[str]) -> Iterator[Finding]:
    published = filter(site.privacy.is_published, site.course.pages.values())
    pages = (page.path for page in published if not page.publishes_solutions)
    meant = site.derived(_linked_in_public) | site.privacy.in_nav
    for path in (*files, *pages):
        if path not in meant and not path.endswith("/") and _is_named_as_solution(site, path):
            message = "This is named as a solution, and no public page links to it."
            hint = f"Link to it from a `??? solution` block to keep it private, {_OR_PUBLISH}"
            if path not in site.course.pages and not path.startswith(f"{site.project.docs}/"):
                message = "This is named as a solution, and would be in a notebook's download."
                hint = f"Use it only in cells tagged `solution`, {_OR_PUBLISH}"
            yield NAMED_AS_SOLUTION.at(Location(path), message, hint)


def _is_named_as_solution(site: Site, path: str) -> bool:
    """`hw1-solutions.md` is, and so is `model_solution.py`. `buffer-solutions.md` is a subject."""
    page = site.course.pages.get(path)
    *folders, stem = posixpath.splitext(path)[0].split("/")
    for name in (*folders, stem):
        words = _words(name)
        others = [word for word in words if not _SOLUTION.fullmatch(word)]
        if any(map(_ASSESSED.fullmatch, words)):
            if others != words or words[-1] in _SHORT_FOR_SOLUTION:
                return True
        elif others != words and tuple(words) not in site.derived(_subjects):
            is_of_a_task = all(map(_TASK.fullmatch, others)) or tuple(others) in site.derived(
                _names
            )
            is_subject = name == stem and (page.traits.is_numbered if page else _DATA.search(path))
            if not is_subject and (is_of_a_task or not (page or _DATA.search(path))):
                return True
    return False


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    spaced = re.sub(r"answer[ _-]?keys?|(?<=\d)[_-]?(?:sol|key)$", " solution", spaced)
    return re.findall(r"[^\W\d_]+", spaced)


def _subjects(site: Site) -> set[tuple[str, ...]]:
    """The names of pages that teach about solutions or answers, and not those of some task."""
    pages = (p for p in site.course.pages.values() if p.kind in ("module", *MEMBER_KINDS))
    names = (_words(name) for page in pages for name in (page.id, page.title))
    return {tuple(words) for words in names if not any(map(_TASK.fullmatch, words))}


def _names(site: Site) -> set[tuple[str, ...]]:
    """The words of each notebook's and script's name, to match `dpo-solutions` to `dpo`."""
    paths = (path for path in (*site.documents, *site.files) if path.endswith((".ipynb", ".py")))
    return {tuple(_words(posixpath.splitext(posixpath.basename(path))[0])) for path in paths}


CHECKS = Checks(course=[privacy])
