"""What each role becomes, and MyST's own forms of link."""

import re
from collections.abc import Callable
from html import escape
from urllib.parse import quote, unquote

from mkcourse.scaffold.importing.course import Target
from mkcourse.scaffold.importing.markup import common, references, write
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.myst import cells
from mkcourse.scaffold.importing.markup.spans import Span
from mkcourse.scaffold.importing.report import INDEX, UNKNOWN
from mkcourse.scaffold.importing.source_tree import beside

Role = Callable[[Converter, str], str]

_CITED = re.compile(r"\s*(?:\{([^{}]*)\})?\s*([^{},;\s]+)\s*(?:\{([^{}]*)\})?\s*[,;]?")
_SERVICES = {"doi": "https://doi.org/", "wiki": "https://en.wikipedia.org/wiki/"}


def _text_and_target(c: Converter, content: str) -> tuple[str, str]:
    """`text <target>`, or `target`."""
    found = re.fullmatch(r"(.*?)\s*<([^<>]+)>\s*", content, re.DOTALL)
    return (found[1].strip(), found[2].strip()) if found else ("", content.strip())


def find(c: Converter, name: str) -> Target | None:
    """A label, a page or a heading."""
    labels = c.course.labels
    if found := labels.find(name, c.page) or labels.find(f"equation-{name}", c.page):
        return found
    page = c.course.page_at(beside(c.page.source, name)) or c.course.page_at(name)
    return references.page_target(page) if page else labels.find_heading(name, c.page)


def _elsewhere(c: Converter, name: str, text: str, suffix: str) -> str:
    """A page of a site that the project names, or else nothing that can be found."""
    site, _, path = name.partition(":")
    if not (base := c.course.project.other_sites.get(site)):
        return references.unresolved(c, name, text)
    return write.link(text or path, f"{base.rstrip('/')}/{path.lstrip('/')}{suffix}")


def _doc(c: Converter, content: str) -> str:
    text, name = _text_and_target(c, content)
    if page := c.course.page_at(beside(c.page.source, name)):
        return references.reference(c, references.page_target(page), text)
    return _elsewhere(c, name, text, ".html")


def _to_label(written: Callable[[Converter, Target, str], str]) -> Role:
    def role(c: Converter, content: str) -> str:
        text, name = _text_and_target(c, content)
        target = find(c, name)
        return written(c, target, text) if target else references.unresolved(c, name, text)

    return role


def _ref(c: Converter, target: Target, text: str) -> str:
    if re.search(r"%s|\{number\}|\{name\}", text):
        return numbered(c, target, text)
    is_captioned = target.kind in ("figure", "table") and c.course.project.tool == "Jupyter Book"
    return references.reference(
        c, target, text or references.without_links(target.title) * is_captioned
    )


def numbered(c: Converter, target: Target, text: str) -> str:
    """`text` may have `%s` or `{number}`, and `{name}`."""
    text = text.replace("{number}", "%s").replace("{name}", target.title)
    if target.kind == "page" and text.lower() in ("", "chapter %s"):
        return references.chapter(c, target)
    if text.lower() in ("", f"{target.kind} %s") and target.kind != "section":
        return references.reference(c, target)
    if "%s" in text:
        return text.replace("%s", references.number(c, target))
    return references.reference(c, target, text)


def _equation(c: Converter, target: Target, text: str) -> str:
    return numbered(c, target, text) if text else references.number(c, target, in_parentheses=True)


def _term(c: Converter, content: str) -> str:
    text, name = _text_and_target(c, content)
    if target := c.course.labels.find(f"term-{name}", c.page):
        return references.reference(c, target, text or name)
    return references.unresolved(c, name, text or name)


def _citation(form: str) -> Role:
    """`form` is "[", "[-", "" or "-": what stands before the `@`."""

    def role(c: Converter, content: str) -> str:
        cited = []
        for before, key, after in _CITED.findall(content):
            key = key if re.fullmatch(r"\w+(?:[:./-]\w+)*", key) else f"{{{key}}}"
            locator = after and (f", {after}" if form.startswith("[") else f" [{after}]")
            cited.append(f"{before} {form.lstrip('[')}@{key}{locator}".lstrip())
        return f"[{'; '.join(cited)}]" if form.startswith("[") else ", ".join(cited)

    return role


def _download(c: Converter, content: str) -> str:
    text, name = _text_and_target(c, content)
    return write.link(text or name.rpartition("/")[2], references.new_address(c, name))


def _abbreviation(c: Converter, content: str) -> str:
    found = re.fullmatch(r"(.*?)\s*\((.*)\)\s*", content)
    return f'<abbr title="{escape(found[2])}">{found[1]}</abbr>' if found else content


def _index(c: Converter, content: str) -> str:
    text, entry = _text_and_target(c, content)
    c.note(INDEX, entry)
    return f"{text}{write.comment(f'index entry: {entry}')}" if text else entry.lstrip("!")


def _icon(c: Converter, content: str) -> str:
    c.note(UNKNOWN, f"the icon {content}")
    return write.comment(f"icon: {content}")


def _in_tag(name: str, **attributes: str) -> Role:
    return lambda c, content: f"{write.tag(name, attributes)}{c.inline(content)}</{name}>"


def _as_code(c: Converter, content: str) -> str:
    text, name = _text_and_target(c, content)
    return write.code_span(text or (name.rpartition(".")[2] if name[:1] == "~" else name))


