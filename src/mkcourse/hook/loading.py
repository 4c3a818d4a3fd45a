"""Loads a course for our own commands."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException

from mkcourse.course.project import CONFIG_NAMES, Audience
from mkcourse.findings import CannotRun, InputError
from mkcourse.hook.config_errors import locating_errors
from mkcourse.hook.dry_run import DryRun, DryRunOver, current_dry_run
from mkcourse.hook.failures import disk_failure, is_disk_failure, is_our_fault, place_in_course
from mkcourse.hook.project import is_our_hook
from mkcourse.linking.site import Site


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


def load_course(config_file: Path | None, audience: Audience, *, execute: bool) -> DryRun:
    """Runs MkDocs's build for as long as it can still change the course, and publishes nothing."""
    config_file, dry_run = config_file or find_config(Path.cwd()), DryRun(audience, execute=execute)
    log = logging.getLogger("mkdocs")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.WARNING)
    # Standard output is for our report, and a plugin may print.
    with _explaining_errors(config_file), redirect_stdout(sys.stderr):
        config = _load_config(config_file)
        if not any(is_our_hook(hook) for hook in config["hooks"].values()):
            raise Abort(f"{config_file.name} does not switch mkcourse on. Run `mkcourse init`.")
        config.plugins.on_startup(command="build", dirty=False)
        token = current_dry_run.set(dry_run)
        log.addHandler(dry_run)
        try:
            with suppress(DryRunOver):
                build(config)
        finally:
            log.removeHandler(dry_run)
            current_dry_run.reset(token)
            config.plugins.on_shutdown()
    dry_run.pipeline.prune()
    return dry_run


def load_site(config_file: Path | None, audience: Audience, *, execute: bool) -> Site:
    return load_course(config_file, audience, execute=execute).site


@contextmanager
def _explaining_errors(config_file: Path) -> Iterator[None]:
    try:
        yield
    except MkDocsException as error:
        raise CannotRun(error.message) from None
    except Exception as error:
        if is_disk_failure(error):
            raise CannotRun(disk_failure(error)) from None
        if is_our_fault(error):
            raise
        at = place_in_course(error, config_file.absolute().parent) or config_file.name
        cause = f"{type(error).__name__}: {error}"
        raise CannotRun(f"{at}: A hook or a plugin fails: {cause}") from None
