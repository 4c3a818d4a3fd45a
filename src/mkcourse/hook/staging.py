"""MkDocs empties `site/` before it builds. We have it build elsewhere, and move a good site in."""

import logging
from contextlib import ExitStack
from pathlib import Path

from mkdocs.commands import build
from mkdocs.exceptions import Abort

from mkcourse.hook.failures import disk_failure
from mkcourse.hook.site_folder import paths_to_keep, write_manifest
from mkcourse.hook.swap import recover, remove_tree, swap_in


class Staging(logging.Filter):
    """The folder that MkDocs builds in. As a log filter, it names `site` in that folder's place."""

    def __init__(self, folder: Path, site: Path) -> None:
        super().__init__()
        self.folder, self.site = folder, site
        self._held = ExitStack()

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg = str(record.msg).replace(str(self.folder), str(self.site))
        return True

    def begin(self) -> None:
        from filelock import FileLock  # slow to import, and `check` seldom needs it

        self.folder.parent.mkdir(parents=True, exist_ok=True)
        # Two builds at once take turns.
        self._held.enter_context(FileLock(f"{self.folder}.lock", thread_local=False))
        self._held.callback(remove_tree, self.folder)
        remove_tree(self.folder)
        recover(self.site.resolve())
        build.log.addFilter(self)

    def publish(self, *, dirty: bool) -> None:
        """Replaces what an earlier build wrote. `dirty` lets other files stay beside the site."""
        site = self.site.resolve()
        try:
            site.mkdir(parents=True, exist_ok=True)
            keep = paths_to_keep(site, write_manifest(self.folder), dirty=dirty)
            swap_in(self.folder, site, keep)
        except OSError as error:
            raise Abort(disk_failure(error, self.site)) from None

    def replace_all(self) -> None:
        """For the preview, whose folder is a temporary one that nobody else uses."""
        self.site.mkdir(parents=True, exist_ok=True)
        swap_in(self.folder, self.site, keep=())

    def end(self) -> None:
        build.log.removeFilter(self)
        self._held.close()
