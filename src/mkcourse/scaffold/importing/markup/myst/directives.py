"""What each directive becomes."""

import ast
import re
from collections.abc import Callable

from mkcourse.scaffold.importing.markup import common, includes, references, write
from mkcourse.scaffold.importing.markup.blocks import parse
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.myst import cells, code, roles, tables
from mkcourse.scaffold.importing.markup.myst.directive import Directive
from mkcourse.scaffold.importing.markup.spans import Attributes
from mkcourse.scaffold.importing.projects.model import as_text
from mkcourse.scaffold.importing.report import INDEX, NOT_RUN, UNKNOWN
from mkcourse.scaffold.importing.source_tree import below
from mkcourse.solution_titles import names_a_solution

# Material's type for each, and its title if that is not the type's own.
ADMONITIONS: dict[str, tuple[str, str | None]] = {
    **{name: (name, None) for name in ("note", "tip", "warning", "danger")},
    "attention": ("warning", "Attention"),
    "caution": ("warning", "Caution"),
    "error": ("failure", "Error"),
    "hint": ("tip", "Hint"),
    "important": ("info", "Important"),
    "seealso": ("info", "See also"),
}
_RST_COMMENT = re.compile(r"(?m)^ *\.\.(?: *$| +(?![ _\[|]|\S+ ?::))")


def _body(c: Converter, d: Directive) -> str:
    return write.trimmed(c.blocks(d.body, d.at))


def _marker(d: Directive, classes: list[str]) -> str:
    has_state = "open" in d.options
    is_open = d.flag("open") or d.flag("show") or "toggle-shown" in classes
    folds = {"dropdown", "toggle"} & {d.name, *classes} or is_open or d.flag("collapsible")
    return "???" + "+" * is_open if folds or has_state else "!!!"


def _anchored(c: Converter, d: Directive, text: str, title: str = "") -> str:
    return write.paragraphs(write.anchor(c.label(d.label(), title=title)), text)


def admonition(c: Converter, d: Directive) -> str:
    classes = d.words("class", "class-container")
    names = [name for name in (d.name, *classes) if name in ADMONITIONS]
    kind, title = (
        ADMONITIONS[names[0]] if names else ("note", "Details" if d.name == "toggle" else None)
    )
    body, argument = _body(c, d), c.inline(d.argument)
    # In Sphinx, what follows `{note}` is the first line of its text.
    if d.name in ADMONITIONS and (c.course.project.tool == "Jupyter Book" or not body):
        body = f"{argument}\n{body}"
    else:
        title = argument or title
    marker = _marker(d, classes)
    if "solution" in classes:
        return _anchored(c, d, c.solution(title, body, is_folded=marker == "???"), title or "")
    kind += " inline end" * ("margin" in classes)
    return _anchored(c, d, c.titled(kind, title, body, marker), title or d.name.capitalize())


def margin(c: Converter, d: Directive) -> str:
    return _anchored(c, d, common.margin_note(c.inline(d.argument), _body(c, d)))


def theorem(c: Converter, d: Directive) -> str:
    kind = d.name.rpartition(":")[2]
    is_numbered = not d.flag("nonumber") and d.text("enumerated").lower() != "false"
    title, marker = c.inline(d.argument), _marker(d, d.words("class"))
    if d.flag("hidden"):
        d.options.clear()
        return c.hidden(d.typed, ":hidden:")
    if kind == "proof":
        body = write.paragraphs(title, _body(c, d))
        return _anchored(c, d, write.admonition(kind, None, body, "???" + "+" * (marker != "???")))
    return common.theorem(c, kind, title, d.label(), _body(c, d), marker, is_numbered=is_numbered)


