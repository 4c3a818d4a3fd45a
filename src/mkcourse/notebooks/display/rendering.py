"""Renders a notebook's code cells and outputs as HTML, with their pictures and embeds."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from markupsafe import Markup

from mkcourse.cache import Cache, digest
from mkcourse.findings import Finding, Rule
from mkcourse.notebooks.display.chart_libraries import script_file, script_uri
from mkcourse.notebooks.display.embeds import Embeddable, embeddables, option_text
from mkcourse.notebooks.display.figures import Figures
from mkcourse.notebooks.display.images import SUFFIXES, BadImage, read_image
from mkcourse.notebooks.display.jupyter_template import render_cell
from mkcourse.notebooks.display.kernel.report import MEDIA_TYPE
from mkcourse.notebooks.display.outputs import CellOutput, choose_forms
from mkcourse.notebooks.display.probes import SLIDER_LINE
from mkcourse.notebooks.display.redaction import redacted
from mkcourse.notebooks.display.tags import as_asked, is_output_removed, is_removed
from mkcourse.notebooks.display.unshowable import UNSHOWN_OUTPUT
from mkcourse.notebooks.model import Cell, Notebook, Output, Run
from mkcourse.notebooks.widgets import with_last_states
from mkcourse.web.templating import Templates

BAD_SLIDER = Rule("bad-slider", "error", "A slider's values or drawing cannot be read.")
BAD_IMAGE = Rule("bad-notebook-image", "error", "A picture in a notebook is damaged.")


@dataclass(frozen=True, slots=True)
class RenderedCells:
    """A page's code cells as HTML, by their numbers, and the files that go with them."""

    cells: Mapping[int, str] = field(default_factory=dict)
    stubs: Mapping[int, str] = field(default_factory=dict)  # what learners get for a private cell
    embeds: Mapping[str, Embeddable] = field(default_factory=dict)  # by `label` and `label.key`
    files: Mapping[str, bytes | Path] = field(default_factory=dict)  # by their path in the site
    attachments: Mapping[tuple[int, str], str] = field(default_factory=dict)  # paths in `files`
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, slots=True)
class _Rendered:
    """One rendered cell. It holds no cell number, so it stays valid when the cell moves."""

    html: str
    stub: str
    embeds: Mapping[str, Embeddable]
    files: Mapping[str, bytes]
    attachments: Mapping[str, str]
    problems: Sequence[tuple[Rule, int, str, str]]  # with the line, message and hint
    libraries: Collection[str] = ()  # by name, since their files may have moved since


def display_notebook(
    notebook: Notebook,
    run: Run,
    templates: Templates,
    cache: Cache,
    private_code: frozenset[str] = frozenset(),
) -> RenderedCells:
    """Renders the cells, with any `private_code` redacted from the outputs of public ones."""
    cells = [cell for cell in notebook.cells if cell.kind == "code" or cell.attachments]
    cells = [cell for cell in cells if not cell.is_inline]
    key = digest(
        "display",
        templates.fingerprint,
        notebook.language,
        run.fingerprint,
        repr(run.is_complete),
        repr(sorted(private_code)),
        *(repr(_cache_key(cell)) for cell in cells),
    )

    def render(cell: Cell, outputs: Sequence[Output]) -> _Rendered:
        private = private_code if cell.visibility == "public" else frozenset()
        own = [redacted(output, private) for output in outputs]
        renderer = _CellRenderer(cell, cell.language or notebook.language, templates)
        return renderer.render(own, is_complete=run.is_complete)

    def render_all() -> list[_Rendered]:
        outputs = with_last_states(notebook.cells, run.outputs)
        return [render(cell, outputs[cell.number]) for cell in cells]

    rendered = cache.remember(key, render_all)
    pairs = list(zip(cells, rendered, strict=True))
    return RenderedCells(
        cells={cell.number: each.html for cell, each in pairs if each.html},
        stubs={cell.number: each.stub for cell, each in pairs if each.stub},
        embeds={
            name: replace(embed, cell=cell.number)
            for cell, each in pairs
            for name, embed in each.embeds.items()
        },
        files={
            **{path: content for each in rendered for path, content in each.files.items()},
            **{script_uri(name): script_file(name) for each in rendered for name in each.libraries},
        },
        attachments={
            (cell.number, name): path
            for cell, each in pairs
            for name, path in each.attachments.items()
        },
        findings=tuple(
            rule.at(cell.at(line), message, hint)
            for cell, each in pairs
            for rule, line, message, hint in (*each.problems, *_lost_caption(cell, run))
        ),
    )


def _lost_caption(cell: Cell, run: Run) -> Iterator[tuple[Rule, int, str, str]]:
    has_run = run.state in ("ran", "recorded") and cell.number in run.outputs
    if has_run and option_text(cell, "fig-cap", "tbl-cap"):
        outputs = run.outputs[cell.number]
        if all(MEDIA_TYPE in each.get("data", {}) for each in outputs):  # only a probe's reading
            hint = "End the cell with its figure or table, or remove the caption."
            yield UNSHOWN_OUTPUT, 1, "This cell has a caption, but shows nothing.", hint


