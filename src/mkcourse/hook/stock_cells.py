"""Applies `mkdocs-jupyter`'s options for kernels and cells to a notebook that has been read."""

from dataclasses import replace

from mkcourse.hook.stock_options import PluginOptions
from mkcourse.notebooks.hiding import IGNORED_HIDING, quarto_tags
from mkcourse.notebooks.model import Cell, Notebook
from mkcourse.notebooks.options import MISSPELT, plain_tag

# Each list of tags in `remove_tag_config`, and the cell option that such a tag switches off.
_CELL_OPTIONS = {
    "remove_cell_tags": "include",
    "remove_input_tags": "echo",
    "remove_all_outputs_tags": "output",
}


def apply_options(options: PluginOptions, notebook: Notebook) -> Notebook:
    removed = {
        plain_tag(str(tag)): _CELL_OPTIONS[name]
        for name, tags in options["remove_tag_config"].items()
        if name in _CELL_OPTIONS
        for tag in (tags if isinstance(tags, list) else [tags])
    }
    # Reading the notebook reported some of these tags as hiding nothing.
    findings = tuple(
        finding
        for finding in notebook.findings
        if finding.rule not in (IGNORED_HIDING.id, MISSPELT.id)
        or not any(f"tag `{tag}`" in finding.message for tag in removed)
    )
    kernel = {"name": options["kernel_name"]} if options["kernel_name"] else {}
    return replace(
        notebook,
        cells=tuple(_cell(cell, options, removed) for cell in notebook.cells),
        kernelspec={**notebook.kernelspec, **kernel},
        findings=findings,
    )


def allows_errors(options: PluginOptions) -> bool:
    """The plugin's default is true, but a cell may fail only if the author has said so."""
    return bool(options["allow_errors"]) and options.is_set("allow_errors")


def _cell(cell: Cell, options: PluginOptions, removed: dict[str, str]) -> Cell:
    hidden = {removed[tag]: False for tag in cell.tags & removed.keys()}
    if cell.kind == "code" and (options["no_input"] or not options["show_input"]):
        hidden["echo"] = False
    tags = cell.tags | quarto_tags(hidden)
    if cell.kind == "code" and allows_errors(options):
        tags |= {"raises-exception"}
    # As options, and not only as tags, they keep the code out of the download too.
    withheld = {} if options["include_source"] else hidden
    return replace(cell, tags=tags, options={**cell.options, **withheld})