def solution(c: Converter, d: Directive) -> str:
    is_folded = _marker(d, d.words("class")) == "???"
    if d.flag("hidden") or c.course.project.hides_solutions:
        d.options.clear()
        return c.hidden_solution(d.typed, "a solution", lambda: _body(c, d))
    exercise = roles.find(c, d.argument) if d.argument else None
    is_far = exercise and (exercise.page, exercise.anchor) != (c.page, c.last_exercise)
    title = f"Solution to {references.reference(c, exercise)}" if exercise and is_far else None
    if d.argument and not exercise:
        title = f"Solution to {references.unresolved(c, d.argument)}"
    return _anchored(c, d, c.solution(title, _body(c, d), is_folded=is_folded), "Solution")


def math(c: Converter, d: Directive) -> str:
    d.flag("nowrap")
    tex = write.trimmed(f"{d.argument}\n{d.body}")
    return common.equation(c, f"\n{tex}\n", d.label() or "".join(c.pending[:1]))


def image(c: Converter, d: Directive) -> str:
    keys = [key for key in ("alt", "width", "figwidth", "height", "align") if key in d.options]
    attributes = Attributes(values={key: d.text(key) for key in keys})
    picture, url = common.image(c, d.argument, "", attributes), d.text("target")
    picture = write.link(picture, url) if url else picture
    return picture if d.name != "image" else _anchored(c, d, write.paragraphs(picture, _body(c, d)))


def figure(c: Converter, d: Directive) -> str:
    """The first paragraph is the caption. With no argument, the last is, after the content."""
    text, name = _body(c, d), d.label()
    if d.name == "figure-md" or not d.argument:
        body, _, caption = text.rpartition("\n\n") if "\n\n" in text else (text, "", "")
        name, legend = name or d.argument, ""
    else:
        body = embed(c, d) if d.argument.startswith("#") else image(c, d)
        caption, _, legend = text.partition("\n\n")
    if caption and not name and not c.pending:
        name = common.unnamed(c, "fig", d.argument)
    return write.paragraphs(common.figure(c, body, caption, name), legend)


def embed(c: Converter, d: Directive) -> str:
    return roles.embedded(c, d.argument.removeprefix("#"))


def frame(c: Converter, d: Directive) -> str:
    sites = {"youtube": "https://youtu.be/", "vimeo": "https://vimeo.com/"}
    url = d.argument if "/" in d.argument else sites.get(d.name, "") + d.argument
    url, title = references.new_address(c, url), d.text("title", "alt")
    body = (
        write.video(url, title) if d.name == "video" else write.iframe(url, title, d.text("height"))
    )
    return common.figure(c, body, _body(c, d), d.label())


def diagram(c: Converter, d: Directive) -> str:
    body = write.fence("mermaid", write.trimmed(d.body))
    return common.figure(c, body, c.inline(d.text("caption")), d.label())


def not_run(c: Converter, d: Directive) -> str:
    """Code for a Sphinx extension, or reStructuredText."""
    if re.search(r"\b(?:only|ifconfig|solution|todo)::", d.body) or _RST_COMMENT.search(d.body):
        return c.hidden(d.typed, "it may hold hidden text")
    c.note(UNKNOWN if d.name == "eval-rst" else NOT_RUN, f"{{{d.name}}}")
    language = {"eval-rst": "rst", "graphviz": "dot", "tikz": "latex"}.get(d.name, "text")
    shown = write.fence(language, write.trimmed(f"{d.argument}\n{d.body}"))
    return _anchored(c, d, write.paragraphs(shown, c.inline(d.text("caption"))))


def raw(c: Converter, d: Directive) -> str:
    if "html" not in d.argument.split():
        return c.hidden(d.typed, "not for HTML")
    if (name := d.text("file")) and (path := includes.find_file(c, name)):
        return includes.snippet(c, path)
    return write.raw_html(common.html(c, d.body))


def only(c: Converter, d: Directive) -> str:
    if d.name == "only" and _holds(d.argument, c.course.project.conditions):
        return _body(c, d)
    reason = f"{d.name} {d.argument}".strip()
    if re.search("solution|answer", reason) and "not " not in reason:
        return c.hidden_solution(d.typed, reason, lambda: _body(c, d))
    return c.hidden(d.typed, reason)


