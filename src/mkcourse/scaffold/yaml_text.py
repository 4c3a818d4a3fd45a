"""Edits a YAML file's text in place, so that all else in it stays as its author typed it."""

import math
import re
import textwrap
from dataclasses import dataclass
from typing import Any

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode

_NULL, _MAP, _SEQ = (f"tag:yaml.org,2002:{name}" for name in ("null", "map", "seq"))


@dataclass(frozen=True)
class Tagged:
    """A value such as `!ENV NAME`, which is never evaluated."""

    node: Node


class _Reader(yaml.SafeLoader):
    """Reads a value with an unknown tag as `Tagged`."""


class _Locator(yaml.SafeLoader):
    """Gives an alias a node with its own position in the text, not its anchor's."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        event, node = self.peek_event(), super().compose_node(parent, index)  # type: ignore[no-untyped-call]
        is_alias = isinstance(event, yaml.AliasEvent)
        return ScalarNode("!alias", "", event.start_mark, event.end_mark) if is_alias else node


class _Writer(yaml.SafeDumper):
    """Indents a list under its key."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


_Reader.add_multi_constructor("", lambda _, tag, node: Tagged(node))
_Writer.add_representer(Tagged, lambda _, tagged: tagged.node)


def dump(value: Any, *, flow: bool) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": math.inf}
    return str(yaml.dump(value, None, _Writer, default_flow_style=flow, **options)).rstrip()


class YamlText:
    """A YAML mapping's `text` and `data`. Raises `yaml.YAMLError` if the text is not YAML."""

    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._read(text)

    def has_list(self, key: str) -> bool:
        """Whether a top-level key has a list typed out, and not an alias of one."""
        node = _entry(self._root, key)[1]
        return bool(node and node.tag == _SEQ)

    def append(self, key: str, item: Any) -> None:
        self._add(_entry(self._root, key)[1], [item])

    def put(self, path: tuple[str, ...], value: Any) -> None:
        """Sets the value at a path of keys, and adds any key on the way that is missing."""
        parent, (name, *rest) = self._root, path
        key, node = _entry(parent, name)
        while rest and node and node.tag == _MAP:
            parent, name = node, rest.pop(0)
            key, node = _entry(parent, name)
        for inner in reversed(rest):
            value = {inner: value}
        if rest and (node.tag != _NULL if key else _entry(parent, "<<")[0]):
            raise yaml.YAMLError(f"`{name}` is not typed out as a mapping")
        if not key:
            self._add(parent, {name: value})
        else:
            self._splice(key.end_mark.index, self._end(node), f": {dump([value], flow=True)[1:-1]}")

    def _read(self, text: str) -> None:
        self.data, self._root = yaml.load(text, _Reader), yaml.compose(text, _Locator)
        self.text = text

    def _splice(self, start: int, end: int, text: str) -> None:
        self._read(self.text[:start] + text.replace("\n", self._newline) + self.text[end:])

    def _add(self, parent: Any, entries: dict[str, Any] | list[Any]) -> None:
        """Adds entries at the end of a mapping or list, in its style."""
        if parent.flow_style:
            at = self._end(_last(parent)) if parent.value else parent.end_mark.index - 1
            return self._splice(at, at, ", " * bool(parent.value) + dump(entries, flow=True)[1:-1])
        at, gap = self.text.find("\n", self._end(parent)) + 1 or len(self.text), ""
        if parent is self._root:
            at, gap = len(self.text), "" if re.search(r"\n\r?\n\Z", self.text) else "\n"
        lines = textwrap.indent(dump(entries, flow=False), self._indent(parent))
        return self._splice(at, at, "\n" * (self.text[at - 1] != "\n") + f"{gap}{lines}\n")

    def _end(self, node: Any) -> int:
        """Where a node's text ends. A block's `end_mark` is past the comments that follow it."""
        if isinstance(node, CollectionNode) and not node.flow_style:
            return self._end(_last(node))
        return len(self.text[: node.end_mark.index].rstrip())

    def _indent(self, block: Any) -> str:
        """The spaces before a block's first key or dash."""
        if isinstance(block, MappingNode):
            return " " * int(block.value[0][0].start_mark.column)
        return str(re.findall(r"(?m)^( *)-", self.text[: block.value[0].start_mark.index])[-1])


def _last(collection: Any) -> Any:
    """The node of a list's last item, or of a mapping's last value."""
    return collection.value[-1][1] if isinstance(collection, MappingNode) else collection.value[-1]


def _entry(parent: Node | None, name: str) -> tuple[Any, Any]:
    """The nodes of a key and its value. Of two keys with one name, the last counts."""
    pairs = parent.value if isinstance(parent, MappingNode) else []
    return next(((key, value) for key, value in reversed(pairs) if key.value == name), (None, None))
