"""Another plugin, such as Material's blog, may take a page from us and render it itself."""

from collections.abc import Iterator

from mkdocs.structure.files import Files

from mkcourse.findings import Finding, Location, Rule
from mkcourse.hook.pages import CoursePage
from mkcourse.linking.site import Site
from mkcourse.linking.urls import InternalUrl
from mkcourse.markup.nodes import Private, Reference, Url

TAKEN_PAGE = Rule("taken-page", "error", "A page that another plugin renders would leak or break.")


def taken_page_findings(site: Site, files: Files) -> Iterator[Finding]:
    others = (f for f in files.documentation_pages() if not isinstance(f.page, CoursePage))
    paths = ((site.project.in_docs(file.src_uri), file.url) for file in others)
    taken = {site.course.pages[path]: url for path, url in paths if path in site.course.pages}
    for page in taken:
        if any(node.visibility not in site.readers_see for node, _ in site.facts(page, Private)):
            message = "Another plugin renders this page, and would publish its solution."
            yield TAKEN_PAGE.at(Location(page.path), message, "Move the solution to a lesson.")
    if not taken:
        return
    for page in (page for page in site.pages if page not in taken):
        links = [(site.course.find(r.name), r.location) for r in site.shown(page, Reference)]
        for address in site.shown(page, Url):
            target = site.addresses.resolve(address)
            links += [(target.page, address.location)] if isinstance(target, InternalUrl) else []
        for linked, at in links:
            if linked and taken.get(linked, linked.url) != linked.url:
                message = f"Another plugin moves `{linked.path}`, so this link would be dead."
                hint = f"Link to `/{taken[linked]}`, and silence `broken-link` there."
                yield TAKEN_PAGE.at(at, message, hint)
