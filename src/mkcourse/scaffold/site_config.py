"""Reads and edits a site's mkdocs.yml without MkDocs, so none of its plugins need be installed."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from mkcourse.course.yaml_tree import read_yaml
from mkcourse.findings import CannotRun, InputError, Location
from mkcourse.scaffold.yaml_text import YamlText, dump


class SiteConfig:
    """`get` also sees the files that it inherits. Those are never edited: sites may share them."""

    def __init__(self, file: Path, children: tuple[Path, ...] = ()) -> None:
        self.file, self.root = file, file.parent
        self._bytes = file.read_bytes()
        try:
            self.yaml = YamlText(self._bytes.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise CannotRun(f"{file} is not UTF-8 text. Save it again as UTF-8.") from None
        except yaml.MarkedYAMLError as error:
            line = _line_of(error, self._bytes.decode("utf-8-sig"))
            raise CannotRun(f"{file}:{line}: {error.problem}. Mend the YAML first.") from None
        except (yaml.YAMLError, ValueError) as error:
            raise CannotRun(f"{file} cannot be read as YAML: {error}") from None
        if not isinstance(self.yaml.data, dict):
            raise CannotRun(f"{file} holds no settings. Add `site_name: …`, or delete it.")
        self._inherited: Any = {}
        if name := self.yaml.data.get("INHERIT"):
            parent = (self.root / str(name)).resolve()
            if parent in children or not parent.is_file():
                raise CannotRun(f"{file}: `INHERIT` leads nowhere, or in a circle. Mend it.")
            self._inherited = SiteConfig(parent, (*children, parent)).get()

    def get(self, *path: str) -> Any:
        value = _merged(self._inherited, self.yaml.data)
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    @property
    def docs(self) -> str:
        """The docs folder, from the root."""
        name = self.get("docs_dir")
        folder = self.root / (name if isinstance(name, str) else "docs")
        return Path(os.path.relpath(folder, self.root)).as_posix()

    def add_hook(self, hook: str) -> str:
        """Lists a hook after the others, and returns the message for the author."""
        with self._editing("hooks"):
            if self.yaml.has_list("hooks"):
                self.yaml.append("hooks", hook)
            else:  # our list replaces one that is inherited
                self.yaml.put(("hooks",), [*(self.get("hooks") or []), hook])
        return f"{self.file.name}: added {hook} to `hooks`."

    def set_default(self, setting: str, value: Any) -> str:
        """Sets `extra.course.SETTING` unless the author has. Returns the message for the author."""
        name, shown = f"extra.course.{setting}", dump([value], flow=True)[1:-1]
        if self.get(*name.split(".")) is not None:
            return f"Note: `{name}` is kept as you set it. The site as it was needs {shown}."
        with self._editing("extra"):
            self.yaml.put(tuple(name.split(".")), value)
        return f"{self.file.name}: set `{name}` to {shown}."

    def save(self) -> None:
        mark = codecs.BOM_UTF8 if self._bytes.startswith(codecs.BOM_UTF8) else b""
        if (data := mark + self.yaml.text.encode()) != self._bytes:
            self.file.write_bytes(data)

    @contextmanager
    def _editing(self, key: str) -> Iterator[None]:
        try:
            yield
        except yaml.YAMLError:
            hint = "Type it out as `key: value` lines, with no alias or tag."
            raise CannotRun(f"{self.file}: nothing can be added to `{key}`. {hint}") from None


def _line_of(error: yaml.MarkedYAMLError, text: str) -> int:
    """The error's line or, for an unclosed bracket or quote, the line where that began."""
    try:
        if not isinstance(error, yaml.constructor.ConstructorError):
            read_yaml(text, Location("", 1))
    except InputError as located:
        return located.finding.location.line or 1
    return error.problem_mark.line + 1 if error.problem_mark else 1


def _merged(parent: Any, child: Any) -> Any:
    """Applies `INHERIT` as MkDocs does: mappings merge, and anything else is replaced."""
    if not isinstance(parent, dict) or not isinstance(child, dict):
        return child
    return parent | {key: _merged(parent.get(key), value) for key, value in child.items()}
