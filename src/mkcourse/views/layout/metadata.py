"""A page's metadata for search engines: its description and its schema.org data."""

from typing import Any

from markupsafe import escape

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.views.layout.study_time import minutes_of
from mkcourse.views.writers.base import TextWriter


def metadata(text: TextWriter) -> dict[str, Any]:
    """The theme's `page.meta`: the front matter, plus `description` (HTML) and `schema_org`."""
    site, page = text.site, text.page
    description = str(page.front.data.get("description") or text.summary(page).striptags())
    meta = {**page.front.data, "description": escape(description)}
    if page.file == "index.html":
        meta["schema_org"] = {"@context": "https://schema.org", **_course(site, description)}
    elif page.traits.is_resource:
        meta["schema_org"] = {"@context": "https://schema.org", **_resource(text, description)}
    return meta


def _course(site: Site, description: str) -> dict[str, Any]:
    modules = filter(site.privacy.is_shown, site.course.of_kind("module"))
    return _thing(
        "Course",
        name=site.project.name,
        description=site.project.description or description,
        url=site.project.absolute(""),
        teaches=list(site.settings.goals.values()),
        syllabusSections=[_thing("Syllabus", **_about(site, module)) for module in modules],
    )


def _resource(text: TextWriter, description: str) -> dict[str, Any]:
    site, page = text.site, text.page
    outcomes = text.items("outcomes")
    return _thing(
        "LearningResource",
        **_about(site, page),
        description=description,
        learningResourceType=site.words[page.kind or ""],
        teaches=[outcome.striptags() for outcome in outcomes],
        isPartOf=_thing("Course", name=site.project.name, url=site.project.absolute("")),
    )


def _about(site: Site, page: Page) -> dict[str, str]:
    minutes = minutes_of(site, page)
    time = f"PT{minutes}M" if minutes else ""
    return {"name": page.full_title, "url": site.project.absolute(page.url), "timeRequired": time}


def _thing(kind: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}
