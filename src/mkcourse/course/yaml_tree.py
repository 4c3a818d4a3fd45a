"""Reads YAML into a tree that keeps every scalar as typed, and the line of every value."""

import re
from dataclasses import dataclass, replace
from typing import Any

import yaml

from mkcourse.course.source import SourceSpan
from mkcourse.files import OVER_LIMIT
from mkcourse.findings import InputError, Location, Rule

BAD_YAML = Rule("bad-yaml", "error", "Front matter or a YAML block cannot be read.")
BAD_VALUE = Rule("bad-value", "error", "A key or setting has a value that it cannot take.")

MAX_DEPTH = 32
MAX_VALUES = 10_000
NULL, MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"
_NO_SPACE = re.compile(r"^[\w-]+:(?=\S)(?!\S*:\s)", re.MULTILINE)  # `og:title: A` is a key


@dataclass(frozen=True, slots=True)
class YamlValue:
    """A YAML value. In a mapping, `location` is that of its key, and `start` that of its text."""

    data: "str | list[YamlValue] | dict[str, YamlValue]"
    location: Location
    start: Location

    def error(self, message: str, hint: str = "") -> InputError:
        """A `bad-value` error at this value, for the caller to raise."""
        return InputError(BAD_VALUE.at(self.location, message, hint))

    def text(self) -> str:
        if not isinstance(self.data, str):
            hint = 'If it holds a colon or starts with a bracket, put it in "quotes".'
            raise self.error("This should be text.", hint)
        return self.data.strip()

    def items(self) -> "list[YamlValue]":
        """A list's items; one value typed without brackets is a list of one."""
        if isinstance(self.data, list):
            return [item for item in self.data if item.data]
        return [self] if self.data else []

    def mapping(self) -> "dict[str, YamlValue]":
        if isinstance(self.data, dict):
            return self.data
        if self.data:
            raise self.error("This should be a mapping.", "Write `key: value` pairs, with a space.")
        return {}

    def inline(self) -> SourceSpan:
        return SourceSpan(self.text(), self.start, "inline")


class _Loader(yaml.CSafeLoader):
    """Leaves a day that does not exist as text, for its reader to report at its line."""


def _timestamp(loader: _Loader, node: yaml.ScalarNode) -> Any:
    try:
        return loader.construct_yaml_timestamp(node)
    except ValueError:
        return node.value


_Loader.add_constructor("tag:yaml.org,2002:timestamp", _timestamp)


def read_yaml(text: str, start: Location) -> tuple[YamlValue, Any]:
    """The document as a `YamlValue`, and also as plain Python data. Raises `InputError`."""
    try:
        _check_limits(text, start)
        loader = _Loader(text)
        node = loader.get_single_node()
        if node is None:
            return YamlValue("", start, start), None
        return _tree(node, start), loader.construct_document(node)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        context = getattr(error, "context", None) or ""
        if any(word in context for word in ("flow", "quoted", "simple key")):
            mark = getattr(error, "context_mark", mark)  # where what was never closed began
        message = f"This is not valid YAML: {getattr(error, 'problem', error)}."
        hint = "Put a value in 'quotes' if it holds a colon, an @, a backslash or brackets."
        if re.search(r"^ *\t", text, re.MULTILINE):
            hint = "Indent with spaces, not tabs."
        line = mark.line if mark else 0
        if (tight := _NO_SPACE.search(text)) and text.count("\n", 0, tight.start()) <= line:
            line, hint = text.count("\n", 0, tight.start()), f"Put a space after `{tight[0]}`."
        raise InputError(BAD_YAML.at(_at(start, line), message, hint)) from None


def _at(start: Location, offset: int) -> Location:
    return replace(start, line=(start.line or 1) + offset)


def _check_limits(text: str, start: Location) -> None:
    """Raises `InputError` if the YAML would be too deep or too large with its aliases expanded."""
    count = 0
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, _Loader):
        count += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
            sizes[event.anchor] = MAX_VALUES  # an alias inside its own anchor never ends
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = count - before
        if len(opened) > MAX_DEPTH or count > MAX_VALUES:
            message = f"This YAML is over the limit of {MAX_DEPTH} levels or {MAX_VALUES:,} values."
            raise InputError(OVER_LIMIT.at(start, message, "Use fewer aliases and less nesting."))


def _tree(node: yaml.Node, start: Location) -> YamlValue:
    here = _at(start, node.start_mark.line)
    if isinstance(node, yaml.ScalarNode):
        text_start = _at(here, 1) if node.style in ("|", ">") else here
        return YamlValue("" if node.tag == NULL else node.value, here, text_start)
    if isinstance(node, yaml.SequenceNode):
        return YamlValue([_tree(item, start) for item in node.value], here, here)
    merged: dict[str, YamlValue] = {}
    own: dict[str, YamlValue] = {}
    for key, value in node.value:
        name, at = str(key.value), _at(start, key.start_mark.line)
        if key.tag == MERGE:
            for other in _tree(value, start).items():
                merged = other.mapping() | merged
        elif name in own:
            raise InputError(BAD_YAML.at(at, f"`{name}` is given twice.", "Keep one of the two."))
        else:
            own[name] = replace(_tree(value, start), location=at)
    return YamlValue(merged | own, here, here)
