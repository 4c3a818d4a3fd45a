"""Our own syntax, as an author would type it."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any
from urllib.parse import parse_qs, urlsplit

from mkcourse.scaffold.yaml_text import dump

Row = Sequence[str]


def indent(text: str, margin: str = "    ") -> str:
    return "\n".join(margin + line if line else margin.rstrip() for line in text.split("\n"))


def trimmed(text: str) -> str:
    """Without the blank lines at either end."""
    return re.sub(r"\A(?:[ \t]*\n)+", "", text).rstrip()


def one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text.strip())


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(trimmed, texts)))


def admonition(kind: str, title: str | None, body: str, marker: str = "!!!", id: str = "") -> str:
    """`marker` is `???` for a block that is folded, and `???+` for one that can be."""
    header = f"{marker} {kind}" + (f' "{one_line(title)}"' if title is not None else "")
    return paragraphs(header + (f" {{#{id}}}" if id else ""), indent(trimmed(body)))


def tab(title: str, body: str) -> str:
    return paragraphs(f'=== "{one_line(title)}"', indent(trimmed(body)))


def quote(body: str) -> str:
    return indent(trimmed(body), "> ")


def comment(text: str) -> str:
    """Nothing in `text` can end it early, or be read as an include."""
    text = re.sub(r"--(?=!?>|8<)", "- -", trimmed(text))
    return f"<!--\n{text}\n-->" if "\n" in text else f"<!-- {text.strip()} -->"


def anchor(id: str) -> str:
    return f'<a id="{id}"></a>' if id else ""


def fence(info: str, code: str) -> str:
    marks = "`" * max([3, *(len(run) + 1 for run in re.findall(r"(?m)^\s*(`{3,})", code))])
    return f"{marks}{info}\n{code}\n{marks}" if code else f"{marks}{info}\n{marks}"


def code_span(code: str) -> str:
    marks = "`" * max([1, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{marks} {code} {marks}" if "`" in code else f"{marks}{code}{marks}"


def code_header(language: str, title: str = "", first_line: str = "", marked: str = "") -> str:
    """What follows the backticks of a block that is only shown."""
    options = {
        "title": one_line(title).replace('"', "'").replace("`", ""),
        "linenums": first_line,
        "hl_lines": marked,
    }
    given = [f'{key}="{value}"' for key, value in options.items() if value]
    return " ".join([language or "text" * bool(given), *given])


def cell_options(options: Mapping[str, Any]) -> list[str]:
    def value(item: Any) -> str:
        is_list = isinstance(item, list)
        return dump(item, flow=True) if is_list else dump({"k": item}, flow=False)[3:]

    single = {k: one_line(v) if isinstance(v, str) else v for k, v in options.items()}
    return [f"#| {key}: {value(item)}" for key, item in single.items()]


def attribute_list(id: str, classes: Sequence[str], values: Mapping[str, str]) -> str:
    parts = [f"#{id}"] * bool(id) + [f".{name}" for name in classes]
    for key, value in values.items():
        plain = one_line(value).replace('"', "”").replace("}", ")").replace("{", "(")
        parts.append(f'{key}="{plain}"')
    return f"{{{' '.join(parts)}}}" if parts else ""


def tag(name: str, attributes: Mapping[str, str]) -> str:
    given = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if value)
    return f"<{name}{given}>"


def element(name: str, attributes: Mapping[str, str], body: str) -> str:
    """An HTML element with Markdown blocks in it."""
    return paragraphs(tag(name, attributes)[:-1] + " markdown>", body, f"</{name}>")


def raw_html(html: str) -> str:
    """With no blank line, after which Markdown would be read."""
    html = textwrap.dedent(trimmed(html))
    return html if re.search("<pre|<textarea|<script", html) else re.sub(r"\n\s*\n", "\n", html)


def link(text: str, url: str, title: str = "") -> str:
    return f"[{text}](<{url}>{title})" if " " in url else f"[{text}]({url}{title})"


def captioned(kind: str, body: str, caption: str, id: str) -> str:
    """A figure or a table of any content. With no `id`, it has no number."""
    if not id:
        caption = caption and f"<figcaption markdown>{one_line(caption)}</figcaption>"
        return element("figure", {}, paragraphs(body, caption)) if caption else body
    rows = trimmed(body).split("\n")
    if kind == "table" and all("|" in row for row in rows):
        return paragraphs(body, f"Table: {one_line(caption)} {{#{id}}}")
    is_one_element = re.fullmatch(r'(?s)<(table|div class="grid")(?!.*\n<\1).*>', trimmed(body))
    if "\n\n" in trimmed(body) and not is_one_element:  # a caption takes only the block above it
        body = element("div", {}, body)
    return paragraphs(body, f"/// {kind}-caption | #{id}\n{trimmed(caption)}\n///")


def table(rows: Sequence[Row], *, has_header: bool = True, aligned: Row = ()) -> str:
    """A pipe table, or an HTML one if a cell holds more than a paragraph."""
    width = max(map(len, rows), default=0)
    rows = [[*map(trimmed, row), *[""] * (width - len(row))] for row in rows]
    if any(re.search(r"\n\s*\n|(?m:^(?:```|[-*+] |\d+\. |\$\$))", c) for row in rows for c in row):
        return _html_table(rows, has_header)
    cells = [[_table_cell(cell) for cell in row] for row in rows]
    header = cells.pop(0) if has_header and cells else [""] * width
    lines = [header, aligned or ["---"] * width, *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _table_cell(text: str) -> str:
    text = one_line(text.replace("\\\n", "<br>"))
    return re.sub(r"`[^`]*`|\$[^$]*\$|\\\||(\|)", lambda x: "\\|" if x[1] else x[0], text)


def _html_table(rows: Sequence[Row], has_header: bool) -> str:
    lines = ["<table markdown>"]
    for number, row in enumerate(rows):
        name = "th" if has_header and not number else "td"
        cells = (f'<{name} markdown="block">\n\n{cell}\n\n</{name}>' for cell in row)
        lines += ["<tr markdown>", *cells, "</tr>"]
    return "\n".join([*lines, "</table>"])


def iframe(url: str, title: str = "", height: str = "") -> str:
    pixels = re.fullmatch(r"(\d+)(?:px)?", height)
    values = {"src": _player(url), "title": title, "height": pixels and int(pixels[1])}
    return fence(
        "iframe",
        "\n".join(f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in values.items() if v),
    )


def is_video_file(url: str) -> bool:
    return url.lower().partition("?")[0].endswith((".mp4", ".webm", ".ogv", ".mov", ".m4v"))


def video(url: str, title: str = "") -> str:
    if not is_video_file(url):
        return iframe(url, title)
    return tag("video", {"src": url, "title": title})[:-1] + " controls></video>"


def _player(url: str) -> str:
    """YouTube and Vimeo let only their players' addresses be framed."""
    if found := re.match(
        r"https?://(?:youtu\.be/|(?:\w+\.)?youtube\.com/(?:watch\?.*?v=|shorts/))([\w-]+)", url
    ):
        start = "".join(parse_qs(urlsplit(url).query).get("t", [])[:1]).rstrip("s")
        return f"https://www.youtube.com/embed/{found[1]}" + f"?start={start}" * bool(start)
    return re.sub(
        r"^https?://(?:www\.)?vimeo\.com/(\d+)", r"https://player.vimeo.com/video/\1", url
    )
