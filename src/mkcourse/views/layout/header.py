"""A page's header and footer."""

import datetime
from urllib.parse import urlencode, urlsplit

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.course.numbering import split_label
from mkcourse.course.semester import unless_never
from mkcourse.linking.site import Site
from mkcourse.views.downloads.offer import notebook_offer
from mkcourse.views.layout import roadmap
from mkcourse.views.layout.references import closing_references
from mkcourse.views.layout.study_time import time_of
from mkcourse.views.practice import practice_after
from mkcourse.views.writers.base import Writer

MAX_LATER_PAGES = 12


def header(writer: Writer, *, plainly: bool = False, up_next: str = "") -> Markup:
    """`plainly` gives the home page the usual header, even if it has one of its own.

    `up_next` has the home page's notices, which that header places where it likes.
    """
    site, page = writer.site, writer.page
    heading, front = site.rendered[page.path].title, page.front
    title: str = page.title
    if heading:  # it may hold code or math, and may differ from the title in the navigation
        typed, _ = split_label(heading.plain(), writer.words.get(page.kind or "", ""))
        title = writer.write(heading.text) if typed is None or not page.label else title
    is_home = page.file == "index.html" and roadmap.has_home(site) and not plainly
    works = filter(None, (site.bibliography.find(name.text) for name in front.source))
    return writer.render(
        "home.html" if is_home else "header.html",
        page=page,
        title=title,
        anchor=heading and heading.id,
        steps=roadmap.steps_around(site, page) if page.traits.is_lesson else [],
        dates=_dates(page),
        up_next=up_next,
        time=time_of(site, page),
        prerequisites=_listed(site, site.course.find_all(front.prerequisites)),
        sources=[(work, writer.cite(site.citations.named(work.key))) for work in works],
        notebooks=list(filter(site.privacy.is_shown, site.course.notebooks_of(page))),
        decks=list(filter(site.privacy.is_shown, site.course.decks_covering(page))),
        goals=list(filter(None, (site.settings.goals.get(name.text) for name in front.goal))),
        threads=_listed(site, [p for n in front.threads if (p := site.course.thread(n.text))]),
        offer=notebook_offer(writer),
    )


def foot(writer: Writer) -> Markup:
    site, page = writer.site, writer.page
    following, practices = roadmap.following(site, page), site.derived(practice_after)
    last_lesson = next((p for p in site.course.members(page) if p in practices), None)
    beyond = last_lesson and roadmap.following(site, last_lesson)
    later = list(dict.fromkeys(filter(site.privacy.is_shown, site.course.dependants(page))))
    return writer.render(
        "foot.html",
        page=page,
        roadmap=roadmap.closing_roadmap(writer),
        following=following and roadmap.card(site, following),
        practice=practices.get(page),
        beyond=beyond and roadmap.card(site, beyond),
        later=later[:MAX_LATER_PAGES],
        later_left_out=max(len(later) - MAX_LATER_PAGES, 0),
        references=closing_references(writer),
        report=_new_issue_url(site, page),
    )


def _dates(page: Page) -> dict[str, datetime.date]:
    """The page's dates, by the words that name them. A week shows its own."""
    found = {
        "class_date": page.date if page.traits.is_class else None,
        "out": page.handed_out if page.kind == "assignment" else None,
        "due": page.deadline,
        "solutions_date": page.solutions,
    }
    return {word: when for word, date in found.items() if (when := unless_never(date))}


def _listed(site: Site, pages: list[Page]) -> list[Page]:
    return list(filter(site.privacy.is_listed, dict.fromkeys(pages)))


def _new_issue_url(site: Site, page: Page) -> str:
    """The URL of a new issue about the page. GitLab has its own form; others follow GitHub."""
    project = site.project
    if not project.repo_url:
        return ""
    repository = project.repo_url.rstrip("/").removesuffix(".git")
    body = "\n".join(
        filter(None, [project.absolute(page.url), "" if page.is_generated else page.path])
    )
    if "gitlab" in urlsplit(repository).netloc:
        fields = {"issue[title]": page.full_title, "issue[description]": body}
        return f"{repository}/-/issues/new?{urlencode(fields)}"
    return f"{repository}/issues/new?{urlencode({'title': page.full_title, 'body': body})}"
