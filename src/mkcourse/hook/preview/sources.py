"""Which files the preview depends on."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import cache_from_source
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from mkcourse.course.project import NOTEBOOKS, Project
from mkcourse.execute.recordings import RECORDED
from mkcourse.hook.config_errors import config_files
from mkcourse.hook.failures import is_course_code
from mkcourse.hook.internals import forget_hooks
from mkcourse.hook.preview.stamps import Stamps, stamps
from mkcourse.linking.site import Site
from mkcourse.pipeline.sources import bib_files


@dataclass(frozen=True)
class Sources:
    """The folders and files that a site was read from."""

    trees: tuple[Path, ...]
    files: frozenset[str]  # those whose change shows only in the file itself, such as pictures
    inputs: frozenset[str]  # those whose change shows in a page

    @classmethod
    def of(cls, site: Site) -> "Sources":
        root, settings = site.project.root, site.settings
        linked = (target.path for page in site.pages for target in site.linked_files(page))
        inputs = {*site.documents, *bib_files(site.project, settings, site.documents), "refs.bib"}
        inputs.update(*(document.includes for document in site.documents.values()))
        inputs.update(*(each.run.watched for each in site.documents.values()))
        trees = filter(None, [site.project.docs, NOTEBOOKS, RECORDED, settings.bib_dir])
        files = {*site.files, *linked, settings.csl_file}
        return cls(
            tuple(Path(_absolute(root, path)) for path in trees),
            frozenset(_absolute(root, path) for path in files if path),
            frozenset(_absolute(root, path) for path in inputs),
        )

    def stamps(self) -> Stamps:
        return stamps(self.trees, self.files | self.inputs)

    def file_stamps(self) -> Stamps:
        """The stamps of `files`, and of what only a plugin might read, such as `.nav.yml`."""
        found = stamps(self.trees, self.files).items()
        return {f: stamp for f, stamp in found if f in self.files or f not in self.inputs}


def setup_files(config: MkDocsConfig, project: Project) -> list[Path]:
    """The files and folders whose change means loading the configuration again."""
    watched = [Path(_absolute(Path.cwd(), path)) for path in config.watch]
    for folder in (
        Path(config.docs_dir),
        project.root / NOTEBOOKS,
    ):  # or each save there would end every notebook's run
        watched = [p for p in watched if not (p.is_relative_to(folder) or folder.is_relative_to(p))]
    return [
        *config_files(project.root / project.config_file),
        *(Path(hook.__file__) for hook in config["hooks"].values()),
        *(file for _, file in _own_modules(project.root)),
        *watched,
        project.overrides,
    ]


def forget_code(root: Path) -> None:
    """Has the hooks, and the course's modules that they import, run again as they now are."""
    forget_hooks()
    for name, file in _own_modules(root):
        del sys.modules[name]
        with suppress(OSError):  # Python misses a second edit of equal size within a second
            Path(cache_from_source(str(file))).unlink()


def _own_modules(root: Path) -> Iterator[tuple[str, Path]]:
    for name, module in list(sys.modules.items()):
        file = str(getattr(module, "__dict__", {}).get("__file__"))
        if not name.startswith("__") and is_course_code(file, root):
            yield name, Path(file)


def _absolute(root: Path, path: str) -> str:
    return os.path.normpath(os.path.join(root, path))  # noqa: PTH118 - quicker, for many files
