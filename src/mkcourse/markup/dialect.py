"""All that rendering depends on, other than the page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_PURE_CODE = re.compile(r"(markdown|material|pymdownx)\.(?!b64)")


@dataclass(frozen=True)
class Dialect:
    extensions: Sequence[Any]
    configs: Mapping[str, Mapping[str, Any]]
    macros: Mapping[str, str]
    words: Mapping[str, str]
    templates: Path | None
    directives: tuple[str, ...] = ()  # names that `<!-- name -->` may have
    publish_solutions: bool = False

    @property
    def is_pure(self) -> bool:
        """Whether pages can be cached: an extension that we do not know might read any file."""
        return all(map(_is_pure_extension, self.extensions)) and all(_pure_values(self.configs))


def short_name(extension: Any) -> Any:
    """`markdown.extensions.toc` and `toc` are one extension."""
    is_name = isinstance(extension, str)
    return extension.removeprefix("markdown.extensions.") if is_name else extension


def _is_pure_extension(name: Any) -> bool:
    if not isinstance(name, str):
        return False
    return bool(_PURE_CODE.match(name) if "." in name else find_spec(f"markdown.extensions.{name}"))


def _pure_values(value: Any) -> Iterator[bool]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _pure_values(item)
    elif not isinstance(value, str | int | float | None):
        function = getattr(value, "func", value)  # of a partial
        yield bool(_PURE_CODE.match(getattr(function, "__module__", "")))
