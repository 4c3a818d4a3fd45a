"""Converts the HTML of a `PortableWriter` to the Markdown that Jupyter reads."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import ATX, MarkdownConverter

from mkcourse.markup.placeholders import CLOSE, OPEN, PLACEHOLDER

_ONLY_FOR_THE_SITE = ".footnote-backref, .linenos, .slider-live, script, style"

# markdownify escapes either too little, or so much that "Lesson 10." is hard to read.
_MARKS = re.compile(r"[\\`*$]|~(?=~)|(?<![^\W_])_|_(?![^\W_])|<(?=\S)|&(?=#?\w+;)|(?<=\])[(:]")
_OPENS_A_BLOCK = re.compile(r"^(?:[0-9]+(?=[.)]\s)|(?=[#+=-]+(?:\s|$)|>))")


def to_markdown(html: str) -> str:
    soup = BeautifulSoup(html, "html.parser")
    for element in soup.select(_ONLY_FOR_THE_SITE):
        element.extract()
    for diagram in soup.select(".course-diagram"):
        diagram.name, diagram.string = "pre", str(diagram["data-source"])
        diagram.wrap(soup.new_tag("div", attrs={"class": "language-mermaid"}))
    for element in soup.select("a.footnote-ref"):
        element.unwrap()
    for element in soup.select(".highlighttable"):
        element.replace_with(*element.select("pre"))
    for element in soup.select(".admonition"):
        element.name = "blockquote"
    for labels in soup.select(".tabbed-labels"):  # Jupyter has no tabs, so each gets a title
        tabs = labels.find_next_siblings(class_="tabbed-content")[0].find_all(recursive=False)
        for label, tab in zip(labels.select("label"), tabs, strict=False):
            label["class"] = "admonition-title"
            tab.insert(0, label)
    for element in soup.select("dd"):  # nor definition lists
        element.name = "div"
    for element in soup.select(".admonition-title, dt"):
        element.wrap(soup.new_tag("p"))
        element.name = "strong"
    code = list(_extract_code(soup))
    converter = _Converter(
        heading_style=ATX,
        bullets="-",
        sub_symbol="<sub>",
        sup_symbol="<sup>",
        keep_inline_images_in=["td", "th", "a"],
        table_infer_header=True,
    )
    lines = converter.convert_soup(soup).strip().split("\n")
    return "\n".join(_restore_code(line, code) for line in lines)


def _extract_code(soup: BeautifulSoup) -> Iterator[str]:
    """Yields each code element as Markdown, and leaves a placeholder: markdownify trims code."""
    pieces = soup.select("pre, code:not(pre *, summary *, svg *)")
    for number, element in enumerate(pieces):
        text, placeholder = element.get_text(), soup.new_tag("span")
        placeholder.string = f"{OPEN}{number}{CLOSE}"
        marks = max(["", *re.findall("`+", text)], key=len) + "`"
        if element.name == "pre":
            placeholder.name, marks = "p", marks.ljust(3, "`")
            lines = text.removesuffix("\n")
            yield f"{marks}{_language(element)}\n{lines}\n{marks}"
        else:
            text = text.replace("|", r"\|") if element.find_parent("table") else text
            padding = " " * bool(text.strip(" ") and {text[0], text[-1]} & {"`", " "})
            yield text and f"{marks}{padding}{text}{padding}{marks}".replace("\n", " ")
        element.replace_with(placeholder)


def _restore_code(line: str, code: Sequence[str]) -> str:
    """Puts code back for a line's placeholders, with the line's indentation and quote marks."""
    margin = re.sub("[^>]", " ", line.partition(OPEN)[0])
    return PLACEHOLDER.sub(lambda found: code[int(found[1])].replace("\n", f"\n{margin}"), line)


def _language(pre: Tag) -> str:
    classes = (name for element in (pre.parent, pre.code) if element for name in _classes(element))
    return next((n.removeprefix("language-") for n in classes if n.startswith("language-")), "")


def _escape_line_start(line: str) -> str:
    """Escapes the start of a line that Markdown would read as a heading, list or quote."""
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", line)


def _math(element: Tag) -> str:
    tex = element.get_text()
    return f"$$\n{tex}\n$$" if element.has_attr("display") else f"${tex}$"


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any) -> str:
        text = _MARKS.sub(r"\\\g<0>", text)
        first, *others = text.split("\n")
        text = "\n".join([first, *map(_escape_line_start, others)])
        return text.replace("|", r"\|") if "table" in parent_tags else text

    def convert_p(self, element: Tag, text: str, parent_tags: Any) -> str:
        return str(super().convert_p(element, _escape_line_start(text), parent_tags))  # type: ignore[misc]

    def convert_tex(self, element: Tag, text: str, parent_tags: Any) -> str:
        return _math(element)

    def convert_details(self, element: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n<details>\n{text.strip()}\n\n</details>\n\n"

    def convert_summary(self, element: Tag, text: str, parent_tags: Any) -> str:
        """A `<summary>` as HTML with TeX in it: Jupyter reads math there, but no other Markdown."""
        for formula in element.select("tex"):
            formula.replace_with(_math(formula).replace("<", r"\lt ").replace(">", r"\gt "))
        return f"<summary>{' '.join(element.decode_contents().split())}</summary>\n\n"

    def _as_html(self, element: Tag, text: str, parent_tags: Any) -> str:
        return str(element)

    convert_audio = convert_iframe = convert_svg = convert_video = convert_mark = _as_html


def _classes(element: Tag) -> list[str]:
    return list(element.get_attribute_list("class"))