# By name; the first pattern that matches counts.
ROLES: dict[str, Role] = {
    r"doc|std:doc": _doc,
    r"ref|std:ref|any|prf:ref|proof:ref": _to_label(_ref),
    r"numref|std:numref": _to_label(numbered),
    r"eq|math:numref": _to_label(_equation),
    r"term": _term,
    r"(?:foot)?cite:(?:c?ts?|author\w*)": _citation(""),
    r"cite:year": _citation("-"),
    r"cite:yearpar": _citation("[-"),
    r"(?:foot)?cite(?::\w+)?": _citation("["),
    r"download": _download,
    r"math|m": lambda c, content: f"${content.strip()}$",
    r"chem|chemicalformula": lambda c, content: rf"$\ce{{{content}}}$",
    r"eval": cells.inline_value,
    r"glue(?::\w*)?": cells.glued_text,
    r"abbr|abbreviation": _abbreviation,
    r"index": _index,
    r"sub|subscript": _in_tag("sub"),
    r"sup|superscript": _in_tag("sup"),
    r"kbd|keyboard": lambda c, content: f"<kbd>{escape(content)}</kbd>",
    r"u|underline": _in_tag("u"),
    r"del|delete|strike": _in_tag("del"),
    r"sc|smallcaps": _in_tag("span", style="font-variant: small-caps"),
    r"emphasis|dfn|title-reference": lambda c, content: f"*{content}*",
    r"strong|guilabel|menuselection|bdg(?:-(?!link|ref)[\w-]+)?": lambda c, content: (
        f"**{content}**"
    ),
    r"fa[bsr]?|fa-\w+|octicon|material-\w+": _icon,
    r"span": lambda c, content: c.inline(content),
    r"raw-html": lambda c, content: common.html(c, content),
    r"raw[:-](?:la)?tex|raw:typ(?:st)?": lambda c, content: c.hidden(content, "not for HTML"),
    r"pep": lambda c, content: f"[PEP {content}](https://peps.python.org/pep-{content:0>4}/)",
    r"code|literal|file|samp|command|program|envvar|option": lambda c, text: write.code_span(text),
    r"(?:py:)?(?:func|class|meth|mod|attr|obj|data|exc|const)": _as_code,
}


def role(c: Converter, span: Span) -> str:
    name = re.sub(r"^external(?:\+[\w-]+)?:", "", span["name"].lower())
    content = span.token.content
    if rule := next((rule for names, rule in ROLES.items() if re.fullmatch(names, name)), None):
        return rule(c, content)
    c.note(UNKNOWN, span.text)
    return write.code_span(content)


def link(c: Converter, span: Span) -> str:
    """A link may name a label, a page with no suffix, or a service such as `doi:`."""
    parts = span.token.meta
    if parts["marker"] == "^":
        return span.text
    if parts["marker"] and parts.get("url", "").startswith("#"):
        return embedded(c, parts["url"][1:], c.inline(parts["text"]))
    if parts["marker"] or "url" not in parts:
        return common.link(c, span)
    return _special_link(c, parts["url"], parts["text"]) or common.link(c, span)


def embedded(c: Converter, name: str, text: str = "") -> str:
    """Only a cell's output can be shown in two places. Anything else gets a link."""
    if not (target := c.course.labels.find(name, c.page)):
        return references.unresolved(c, name, text)
    if target.anchor in target.page.cell_labels:
        return f"![[{target.page.id}#{target.anchor}]]"
    c.note(UNKNOWN, f"an embed of #{name}")
    return references.reference(c, target, text)


def autolink(c: Converter, span: Span) -> str | None:
    return _special_link(c, span.text[1:-1], "")


def _special_link(c: Converter, url: str, typed: str) -> str | None:
    scheme, _, rest = url.partition(":")
    name = unquote(rest if scheme in ("project", "path") else url)
    target = c.course.labels.find(name.removeprefix("#"), c.page)
    if not target and re.fullmatch(r"#?[^./#]+", name) and scheme not in (*_SERVICES, "xref"):
        target = find(c, name.removeprefix("#"))
    if target:
        is_bare = not typed and target.kind == "equation"
        return _equation(c, target, "") if is_bare else _linked(c, target, c.inline(typed))
    if (
        re.fullmatch(r"[\w-]+", name)
        and not c.course.tree.file(beside(c.page.source, name)).exists()
    ):
        return references.unresolved(c, name, c.inline(typed))
    if scheme in _SERVICES:
        return write.link(c.inline(typed) or rest, _SERVICES[scheme] + quote(unquote(rest)))
    if scheme in ("xref", "inv"):
        return _elsewhere(c, re.sub(r"(?=[/#])", ":", rest, count=1), c.inline(typed), "")
    if scheme in ("project", "path"):
        target = references.find_address(c, rest)
        text = c.inline(typed)
        return _linked(c, target, text) if target else write.link(text or rest, rest)
    return None


def _linked(c: Converter, target: Target, text: str) -> str:
    return (
        numbered(c, target, text)
        if re.search(r"%s|\{n\w+\}", text)
        else references.reference(c, target, text)
    )


def mention(c: Converter, span: Span) -> str | None:
    """mystmd's `@label` and `@DOI`, alone or in brackets. Any other key is a citation here too."""
    if c.course.project.tool != "MyST":
        return None
    name = span["name"] or span["bracketed"]
    if target := c.course.labels.find(name, c.page):
        return _linked(c, target, "")
    return write.link(f"doi:{name}", _SERVICES["doi"] + name) if name.startswith("10.") else None