def _cache_key(cell: Cell) -> tuple[object, ...]:
    return (
        cell.kind,
        cell.language,
        cell.source if cell.kind == "code" else "",
        sorted(cell.tags),
        cell.options,
        cell.visibility,
        cell.stub,
        cell.attachments,
    )


class _CellRenderer:
    def __init__(self, cell: Cell, language: str, templates: Templates) -> None:
        self.cell, self.language, self.templates = cell, language, templates
        self.label = option_text(cell, "label")
        self.figures = Figures(cell, templates)
        self.files = self.figures.files
        self.problems: list[tuple[Rule, int, str, str]] = []

    def render(self, outputs: Sequence[Output], *, is_complete: bool) -> _Rendered:
        if self.cell.kind != "code":
            return _Rendered("", "", {}, self.files, self._attachments(), self.problems)
        readings = (each.get("data", {}).get(MEDIA_TYPE) for each in outputs)
        reading: Mapping[str, Any] = next(filter(None, readings), {})
        visible = self._with_slider(self._visible_outputs(outputs), reading)
        embeds = (
            embeddables(self.cell, visible, reading.get("values"), self._embed_html)
            if self.label
            else {}
        )
        named = {self.label + key: embed for key, embed in embeds.items()}
        is_awaited = not (outputs or is_complete or "skip-execution" in self.cell.tags)
        if is_awaited and option_text(self.cell, "fig-cap", "tbl-cap"):
            visible = [CellOutput("text", "…")]  # so that its figure has its number already
        stub = self.cell.stub and self._html(self.cell.stub, [], self.label)
        html = self._html(self.cell.code, visible, "" if stub else self.label)
        return _Rendered(html, stub, named, self.files, {}, self.problems, self.figures.libraries)

    def _attachments(self) -> dict[str, str]:
        paths = {}
        for name, bundle in self.cell.attachments.items():
            media_type = next((each for each in SUFFIXES if each in bundle), "")
            try:
                image = read_image(media_type, bundle.get(media_type, ""), {})
            except BadImage:
                message = f"The attachment `{name}` is not a PNG, JPEG, GIF, WebP or SVG picture."
                self.problems.append((BAD_IMAGE, 1, message, "Attach it again, or remove it."))
            else:
                paths[name], self.files[image.path] = image.path, image.content
        return paths

    def _visible_outputs(self, outputs: Sequence[Output]) -> list[CellOutput]:
        """The outputs to show, with each figure's HTML as its `text`."""
        if not self.label and (is_removed(self.cell) or "remove-output" in self.cell.tags):
            return []
        kept = [as_asked(self.cell, o) for o in outputs if not is_output_removed(self.cell, o)]
        try:
            visible = list(choose_forms(kept))
        except BadImage:
            hint = "Check the file or the bytes that the cell displays."
            self.problems.append((BAD_IMAGE, 1, "This cell shows a damaged picture.", hint))
            return []
        for message, hint in dict.fromkeys(each.problem for each in visible if each.problem):
            self.problems.append((UNSHOWN_OUTPUT, 1, message, hint))
        # One note stands for any number of outputs that cannot be shown.
        note = next((each for each in visible if each.form == "live"), None)
        return [
            replace(each, text=self.figures.html(each)) if each.form == "image" else each
            for each in visible
            if each.form != "live" or each is note
        ]

    def _with_slider(
        self, visible: list[CellOutput], reading: Mapping[str, Any]
    ) -> list[CellOutput]:
        if "problem" in reading:
            option = SLIDER_LINE.search(self.cell.source)
            line = self.cell.source.count("\n", 0, option.start() if option else 0) + 1
            message, hint = reading["problem"]
            self.problems.append((BAD_SLIDER, line, message, hint))
        if "slider" not in reading:
            return visible
        still = Markup().join(each.text for each in visible if each.image)
        others = [each for each in visible if not each.image and not each.is_result]
        return [*others, CellOutput("image", self.figures.slider(reading["slider"], still))]

    def _embed_html(self, visible: Sequence[CellOutput]) -> str:
        """The HTML of outputs without their cell, for embedding."""
        content = render_cell(self.templates, visible)
        return str(self.templates.render("notebook/embedded.html", content=content))

    def _html(self, code: str, visible: Sequence[CellOutput], label: str) -> str:
        tags = self.cell.tags
        code = "" if "remove-input" in tags else code.lstrip("\n").rstrip()
        visible = [] if "remove-output" in tags else visible
        content = Markup()
        if (code or visible) and not is_removed(self.cell):
            caption = option_text(self.cell, "fig-cap", "tbl-cap") if visible else ""
            kind = "figure" if option_text(self.cell, "fig-cap") else "table"
            content = render_cell(
                self.templates, visible, code, self.language, tags, caption, kind, self.label
            )
        if not content and not label:  # an embed links to its cell, so a label stays
            return ""
        values = {
            "content": content,
            "label": label,
            "folded": content and "hide-cell" in tags,
        }
        return str(self.templates.render("notebook/frame.html", **values))
