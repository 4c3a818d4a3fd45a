"""The `mkcourse` command. Building and previewing are MkDocs's own commands."""

import io
import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mkcourse.findings import CannotRun, Finding

if TYPE_CHECKING:
    from mkcourse.linking.site import Site

COULD_NOT_RUN = 2

config_option = click.option(
    "-f",
    "--config-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The course's mkdocs.yml, if it is not in this folder or above.",
)


class _Commands(click.Group):
    """Each imports what it needs itself, so that `--help` and `init` start quickly."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CannotRun as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(COULD_NOT_RUN)


@click.group(cls=_Commands)
def main() -> None:
    """Turns an MkDocs site into a course."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows has no `λ`


@main.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Start a course in FOLDER, or add mkcourse to the MkDocs site that is there."""
    from mkcourse.scaffold import start_course

    click.echo("\n".join(start_course(folder)))


@main.command("import")
@click.argument("source", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("dest", type=click.Path(path_type=Path))
def import_(source: Path, dest: Path) -> None:
    """Write the Jupyter Book, MyST or Quarto project in SOURCE as a new course in DEST."""
    from mkcourse.scaffold.importing import import_course

    click.echo("\n".join(import_course(source, dest)))


@main.command()
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--no-execute", is_flag=True, help="Run no code; use cached runs where they hold.")
@click.option("--external", is_flag=True, help="Also check outside links and DOIs.")
@click.option("--slides", is_flag=True, help="Also find slides that overflow, in Chromium.")
@click.option("--browser", is_flag=True, help="Also prove each exercise in Chromium's Python.")
@config_option
def check(
    form: str,
    strict: bool,
    no_execute: bool,
    external: bool,
    slides: bool,
    browser: bool,
    config_file: Path | None,
) -> None:
    """Report everything that is wrong with the course. Writes no site."""
    from mkcourse.checks import reports
    from mkcourse.checks.runner import fails
    from mkcourse.checks.source_lines import SourceLines
    from mkcourse.hook.loading import load_course

    course = load_course(config_file, "learner", execute=not no_execute)
    site, more = course.site, []
    if external:
        from mkcourse.checks.external import external_findings

        more += external_findings(site)
    if slides:
        from mkcourse.checks.slides import overflow_findings

        more += overflow_findings(site)
    if browser:
        from mkcourse.checks.browser_proof import browser_findings

        more += browser_findings(site)
    findings = course.findings(more)
    if form == "json":
        click.echo(reports.as_json(findings))
    elif form == "github":
        click.echo(reports.as_annotations(findings, site.project.root))
    else:
        click.echo(reports.as_text(findings, SourceLines(site)))
    sys.exit(int(fails(findings, strict=strict or site.project.is_strict)))


@main.command()
@click.argument(
    "paths",
    nargs=-1,
    required=True,
    metavar="PATH...",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@config_option
def record(paths: tuple[Path, ...], config_file: Path | None) -> None:
    """Run these notebooks or pages, and store their outputs for builds to publish."""
    from mkcourse.checks.reports import as_text
    from mkcourse.checks.source_lines import SourceLines
    from mkcourse.execute.recordings import recording_of
    from mkcourse.hook.loading import load_course
    from mkcourse.pipeline.recording import notebook_at

    course = load_course(config_file, "instructor", execute=False)
    with closing(course.pipeline) as pipeline:
        for notebook in [notebook_at(course.site, path) for path in paths]:
            run = pipeline.runner.record(notebook)
            if run.findings:
                click.echo(as_text(run.findings, SourceLines(course.site)))
            if run.state == "failed":
                click.echo(f"{notebook.path} failed, so nothing was recorded for it.")
                sys.exit(1)
            click.echo(f"Recorded {notebook.path}. Commit {recording_of(notebook.path)}.")


@main.command()
def rules() -> None:
    """List every rule, as Markdown."""
    from mkcourse.checks.catalogue import all_rules
    from mkcourse.web.templating import Templates

    click.echo(Templates(None, {}).render("rules.md", rules=all_rules().values()), nl=False)


@main.group()
def export() -> None:
    """Write parts of the course in other formats."""


@export.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="pdf",
    show_default=True,
    help="The folder to write to.",
)
@config_option
def pdf(ids: tuple[str, ...], output: Path, config_file: Path | None) -> None:
    """Write the decks with these IDs, or all published decks, with a page for each slide."""
    from mkcourse.checks.runner import check_page
    from mkcourse.export.decks import decks_named, write_pdfs
    from mkcourse.hook.loading import load_site
    from mkcourse.hook.project import audience_asked_for

    site = load_site(config_file, audience_asked_for(), execute=True)
    decks = decks_named(site, ids)
    _stop_at_errors(site, (finding for page in decks for finding in check_page(site, page)))
    for file in write_pdfs(site, decks, output):
        click.echo(file)


@export.command()
@click.argument("modules", nargs=-1, metavar="[MODULE]...")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.  [default: pdf/book.pdf]",
)
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    help="The size of its pages, in place of the `paper` setting.",
)
@config_option
def book(
    modules: tuple[str, ...], output: Path | None, paper: str | None, config_file: Path | None
) -> None:
    """Write the course, or the MODULEs with these ids or numbers, as one PDF."""
    from mkcourse.checks.audit import audit_files
    from mkcourse.checks.runner import apply_settings
    from mkcourse.export.book import default_file, print_book, refuse_to_publish
    from mkcourse.export.chromium import viewer
    from mkcourse.export.pdf import refuse_to_overwrite, write_atomically
    from mkcourse.hook.loading import load_course
    from mkcourse.hook.project import audience_asked_for
    from mkcourse.linking.book_parts import parts_named, unrelated_paths
    from mkcourse.views.book.document import write_book

    course = load_course(config_file, audience_asked_for(), execute=True)
    site = course.site
    parts = parts_named(site, modules)
    unrelated = unrelated_paths(site, parts)
    _stop_at_errors(site, (f for f in course.findings(()) if f.location.path not in unrelated))
    file = output or default_file(site, parts if modules else ())
    refuse_to_overwrite([file])
    refuse_to_publish(site, file)
    with viewer(site, online=True) as chromium:
        printed = print_book(chromium, write_book(site, parts, paper or site.settings.paper))
    for warning in printed.warnings:
        click.echo(f"Warning: {warning}", err=True)
    _stop_at_errors(
        site, apply_settings(site, audit_files(site, [(str(file.absolute()), printed.pdf)]))
    )
    write_atomically(file, printed.pdf)
    click.echo(file)


def _stop_at_errors(site: "Site", findings: Iterable[Finding]) -> None:
    from mkcourse.checks.reports import as_text
    from mkcourse.checks.source_lines import SourceLines

    if errors := [finding for finding in findings if finding.severity == "error"]:
        click.echo(as_text(errors, SourceLines(site)))
        sys.exit(1)
