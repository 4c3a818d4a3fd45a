"""Quarto's and knitr's code chunks."""

import re
from itertools import cycle
from string import ascii_lowercase
from typing import Any

from mkcourse.findings import Location, near_miss
from mkcourse.notebooks.options import OPTIONS, split_options, tags_of
from mkcourse.scaffold.importing.course import Target
from mkcourse.scaffold.importing.markup import common, includes, write
from mkcourse.scaffold.importing.markup.blocks import Block
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.quarto import conditions
from mkcourse.scaffold.importing.markup.spans import read_attributes
from mkcourse.scaffold.importing.projects.model import as_list, as_text
from mkcourse.scaffold.importing.projects.quarto import CELL_DEFAULTS
from mkcourse.scaffold.importing.report import INLINED, NOT_RUN, UNKNOWN
from mkcourse.scaffold.importing.source_tree import below, load_yaml

KERNELS = ("python", "r", "julia")
_CHUNK = re.compile(r"\{([a-zA-Z]\w*)[ ,]*(.*)\}")
_ARGUMENT = re.compile(r"""([\w.-]+)\s*=\s*("[^"]*"|'[^']*'|\w*\([^()]*\)|[^,\s()]+)""")
_OPTION_LINES = re.compile(r"\A\s*(?:(?:#|//|%%|--) ?\|.*(?:\n|\Z))*")
_KNITR_DEFAULTS = re.compile(r"(?m)^[^#\n]*opts_chunk\$set\(((?:[^()]|\([^()]*\))*)\)")
_INCLUDE = re.compile(r"""(?m)^\{\{< *include +["']?(.+?)["']? *>\}\}$""")
_LITERALS = {"TRUE": True, "T": True, "FALSE": False, "F": False}
_OF_AN_EDITOR = {"vscode", "scrolled", "cache", "freeze", "ref-label"}


def fence(c: Converter, block: Block) -> str | None:
    info, code = block.token.info.strip(), block.token.content.removesuffix("\n")
    if "shortcodes=" not in info:
        code = _INCLUDE.sub(lambda found: _included(c, found[1]), code)
    if raw := re.fullmatch(r"\{=(\w+)\}", info):
        if not conditions.is_format(c, raw[1]):
            return c.hidden(block.text, f"for {raw[1]} only")
        return write.raw_html(common.html(c, code))
    if chunk := _CHUNK.fullmatch(info):
        return _chunk(c, block, chunk[1].lower(), chunk[2], code)
    shown = re.sub(r"(?m)(`{3,}\s*)\{(\{.*\})\}$", r"\1\2", code)  # an escaped chunk
    if not info.endswith("}"):
        return None if shown in block.token.content else write.fence(info, shown)

    attributes = read_attributes(info)
    if conditions.hides(c, attributes):
        return c.hidden(block.text, info)
    languages = [*re.findall(r"^\{*([a-zA-Z]\w*)(?![\w-]*=)", info), *attributes.classes, ""]
    values = attributes.values
    title = values.pop("lst-cap", "") or values.pop("filename", "")
    is_numbered = values.pop("code-line-numbers", "false") != "false" or "numberLines" in languages
    c.note_unused("code", values.keys() - {"shortcodes"})
    header = write.code_header(languages[0], title, "1" * is_numbered)
    anchor = write.anchor(c.label(attributes.id, title=title or "the listing"))
    return write.paragraphs(anchor, write.fence(header, shown))


def _included(c: Converter, name: str) -> str:
    if not (path := includes.find_file(c, name)):
        return ""
    c.note(INLINED, name)
    return c.course.tree.read(path).rstrip("\n")


def _chunk(c: Converter, block: Block, language: str, header: str, source: str) -> str:
    if language in KERNELS:
        new = with_options(c, source, below(c.at, 1), header)
        is_same = not header and f"{new}\n" == block.token.content
        return block.text if is_same else write.fence(f"{{{language}}}", new)
    options, code = _read_options(source, header, below(c.at, 1))
    shown = c.execute | options
    if shown.get("include") is False:
        return c.hidden(block.text, "include: false")
    if language == "mermaid" and shown.get("eval") is not False:
        caption = c.inline(as_text(options.get("fig-cap")))
        return common.figure(c, write.fence(language, code), caption, as_text(options.get("label")))
    if language == "css":
        return f"<style>\n{code}\n</style>"
    c.note(NOT_RUN, f"{{{language}}}")
    anchor = write.anchor(c.label(as_text(options.get("label"))))
    caption = c.inline(as_text(options.get("fig-cap") or options.get("tbl-cap")))
    is_hidden = shown.get("echo") is False and language != "dot"
    body = c.hidden(block.text, "echo: false") if is_hidden else write.fence(language, code)
    return write.paragraphs(anchor, body, caption)


