"""An existing mkdocs.yml: what it says together with the files that it inherits, and its text."""

import codecs
import os
from pathlib import Path
from typing import Any

import yaml

from mkcourse.course.yaml_tree import read_yaml
from mkcourse.findings import CannotRun, InputError, Location
from mkcourse.scaffold.yaml_text import YamlText


class SiteConfig:
    """Only this file is edited. Other sites may inherit the same parent."""

    def __init__(self, file: Path, heirs: tuple[Path, ...] = ()) -> None:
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
            if parent in heirs or not parent.is_file():
                raise CannotRun(f"{file}: `INHERIT` leads nowhere, or in a circle. Mend it.")
            self._inherited = SiteConfig(parent, (*heirs, parent)).get()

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

    def save(self) -> None:
        mark = codecs.BOM_UTF8 if self._bytes.startswith(codecs.BOM_UTF8) else b""
        if (data := mark + self.yaml.text.encode()) != self._bytes:
            self.file.write_bytes(data)


def _line_of(error: yaml.MarkedYAMLError, text: str) -> int:
    """`read_yaml` knows where an unclosed bracket or quote began."""
    try:
        if not isinstance(error, yaml.constructor.ConstructorError):
            read_yaml(text, Location("", 1))
    except InputError as located:
        return located.finding.location.line or 1
    return error.problem_mark.line + 1 if error.problem_mark else 1


def _merged(parent: Any, child: Any) -> Any:
    """As MkDocs has it: mappings merge, and anything else is replaced."""
    if not isinstance(parent, dict) or not isinstance(child, dict):
        return child
    return parent | {key: _merged(parent.get(key), value) for key, value in child.items()}
