"""The `mkcourse` command. Building and previewing are MkDocs's own commands."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from mkcourse.findings import CannotRun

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


@main.command()
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--no-execute", is_flag=True, help="Run no notebook; use cached runs where they hold."
)
@click.option("--external", is_flag=True, help="Also check outside links and DOIs.")
@click.option("--slides", is_flag=True, help="Also find slides that overflow, in Chromium.")
@config_option
def check(
    form: str,
    strict: bool,
    no_execute: bool,
    external: bool,
    slides: bool,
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
    findings = course.findings(more)
    if form == "json":
        click.echo(reports.as_json(findings))
    elif form == "github":
        click.echo(reports.as_annotations(findings, site.project.root))
    else:
        click.echo(reports.as_text(findings, SourceLines(site)))
    sys.exit(int(fails(findings, strict=strict or site.project.is_strict)))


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
    from mkcourse.checks.reports import as_text
    from mkcourse.checks.runner import check_page
    from mkcourse.checks.source_lines import SourceLines
    from mkcourse.export.pdf import decks_named, write_pdfs
    from mkcourse.hook.loading import load_site
    from mkcourse.hook.project import audience_asked_for

    site = load_site(config_file, audience_asked_for(), execute=True)
    decks = decks_named(site, ids)
    if errors := [f for page in decks for f in check_page(site, page) if f.severity == "error"]:
        click.echo(as_text(errors, SourceLines(site)))
        sys.exit(1)
    for file in write_pdfs(site, decks, output):
        click.echo(file)