def _arguments(text: str) -> dict[str, Any]:
    """knitr's `echo = FALSE, fig.cap = "…"`."""
    pairs = _ARGUMENT.findall(text)
    return {key.replace(".", "-"): _LITERALS.get(value, value.strip("\"'")) for key, value in pairs}


def _read_options(source: str, header: str, at: Location) -> tuple[dict[str, Any], str]:
    """The options of a chunk's header and of its first lines, and the code after them."""
    lines = _OPTION_LINES.match(source)
    assert lines
    text = re.sub(r"(?m)^\s*(?:#|//|%%|--) ?\| ?", "", lines[0])
    is_knitr = re.match(r"\s*[\w.-]+\s*=", text)
    given = _arguments(text) if is_knitr else load_yaml(text, at) if ":" in text else {}
    label = re.match(r"""\s*["']?([^,="']+?)["']?\s*(?:,|$)""", header)
    options = ({"label": label[1]} if label else {}) | _arguments(header)
    options |= {key.replace(".", "-"): value for key, value in given.items()}
    return options, source[lines.end() :] if given else source


def with_options(
    c: Converter, source: str, at: Location, header: str = "", tags: frozenset[str] = frozenset()
) -> str:
    """A cell's source, with options that mean here what they and its `tags` meant there."""
    c.cell_count += 1
    typed, code = _read_options(source, header, at)
    options = _with_our_hiding(c, c.chunk_defaults | typed)
    options |= {
        key: False for tag, key in common.OPTION_FOR_TAG.items() if tag in tags | tags_of(typed)
    }
    if c.course.project.hides(re.findall(r"[\w-]+", as_text(typed.get("classes")))):
        options["include"] = False
    for arguments in _KNITR_DEFAULTS.findall(code):
        found = _arguments(arguments).items()
        c.chunk_defaults |= {k: v for k, v in found if k in (*CELL_DEFAULTS, "results")}
    if (original := as_text(options.pop("ref-label", None))) and not code.strip():
        code = c.page.cell_labels.get(c.course.labels.anchor(c.page, original), "")

    parts = _with_subcaptions(options)
    captions = [key for key in ("tbl-cap", "fig-cap") if options.get(key)]
    for key in (*captions, *{"fig-alt"} & options.keys()):
        options[key] = c.inline(" ".join(map(as_text, as_list(options[key]))))
    kind = {"tbl-cap": "table", "fig-cap": "figure", "": ""}["".join(captions[:1])]
    title = options[captions[0]] if captions else ""
    names = (as_text(options.pop(key, None)) for key in ("label", "lst-label"))
    if anchor := c.label(*names, kind=kind, title=title):
        options = {"label": anchor} | options
        c.page.cell_labels[anchor] = code
        for number in range(1, parts + 1):
            c.course.labels.add(f"{anchor}-{number}", Target(c.page, anchor, kind, title))
    if "solution" in as_list(options.get("tags")) and options.get("include") is not False:
        c.found_solution_mark()

    idle = [key for key in options if key not in (*OPTIONS, *CELL_DEFAULTS, "message")]
    c.note_unused("cell", [key for key in idle if key not in _OF_AN_EDITOR])
    for key in idle:  # it stays, unless it would be taken for a misspelling of ours
        if split_options(f"#| {key}: 0", c.at)[2] or near_miss(key, (*CELL_DEFAULTS, "message")):
            del options[key]
    if options == split_options(source, c.at)[0] and source.endswith(code):
        return source
    return "\n".join([*write.cell_options(options), code])


def _with_subcaptions(options: dict[str, Any]) -> int:
    """A cell gives one figure here, so its parts' captions join its own. Returns their number."""
    count = 0
    for kind in ("fig", "tbl"):
        parts = list(filter(None, map(as_text, as_list(options.pop(f"{kind}-subcap", None)))))
        lettered = (f"({letter}) {part}" for letter, part in zip(cycle(ascii_lowercase), parts))
        if parts:
            options[f"{kind}-cap"] = [*as_list(options.get(f"{kind}-cap")), *lettered]
        count += len(parts)
    return count


def _with_our_hiding(c: Converter, options: dict[str, Any]) -> dict[str, Any]:
    """What knitr hides in other words, or by an expression that we do not run, stays hidden."""
    options = dict(options)
    for key in ("results", "fig-show", "fig-keep"):
        if options.get(key) in ("hide", "none", False):
            del options[key]
            options["output"] = False
    for key in ("echo", "include", "output", "eval", "warning", "message"):
        value = options.get(key, True)
        value = _LITERALS.get(value, value) if isinstance(value, str) else value
        if value not in (True, False, "fenced", "asis"):
            c.note(UNKNOWN, f"{key}: {value}, which is now false")
            value = False
        options |= {key: value} if key in options else {}
    return options
