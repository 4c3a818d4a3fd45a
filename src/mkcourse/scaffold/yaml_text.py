"""Edits a YAML file's text in place, so that all else in it stays as its author typed it."""

import math
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

_NULL, _MAP, _SEQ = (f"tag:yaml.org,2002:{name}" for name in ("null", "map", "seq"))


class NotEditable(Exception):
    """Its argument is the key whose value is in the way."""


@dataclass(frozen=True)
class Tagged:
    """A value such as `!ENV NAME`, which is never evaluated."""

    node: Node


class _Reader(yaml.SafeLoader):
    pass


class _Locator(yaml.SafeLoader):
    def compose_node(self, parent: Any, index: Any) -> Any:
        """An alias has its own place in the text, not that of its anchor."""
        event, node = self.peek_event(), super().compose_node(parent, index)  # type: ignore[no-untyped-call]
        is_alias = isinstance(event, yaml.AliasEvent)
        return ScalarNode("!alias", "", event.start_mark, event.end_mark) if is_alias else node


class _Writer(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


_Reader.add_multi_constructor("", lambda _, tag, node: Tagged(node))
_Writer.add_representer(Tagged, lambda _, tagged: tagged.node)


def dump(value: Any, *, flow: bool) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": math.inf}
    return str(yaml.dump(value, None, _Writer, default_flow_style=flow, **options)).rstrip()


class YamlText:
    """A path is a tuple of keys. Raises `yaml.YAMLError` if the text is not YAML."""

    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._read(text)

    def size(self, key: str) -> int | None:
        """Of the list or mapping that is typed out at a top-level key, if one is."""
        node = _entry(self._root, key)[1]
        return len(node.value) if node and node.tag in (_MAP, _SEQ) else None

    def put(self, path: tuple[str, ...], value: Any) -> None:
        """Where there is no key yet, or one with a single value. Adds any keys on the way."""
        holder, (name, *rest) = self._root, path
        key, node = _entry(holder, name)
        while rest and node and node.tag == _MAP:
            holder, name = node, rest.pop(0)
            key, node = _entry(holder, name)
        for inner in reversed(rest):
            value = {inner: value}
        if not key:
            self._add(holder, {name: value})
        elif rest and node.tag != _NULL:
            raise NotEditable(name)
        else:
            self._replace(holder, key, node, value)

    def append(self, key: str, item: Any) -> None:
        self._add(_entry(self._root, key)[1], [item])

    def remove(self, key: str, index: int) -> None:
        """Takes an entry from the list or mapping at a top-level key. Comments stay."""
        name, holder = _entry(self._root, key)
        spans = self._spans(holder)
        start, end = spans[index]
        if holder.flow_style:
            if index + 1 < len(spans):
                end = spans[index + 1][0]
            elif index:
                start = spans[index - 1][1]
            else:
                end = holder.end_mark.index - 1
            return self._splice(start, end, "")
        start, end = self._entry_line(holder, start), self._line_end(end)
        text = "".join(f"{self._indent(holder)}{each}\n" for each in self._comments(start, end))
        text = self.text[:start] + text.replace("\n", self._newline) + self.text[end:]
        if len(spans) == 1:
            colon = text.index(":", name.end_mark.index) + 1
            colon = max(colon, self._properties_end(holder))
            text = f"{text[:colon]} {'{}' if holder.tag == _MAP else '[]'}{text[colon:]}"
        return self._read(text)

    def _read(self, text: str) -> None:
        self.data, self._root = yaml.load(text, _Reader), yaml.compose(text, _Locator)
        self.text = text

    def _splice(self, start: int, end: int, text: str) -> None:
        self._read(self.text[:start] + text.replace("\n", self._newline) + self.text[end:])

    def _add(self, holder: Any, entries: dict[str, Any] | list[Any]) -> None:
        spans = self._spans(holder)
        if holder.flow_style:
            at = spans[-1][1] if spans else holder.end_mark.index - 1
            return self._splice(at, at, ", " * bool(spans) + dump(entries, flow=True)[1:-1])
        is_root = holder is self._root
        at = len(self.text) if is_root else self._line_end(spans[-1][1])
        gap = "\n" * (is_root and not re.search(r"\n\r?\n\Z", self.text))
        lines = textwrap.indent(dump(entries, flow=False), self._indent(holder))
        return self._splice(at, at, "\n" * (self.text[at - 1] != "\n") + f"{gap}{lines}\n")

    def _replace(self, holder: Any, key: Any, node: Any, value: Any) -> None:
        start, end = node.start_mark.index, self._end(node)
        if holder.flow_style or not isinstance(value, dict | list) or not value:
            return self._splice(key.end_mark.index, end, f": {dump([value], flow=True)[1:-1]}")
        lines = textwrap.indent(dump(value, flow=False), self._indent(holder) + "  ")
        comment = self.text[end : self._line_end(end)].rstrip()
        start = len(self.text[:start].rstrip(" "))
        return self._splice(start, self._line_end(end), f"{comment}\n{lines}\n")

    def _spans(self, holder: Any) -> list[tuple[int, int]]:
        pairs = holder.value if holder.tag == _MAP else zip(holder.value, holder.value, strict=True)
        return [(first.start_mark.index, self._end(last)) for first, last in pairs]

    def _end(self, node: Any) -> int:
        """A block's own end mark is past the comments that follow it."""
        if isinstance(node, CollectionNode) and not node.flow_style:
            return self._end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
        return len(self.text[: node.end_mark.index].rstrip())

    def _properties_end(self, node: Any) -> int:
        anchor = re.compile(r"&\S+").match(self.text, node.start_mark.index)
        return anchor.end() if anchor else 0

    def _entry_line(self, holder: Any, start: int) -> int:
        """An item's dash may be on a line above it."""
        if isinstance(holder, SequenceNode):
            return list(re.finditer(r"^ *-(?!\S)", self.text[:start], re.M))[-1].start()
        return self.text.rfind("\n", 0, start) + 1

    def _line_end(self, index: int) -> int:
        return self.text.find("\n", index) + 1 or len(self.text)

    def _indent(self, holder: Any) -> str:
        line = self.text[self._entry_line(holder, self._spans(holder)[0][0]) :]
        return line[: len(line) - len(line.lstrip(" "))]

    def _comments(self, start: int, end: int) -> Iterator[str]:
        text = list(self.text)
        for token in yaml.scan(self.text):
            if isinstance(token, yaml.ScalarToken):
                first, last = token.start_mark.index, token.end_mark.index  # type: ignore[union-attr]
                text[first:last] = " " * (last - first)
        yield from re.findall(r"#[^\r\n]*", "".join(text[start:end]))


def _entry(holder: Node | None, name: str) -> tuple[Any, Any]:
    """The nodes of a key and its value. Of two keys with one name, the last counts."""
    pairs = holder.value if isinstance(holder, MappingNode) else []
    return next(((key, value) for key, value in reversed(pairs) if key.value == name), (None, None))
