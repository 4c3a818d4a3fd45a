"""Loads a course for our own commands."""

import logging
from contextlib import closing
from pathlib import Path

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException

from mkcourse.course.project import CONFIG_NAMES, Audience, Project
from mkcourse.findings import CannotRun, InputError
from mkcourse.hook.config_errors import locating_errors
from mkcourse.hook.failures import disk_failure, is_disk_failure, place_in_course
from mkcourse.hook.project import is_our_hook, read_project
from mkcourse.linking.site import Site
from mkcourse.pipeline import Pipeline


def find_config(start: Path) -> Path:
    """The nearest configuration file, at or above `start`."""
    for folder in (start, *start.parents):
        for name in CONFIG_NAMES:
            if (folder / name).is_file():
                return folder / name
    raise CannotRun("There is no mkdocs.yml here. To start a course, run `mkcourse init`.")


def _load_config(file: Path) -> MkDocsConfig:
    try:
        with locating_errors(file):
            return load_config(str(file))
    except InputError as error:
        finding = error.finding
        raise Abort(f"{finding.location}: {finding.message} {finding.hint}") from None


def load_project(config_file: Path, audience: Audience) -> Project:
    logging.getLogger("mkdocs").addHandler(logging.StreamHandler())
    logging.getLogger("mkdocs").setLevel(logging.WARNING)
    try:
        config = _load_config(config_file)
        if not any(is_our_hook(hook) for hook in config["hooks"].values()):
            raise Abort(f"{config_file.name} does not switch mkcourse on. Run `mkcourse init`.")
        # Plugins may change the configuration, and a check must see what a build would.
        config.plugins.on_startup(command="build", dirty=False)
        try:
            config = config.plugins.on_config(config)
        finally:
            config.plugins.on_shutdown()
    except MkDocsException as error:
        raise CannotRun(error.message) from None
    except Exception as error:  # raised by the course's own hooks
        at = place_in_course(error, config_file.absolute().parent) or config_file.name
        cause = f"{type(error).__name__}: {error}"
        raise CannotRun(f"{at}: A hook could not be loaded: {cause}") from None
    return read_project(config, audience)


def load_site(config_file: Path | None, audience: Audience, *, execute: bool) -> Site:
    pipeline = Pipeline(load_project(config_file or find_config(Path.cwd()), audience))
    try:
        with closing(pipeline):
            site = pipeline.load(execute=execute)
    except OSError as error:
        if not is_disk_failure(error):
            raise
        raise CannotRun(disk_failure(error)) from None
    pipeline.prune()
    return site
