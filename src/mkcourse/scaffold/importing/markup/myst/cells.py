"""MyST-NB's and mystmd's cells, and the values that `glue` carries out of them."""

import re
from typing import Any

from mkcourse.notebooks.options import TAGS, plain_tag, split_options
from mkcourse.scaffold.importing.markup import common, includes, references, write
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.myst.directive import Directive
from mkcourse.scaffold.importing.projects.model import as_list, as_mapping, as_text, get
from mkcourse.scaffold.importing.report import GLUE

KEPT_TAGS = TAGS - common.OPTION_FOR_TAG.keys()
_TAG_FOR_SETTING = {"remove_code_source": "remove-input", "remove_code_outputs": "remove-output"}
_GLUE_CALL = re.compile(r"""\b((?:myst_nb\.)?glue)\(\s*(?:name=)?["']([^"'\n]+)["']""")
_METADATA = (
    *("mystnb", "render", "label", "name", "caption"),
    *("id", "collapsed", "scrolled", "slideshow", "editable", "jupyter", "pycharm"),  # an editor's
)

GLUE_MODULE = '''\
"""Stands in for MyST-NB, for the pages that call its `glue`."""

from copy import copy

from IPython.display import display as show


class _Glue(dict):
    """`glue("name", value)` keeps a value, and `glue["name"]` gives it back."""

    def __call__(self, name, variable, display=True):
        self[name] = copy(variable)
        if display:
            show(variable)


glue = _Glue()
'''


def language(c: Converter, typed: str = "") -> str:
    kernel = as_mapping(c.meta.get("kernelspec"))
    name = as_text(kernel.get("language") or typed or kernel.get("name") or "python").lower()
    return re.sub(
        r"^(?:ipython|python|pycon|xpython|conda).*", "python", {"ir": "r"}.get(name, name)
    )


def code_cell(c: Converter, d: Directive) -> str:
    code = write.trimmed(d.body)
    if (name := d.text("load")) and (path := includes.find_file(c, name)):
        code = write.trimmed(c.course.tree.read(path))
    metadata = {"tags": d.words("tags")}
    metadata |= {key: d.options.pop(key) for key in _METADATA if key in d.options}
    header = f"{{{language(c, d.argument)}}}"
    sources = [with_options(c, code, metadata), *for_embeds(c, code)]
    return write.paragraphs(*(write.fence(header, source) for source in sources))


def with_options(c: Converter, source: str, metadata: dict[str, Any]) -> str:
    """A cell's source, with its metadata as our `#|` options."""
    c.cell_count += 1
    source = re.sub(r"(?m)^(#\| ?label:)(?=\S)", r"\1 ", source)  # as mystmd allows
    typed, code, _ = split_options(source, c.at)
    given = metadata | typed
    settings = as_mapping(given.get("mystnb") or given.get("render"))
    tags = [plain_tag(str(tag)) for each in (metadata, typed) for tag in as_list(each.get("tags"))]
    tags += [tag for key, tag in _TAG_FOR_SETTING.items() if settings.get(key)]
    if "solution" in tags and "remove-cell" not in tags:
        c.found_solution_mark()

    options: dict[str, Any] = {}
    figure = as_mapping(settings.get("figure"))
    caption = c.inline(as_text(figure.get("caption") or given.get("caption")))
    name = as_text(figure.get("name") or given.get("label") or given.get("name"))
    if caption and not name and not c.pending:
        name = common.unnamed(c, "fig", "")
    if anchor := c.label(name, kind="figure" if caption else "", title=caption):
        options["label"] = anchor
        c.page.cell_labels[anchor] = code
    described = {"fig-cap": caption, "fig-alt": as_text(get(settings, "image", "alt"))}
    options |= {key: text for key, text in described.items() if text}
    options |= {common.OPTION_FOR_TAG[tag]: False for tag in tags if tag in common.OPTION_FOR_TAG}
    if kept := [tag for tag in dict.fromkeys(tags) if tag in KEPT_TAGS]:
        options["tags"] = kept
    options |= {k: v for k, v in typed.items() if k not in ("label", "name", "caption", "tags")}
    c.note_unused("cell", [tag for tag in tags if tag not in TAGS and tag != "output-scroll"])

    for function, key in _GLUE_CALL.findall(code):
        c.course.glued.setdefault(key, c.page)
        c.glued[key] = function
    if re.search(r"\bglue\(|\bmyst_nb\b", code) and not c.glued.get(""):
        c.course.uses_glue, c.glued[""] = True, "glue"
        c.note(GLUE)
    return "\n".join([*write.cell_options(options), code]) if options or typed else source


def for_embeds(c: Converter, code: str) -> list[str]:
    """A hidden cell for each glued value that another page, or an earlier line, shows."""
    calls = [(name, key) for name, key in _GLUE_CALL.findall(code) if key in c.course.embedded]
    return [
        "\n".join(
            [
                *write.cell_options({"label": _embed_label(key), "include": False}),
                f'{name}["{key}"]',
            ]
        )
        for name, key in dict.fromkeys(calls)
    ]


def _embed_label(key: str) -> str:
    return "glued-" + re.sub(r"[^\w-]+", "-", key)


def _expression(c: Converter, key: str) -> str | None:
    """The code that gives a glued value here. None if it must come as an embed."""
    is_ours = key in c.glued or (key not in c.course.glued and c.glued and c.course.is_surveyed)
    if not is_ours:
        c.course.embedded.add(key)
        return None
    return f'{c.glued.get(key, "glue")}["{key}"]'


def _embed(c: Converter, key: str) -> str:
    page = c.course.glued.get(key)
    return f"![[{page.id}#{_embed_label(key)}]]" if page else references.unresolved(c, key)


def glued_text(c: Converter, content: str) -> str:
    """`key`, or `key:format`. A key may have a colon of its own."""
    key = content.strip().rpartition("::")[2]
    name, _, form = key.rpartition(":")
    if key in c.course.glued or not name:
        name, form = key, ""
    if not (expression := _expression(c, name)):
        c.note_unused("glue", [form] * bool(form))
        return _embed(c, name)
    return inline_value(c, f'format({expression}, "{form}")' if form else expression)


def inline_value(c: Converter, expression: str) -> str:
    c.cell_count += 1
    return write.code_span(f"{{{language(c)}}} {expression}")


def glued_block(c: Converter, d: Directive) -> str:
    key, name = d.argument.rpartition("::")[2], d.label()
    d.text("doc")
    caption = write.one_line(c.blocks(d.body, d.at))
    if not (expression := _expression(c, key)):
        return common.figure(c, _embed(c, key), caption, name)
    if "`{" in caption:  # a cell's own caption cannot hold an inline value
        cell = with_options(c, expression, {"tags": ["remove-input"]})
        return common.figure(c, write.fence("{python}", cell), caption, name)
    shown = {"label": name, "caption": caption, "tags": ["remove-input"]}
    metadata = shown | {"mystnb": {"image": {"alt": d.text("alt")}}}
    return write.fence("{python}", with_options(c, expression, metadata))