def _holds(expression: str, tags: set[str]) -> bool:
    """Sphinx's `html and not (draft or latex)`. One that cannot be read does not hold."""

    def value(node: ast.expr) -> bool:
        match node:
            case ast.Name(id=tag):
                return tag in tags
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return not value(operand)
            case ast.BoolOp(op=operator, values=parts):
                return (all if isinstance(operator, ast.And) else any)(map(value, parts))
        raise SyntaxError

    try:
        return value(ast.parse(expression, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def for_staff(c: Converter, d: Directive) -> str:
    d.options.clear()
    return c.hidden(d.typed, d.name)


def index(c: Converter, d: Directive) -> str:
    entry = write.one_line(f"{d.argument}\n{d.body}")
    c.note(INDEX, entry)
    c.pending += filter(None, [d.label()])
    return write.comment(f"index entry: {entry}")


def glossary(c: Converter, d: Directive) -> str:
    """As a definition list, which Sphinx also takes without the colons."""
    d.flag("sorted")
    lines: list[str] = []
    is_first = True
    for number, line in enumerate(write.trimmed(d.body).split("\n")):
        if line[:1].strip() and line[0] != ":":
            c.at = below(d.at, number)
            anchor = c.own_label(f"term-{references.without_links(line.strip())}")
            lines += [""] * (not is_first and bool(lines[-1]))
            line, is_first = f"{line.strip()} {{#{anchor}}}", True
        elif line.strip():
            marker = ":   " if is_first or line[0] == ":" else "    "
            line, is_first = marker + re.sub(r"^:\s+|^ {1,4}|^\t", "", line), False
        lines.append(line)
    if c.depth == 1 and "glossary" in f"{c.page.title} {c.page.source}".lower():
        c.page.kind = "glossary"
    return c.blocks("\n".join(lines), d.at)


def bibliography(c: Converter, d: Directive) -> str:
    d.text("style")
    is_local = "docname" in d.text("filter") or d.name == "footbibliography"
    return r"\bibliography" if is_local else common.full_bibliography(c)


def contents(c: Converter, d: Directive) -> str:
    is_local = d.name == "contents" or d.text("context", "kind") in ("page", "section")
    return "[TOC]" if is_local else "<!-- roadmap -->"


def tab(c: Converter, d: Directive) -> str:
    title = c.inline(d.argument)
    if names_a_solution(title):
        c.publish_solutions()
    return write.tab(title, _anchored(c, d, _body(c, d), title))


def tab_set(c: Converter, d: Directive) -> str:
    return _anchored(c, d, _body(c, d))


def code_tabs(c: Converter, d: Directive) -> str:
    blocks = parse(c.parser, d.body.split("\n"))
    titles = (re.sub(r"\{.*\}", "", block.token.info).strip() or "Code" for block in blocks)
    bodies = (c.blocks(block.text, below(d.at, block.start)) for block in blocks)
    return write.paragraphs(*map(write.tab, titles, bodies))


def card(c: Converter, d: Directive) -> str:
    title, url = c.inline(d.argument), d.text("link", "url")
    if url:
        target = roles.find(c, url) if d.text("link-type") else references.find_address(c, url)
        title = references.reference(c, target, title) if target else write.link(title or url, url)
    picture = (file := d.text("img-top")) and common.image(c, file, "", Attributes())
    d.body = re.sub(r"(?m)^\^{3,}[ \t]*$", "", d.body)
    header, footer = c.inline(d.text("header")), c.inline(d.text("footer"))
    body = write.paragraphs(picture, header, _body(c, d), footer)
    return _anchored(c, d, c.titled("note", title, body), title)


def grid(c: Converter, d: Directive) -> str:
    d.options.clear()  # gutters and margins
    return write.element("div", {"class": "grid"}, _body(c, d))


def div(c: Converter, d: Directive) -> str:
    classes = [*d.argument.split(), *d.words("class")]
    if classes[:1] and classes[0] in ADMONITIONS:  # `:::note`
        d.name, d.argument = classes[0], d.argument.partition(" ")[2]
        return admonition(c, d)
    if "solution" in classes:
        return c.solution(None, _body(c, d), is_folded=False)
    attributes = common.element_attributes(c, Attributes(d.label(), classes))
    return write.element("div", attributes, _body(c, d))


def quotation(c: Converter, d: Directive) -> str:
    return write.quote(
        re.sub(r"(?m)^-{2,3} ", "— ", write.paragraphs(c.inline(d.argument), _body(c, d)))
    )


def button(c: Converter, d: Directive) -> str:
    text, target = write.one_line(_body(c, d)), roles.find(c, d.argument)
    return (
        references.reference(c, target, text)
        if target
        else write.link(text or d.argument, d.argument)
    )


def unknown(c: Converter, d: Directive) -> str:
    c.note(UNKNOWN, f"{{{d.name}}} {d.argument}")
    if not d.body.strip() and not d.argument:
        return _anchored(c, d, write.comment(d.typed))
    title = " ".join(filter(None, [d.name.capitalize(), c.inline(d.argument)]))
    return _anchored(c, d, c.titled("note", title, _body(c, d)), title)


# By name; the first pattern that matches counts.
DIRECTIVES: dict[str, Callable[[Converter, Directive], str]] = {
    r"code-cell": cells.code_cell,
    r"glue(?::\w*)?": cells.glued_block,
    r"code|code-block|sourcecode": code.code_block,
    r"literalinclude": code.literal_include,
    r"include": code.include,
    "|".join([*ADMONITIONS, "admonition|dropdown|toggle|topic|callout"]): admonition,
    r"margin|sidebar|aside": margin,
    r"(?:prf:|proof:)\w+|proof|exercise": theorem,
    r"solution": solution,
    r"math": math,
    r"image": image,
    r"figure|figure-md": figure,
    r"embed": embed,
    r"iframe|video|youtube|vimeo": frame,
    r"mermaid": diagram,
    r"table": tables.table,
    r"list-table": tables.list_table,
    r"csv-table": tables.csv_table,
    r"tab-?set|tabs": tab_set,
    r"tab-?item|tab|tabbed|group-tab": tab,
    r"tab-set-code": code_tabs,
    r"card|grid-item-card": card,
    r"grid|card-carousel|panels": grid,
    r"div|container|grid-item|hlist": div,
    r"epigraph|pull-quote|blockquote|highlights": quotation,
    r"rubric|centered": lambda c, d: _anchored(c, d, f"**{c.inline(d.argument)}**"),
    r"button|button-link|button-ref|link-button": button,
    r"glossary": glossary,
    r"(?:foot)?bibliography": bibliography,
    r"tableofcontents|table-of-contents|toctree|toc|contents": contents,
    r"index": index,
    r"raw(?::\w+)?": raw,
    r"only|ifconfig": only,
    r"raw-cell|todo|comment|meta|(?:instructor|teacher|speaker|hidden|private).*": for_staff,
    r"eval-rst|graphviz|tikz|plot|uml|plantuml|jupyter-execute|mdast|myst": not_run,
}


def has_hiding_class(c: Converter, d: Directive) -> bool:
    given = [d.options.get(key) for key in ("class", "class-container", "figclass")]
    given += [d.argument] * (d.name in ("div", "container"))
    return c.course.project.hides(re.findall(r"[\w-]+", as_text(given)))


def convert(c: Converter, d: Directive) -> str:
    if has_hiding_class(c, d):
        return c.hidden(d.typed, "its class")
    rule = next(
        (rule for names, rule in DIRECTIVES.items() if re.fullmatch(names, d.name)), unknown
    )
    name, at = d.name, c.at
    text = rule(c, d)
    c.at = at
    c.note_unused(name, d.options)
    return text
