"""Finds the file, line and cause when MkDocs refuses a configuration."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import BufferingHandler
from pathlib import Path

import mkdocs
import yaml
from mkdocs.exceptions import MkDocsException

from mkcourse.course.yaml_tree import read_yaml
from mkcourse.files import read_text
from mkcourse.findings import Finding, InputError, Location
from mkcourse.hook.failures import CANNOT_BUILD

_MEGABYTES = 10
_LOGGED = re.compile(r"Config value '(.*?)': (.*)", re.DOTALL)
_QUOTED = re.compile(r"""(?<!\w)['"]([^'"\n]+)['"]""")


@contextmanager
def locating_errors(file: Path) -> Iterator[None]:
    """Raises `InputError` in place of MkDocs's own error about the configuration in `file`."""
    logger, log = logging.getLogger(f"{mkdocs.__name__}.config"), BufferingHandler(10_000)
    log.setLevel(logging.WARNING)
    logger.addHandler(log)
    try:
        yield
    except MkDocsException as error:
        if isinstance(error.__context__, yaml.YAMLError):
            raise InputError(_bad_yaml(file, error.__context__)) from None
        # MkDocs logs the cause of a bad setting, and raises an error that has none.
        for record in sorted(log.buffer, key=lambda record: -record.levelno):
            if "configuration" in error.message and (found := _LOGGED.match(record.getMessage())):
                raise InputError(_bad_setting(file, found[1], found[2])) from None
        if error.message.startswith("Inherited"):
            raise InputError(
                _bad_setting(config_files(file)[-2], "INHERIT", error.message)
            ) from None
        raise
    finally:
        logger.removeHandler(log)


def config_files(file: Path) -> list[Path]:
    """`file`, then each that it inherits from."""
    files = [file]
    while parent := _settings(files[-1]).get("INHERIT"):
        if (path := Path(os.path.normpath(files[-1].parent / str(parent[1].value)))) in files:
            break
        files.append(path)
    return files


def _settings(file: Path) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """Each key's own node and its value's. Empty if the file cannot be read."""
    with suppress(OSError, yaml.YAMLError):
        if isinstance(top := yaml.compose(file.read_bytes(), yaml.CSafeLoader), yaml.MappingNode):
            return {str(key.value): (key, value) for key, value in top.value}
    return {}


def _bad_yaml(file: Path, error: yaml.YAMLError) -> Finding:
    mark = getattr(error, "problem_mark", None)
    path = _from_root(file, Path(mark.name) if mark else config_files(file)[-1])
    if not isinstance(error, yaml.constructor.ConstructorError):
        try:
            read_yaml(read_text(file.parent, path, _MEGABYTES), Location(path, 1))
        except InputError as located:  # it knows where an unclosed bracket or quote began
            return located.finding
    message = f"This value cannot be read: {getattr(error, 'problem', error)}."
    hint = "Check its spelling, and that the package it names is installed."
    return CANNOT_BUILD.at(Location(path, mark.line + 1 if mark else None), message, hint)


def _bad_setting(file: Path, key: str, cause: str) -> Finding:
    """At the setting's line or, under it, at that of the name which the cause quotes."""
    at = Location(file.name)
    if holder := next((each for each in config_files(file) if key in _settings(each)), None):
        name, value = _settings(holder)[key]
        line, scalars = name.start_mark.line, list(_scalars(value, set()))
        for quoted in _QUOTED.findall(cause):
            named = (s for s in scalars if f"/{Path(quoted).as_posix()}".endswith(f"/{s.value}"))
            line = next((s.start_mark.line for s in named if s.start_mark.line >= line), line)
        at = Location(_from_root(file, holder), line + 1)
    message = f"`{key}`: {' '.join(cause.split()).rstrip('.')}."
    return CANNOT_BUILD.at(at, message, "Correct this setting.")


def _scalars(node: yaml.Node, seen: set[yaml.Node]) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    elif node not in seen:  # an alias may lead back to its own anchor
        seen.add(node)
        for item in node.value:
            for part in item if isinstance(item, tuple) else [item]:
                yield from _scalars(part, seen)


def _from_root(config_file: Path, file: Path) -> str:
    return Path(os.path.relpath(file, config_file.parent)).as_posix()
