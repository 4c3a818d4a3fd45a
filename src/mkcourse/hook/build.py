"""`mkdocs build`: everything is run and checked first, and a finding can stop it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.structure.files import File, Files

from mkcourse.checks.audit import audit
from mkcourse.checks.reports import as_text
from mkcourse.checks.runner import apply_settings, check_site, fails
from mkcourse.checks.source_lines import SourceLines
from mkcourse.course.project import Project
from mkcourse.findings import Finding
from mkcourse.hook.files import from_course
from mkcourse.hook.pages import SiteProvider, navigation, page_files
from mkcourse.hook.taken_pages import taken_page_findings
from mkcourse.linking.site import Site
from mkcourse.pipeline import Pipeline


def whole_site(config: MkDocsConfig, site: Site, provider: SiteProvider) -> list[File]:
    """Every file of ours, for MkDocs to write. Sets `nav` to match."""
    config.nav = navigation(site)
    return [*from_course(config, site), *page_files(config, site, provider)]


class Build:
    def __init__(self, project: Project) -> None:
        self.pipeline = Pipeline(project)

    def prepare(self, config: MkDocsConfig) -> None:
        self._site = self.pipeline.load(execute=True)
        self._report(check_site(self._site), config)

    def review(self, config: MkDocsConfig, files: Files) -> None:
        """Once other plugins have had their say."""
        self._report(apply_settings(self._site, taken_page_findings(self._site, files)), config)

    def audit(self, config: MkDocsConfig, folder: Path) -> None:
        """Stops the build if the finished site in `folder` holds private text."""
        self._report(apply_settings(self._site, audit(self._site, folder)), config)

    def _report(self, findings: Sequence[Finding], config: MkDocsConfig) -> None:
        if shown := [finding for finding in findings if finding.severity != "note"]:
            click.echo(as_text(shown, SourceLines(self._site)), err=True)
        if fails(findings, strict=config.strict):
            raise Abort("The build stops here. The site that was built before is as it was.")

    def files(self, config: MkDocsConfig) -> Iterable[File]:
        return whole_site(config, self._site, self)

    def site_for(self, path: str) -> Site:
        return self._site
