"""Checks a site that has just been adopted, and sets what it needs to build as it did before."""

from collections.abc import Iterator, Sequence

from mkcourse.checks.runner import check_site
from mkcourse.course.includes import MISSING_INCLUDE, SNIPPETS
from mkcourse.findings import CannotRun, Finding
from mkcourse.hook.loading import load_site
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Private
from mkcourse.markup.unmarked import UNMARKED_SOLUTION
from mkcourse.notebooks.learner_copies import learner_copy
from mkcourse.scaffold.site_config import SiteConfig


def survey(config: SiteConfig) -> Iterator[str]:
    """Checks the site without running notebooks, saves new settings, and yields the messages."""
    try:
        site = load_site(config.file, "learner", execute=False)
        findings = check_site(site)
        yield from _former_notebooks(site)
        lines = [*_solutions(config, site, findings), *_includes(config, site, findings)]
        config.save()
        yield from lines
    except CannotRun as error:
        yield f"Note: `init` could not check solutions and includes. {error}"


def _solutions(config: SiteConfig, site: Site, findings: Sequence[Finding]) -> Iterator[str]:
    unpublished = {path for path, page in site.course.pages.items() if page.state != "published"}
    found = (f.location for f in findings if f.rule == UNMARKED_SOLUTION.id)
    if not (unmarked := [at for at in found if at.path not in unpublished]):
        return
    fact = f"The site publishes unmarked solutions: {len(unmarked)}, the first at {unmarked[0]}."
    if marked := next(_files_with_marked_solutions(site), None):
        yield (
            f"Note: {fact} {marked} has marked ones, which mkcourse keeps from learners. The "
            "build stops until you choose: write the unmarked ones as `??? solution` to keep all "
            "private, or set `publish_solutions: true` under `extra.course` to publish all."
        )
    elif config.get("extra", "course", "publish_solutions") is None:
        yield config.set_default("publish_solutions", True)
        yield (
            f"Note: {fact} They stay public, and so will every solution that you add. To keep "
            "solutions from learners, remove `publish_solutions` and write them as `??? solution`."
        )


def _files_with_marked_solutions(site: Site) -> Iterator[str]:
    for path, page in site.course.pages.items():
        blocks = {node.visibility for node, _ in site.nodes(page, Private)}
        if "solution" in blocks | {cell.visibility for cell in site.documents[path].cells}:
            yield path
    for path in site.files:
        if learner_copy(path, site.project.root / path)[0] is not None:
            yield path


def _includes(config: SiteConfig, site: Site, findings: Sequence[Finding]) -> Iterator[str]:
    missing = [f for f in findings if f.rule == MISSING_INCLUDE.id and f.severity == "error"]
    if missing and not site.project.extension_configs.get(SNIPPETS, {}).get("check_paths"):
        yield config.set_default(f"rules.{MISSING_INCLUDE.id}", "warning")
        yield (
            f"Note: {missing[0].location} includes a file that is missing, which the site passed "
            "over in silence. Once every include is mended, remove that rule's setting."
        )


def _former_notebooks(site: Site) -> Iterator[str]:
    """Notes on the files that mkdocs-jupyter showed as notebooks, and that we do not."""
    scripts = [path for path in site.files if site.settings.script_notebooks(path)]
    pages = [p for p, d in site.documents.items() if "kernelspec:" in d.notebook.front_matter]
    for path in (*scripts, *pages):
        if not site.settings.ignore_notebooks(path) and path not in site.paired:
            hint = f"To make it one, run `jupytext --to ipynb {path}`."
            yield f"Note: {path} is not shown as a notebook. {hint}"
