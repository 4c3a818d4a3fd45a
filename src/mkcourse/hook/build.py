"""`mkdocs build`: everything is run and checked, and a finding can stop it."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import click
import mkdocs
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.structure.files import File
from mkdocs.utils import write_file

from mkcourse.checks.audit import audit
from mkcourse.checks.reports import as_text
from mkcourse.checks.runner import apply_settings, check_site, fails
from mkcourse.checks.source_lines import SourceLines
from mkcourse.course.project import Project
from mkcourse.course.settings import locate_setting
from mkcourse.findings import CannotRun, Finding
from mkcourse.hook.files import output_files
from mkcourse.hook.pages import SiteFor, navigation, page_files
from mkcourse.hook.project import has_other_plugins
from mkcourse.linking.site import Site
from mkcourse.pipeline import Pipeline

log = logging.getLogger(mkdocs.__name__)


def whole_site(config: MkDocsConfig, site: Site, site_for: SiteFor) -> list[File]:
    """Every file of ours, for MkDocs to write. Sets `nav` to match."""
    config.nav = navigation(site, site.privacy.is_shown)
    return [*output_files(config, site), *page_files(config, site, site_for)]


class Build:
    def __init__(self, project: Project) -> None:
        self.pipeline = Pipeline(project)

    def prepare(self, config: MkDocsConfig) -> None:
        """Loads the course, and checks it now unless other plugins may yet change it."""
        self.site = self.pipeline.load(execute=True)
        if not has_other_plugins(config):
            self._report(check_site(self.site))

    def files(self, config: MkDocsConfig) -> Iterable[File]:
        return whole_site(config, self.site, lambda path: self.site)

    def on_checked(self, site: Site, findings: Sequence[Finding]) -> None:
        """Takes the course as other plugins have left it."""
        self.site = site
        self._report(findings)

    def add_pdfs(self, folder: Path) -> None:
        """Writes the book and the decks' PDFs, from the course as it was finally checked."""
        if not self.site.settings.pdf_downloads:
            return
        from mkcourse.export.downloads import pdf_downloads

        try:
            for uri, printed in pdf_downloads(self.site):
                write_file(printed.pdf, str(folder / uri))
                for warning in printed.warnings:
                    log.warning(warning)
        except CannotRun as error:
            at = locate_setting(self.site.project, "pdf_downloads")
            raise Abort(f"{at}: `pdf_downloads` is on, but no PDF can be made. {error}") from None

    def audit(self, folder: Path) -> None:
        """Stops the build if the finished site in `folder` holds private text."""
        self._report(apply_settings(self.site, audit(self.site, folder)))

    def _report(self, findings: Sequence[Finding]) -> None:
        if shown := [finding for finding in findings if finding.severity != "note"]:
            click.echo(as_text(shown, SourceLines(self.site)), err=True)
        if fails(findings, strict=self.site.project.is_strict):
            raise Abort("The build stops here. The site that was built before is as it was.")
