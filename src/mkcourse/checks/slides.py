"""Opens each deck in Chromium, for `--slides`, and finds what does not fit."""

from dataclasses import replace

from mkcourse.export.chromium import viewer
from mkcourse.export.decks import show_deck
from mkcourse.findings import Finding, Rule
from mkcourse.linking.site import Site
from mkcourse.markup.slides.nodes import Deck
from mkcourse.views.slides.deck import ordered_slides

OVERFLOW = Rule("slide-overflow", "warning", "A slide holds more than fits on it.")

TOLERANCE = 10  # pixels; the tails of formulas hang out of their lines
# For each slide, how far any of its regions spills downwards and sideways.
_SPILLS = """() => [...document.querySelectorAll(".slides > .slide")].map((slide) => {
  const regions = [slide, ...slide.querySelectorAll(".col:not(.img-overflow *)")];
  const spare = Number.parseFloat(getComputedStyle(slide, "::after").height) || 0;
  return [
    Math.max(...regions.map((region) => region.scrollHeight - region.clientHeight)) - spare,
    Math.max(...regions.map((region) => region.scrollWidth - region.clientWidth)),
  ].map(Math.round);
})"""
_HINTS = {
    "tall": "Cut some of it, split the slide with `---`, or add `<!-- size: small -->`.",
    "wide": "Shorten the widest formula or table, or add `<!-- size: small -->`.",
}


def overflow_findings(site: Site) -> list[Finding]:
    """A finding for each slide that overflows, in drafts too. Raises `CannotRun`."""
    site = replace(site, project=replace(site.project, audience="preview"))  # drafts too
    decks = [(page, deck) for page in site.pages for deck in site.visible_nodes(page, Deck)]
    if not decks:
        return []
    findings = []
    with viewer(site, online=False) as chromium:
        for page, deck in decks:
            slides, _ = ordered_slides(site, page, deck)
            measured = zip(slides, show_deck(chromium, page).evaluate(_SPILLS), strict=True)
            findings += [
                OVERFLOW.at(slide.location, f"Slide {number} is {pixels} px too {way}.", hint)
                for number, (slide, spills) in enumerate(measured, 1)
                for (way, hint), pixels in zip(_HINTS.items(), spills, strict=True)
                if pixels > TOLERANCE
            ]
    return findings
