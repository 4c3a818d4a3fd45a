import datetime
import re

import pytest
from icalendar import Calendar

from courses import lesson, page
from mkcourse.markup.nodes import strip_tags

BIB = """
@book{oak, title={Oaks, "old" and <new>}, author={Ann Oak}, year=2020, url={https://oak.example/}}
@book{elm, title={Elms}, author={Bo Elm}, year=2021}
"""
TITLE = 'Roots, "stems"; <b>leaves</b> & more'


def week(title, **front_matter):
    return page("Text.", kind="week", title=title, **front_matter)


def text(element):
    """As it reads, with a space between blocks."""
    html = re.sub(r"<(dd|p)\b", r" \g<0>", element.html)
    return " ".join(strip_tags(html).split())


def events(course):
    return Calendar.from_ical((course.site / "calendar.ics").read_bytes()).events


@pytest.fixture
def term(course):
    reading = {"required": [{"key": "oak", "where": "Sections 1-2"}], "optional": ["elm"]}
    return course.configure(site_url="https://trees.example/course/").write(
        {
            "refs.bib": BIB,
            "docs/index.md": "# Home\n\n<!-- schedule -->\n",
            "docs/bark.md": lesson("Bark"),
            "docs/weeks/1-roots.md": week(
                TITLE,
                date="2020-03-02",
                stage="Below",
                summary="Dig.",
                covers=["bark"],
                reading=reading,
                due="Notes on [[bark]] [@elm]",
            ),
            "docs/weeks/2-crown.md": week("Crown", date="2020-03-09", stage="Above"),
        }
    )


def test_a_week_page_says_when_it_is_and_what_to_study_read_and_hand_in(term):
    article = term.build().article("weeks/1-roots")
    assert [(t.attrs["datetime"], t.text()) for t in article.css("time")] == [
        ("2020-03-02", "2 March 2020")
    ]
    assert [text(group) for group in article.css(".course-week > div")] == [
        "Starts 2 March 2020",
        "Stage Below",
        "Study Lesson 1. Bark",
        'Required reading Oaks, "old" and <new> Oak (2020) · Sections 1-2',
        "Optional reading Elms Elm (2021)",
        "Due Notes on Lesson 1 (Elm 2021)",
    ]
    assert article.css_first("cite a").attrs["href"] == "https://oak.example/"
    assert article.css_first("#ref-oak")


def test_the_schedule_has_each_week_under_its_stage_and_links_to_the_feed(term):
    article = term.build().article()
    assert [text(row) for row in article.css(".course-schedule-stage")] == ["Below", "Above"]
    first = article.css_first("tr[data-start]")
    assert TITLE in text(first) and "Sections 1-2 Due Notes on Lesson 1 (Elm 2021)" in text(first)
    links = [a.attrs["href"] for a in first.css("a")]
    assert links == ["weeks/1-roots/", "https://oak.example/", "bark/", "bark/"]
    assert article.css_first("a[href='calendar.ics']")


def test_the_feed_is_read_back_as_it_was_written(term):
    first, second = events(term.build())
    assert first["summary"] == f"Week 1. {TITLE}"
    assert (first.start, first.end) == (datetime.date(2020, 3, 2), second.start)
    assert first["url"] == "https://trees.example/course/weeks/1-roots/"
    assert '- Oaks, "old" and <new>, Sections 1-2' in first["description"]
    assert "Due\n- Notes on Lesson 1 (Elm 2021)" in first["description"]


def test_events_keep_their_ids_when_weeks_are_renumbered_and_the_term_moves(term):
    before = [event["uid"] for event in events(term.build())]
    (term.root / "docs/weeks/2-crown.md").unlink()
    term.write(
        {
            "docs/weeks/0-seed.md": week("Seed"),
            "docs/weeks/1-roots.md": week("Roots", date="week 1 Mon 9:00"),
            "docs/weeks/5-crown.md": week("Crown"),
        }
    )
    seed, *after = events(term.set(term_start="2021-09-02").build())
    assert [event["uid"] for event in after] == before and len({*before, seed["uid"]}) == 3
    assert [str(event.start) for event in after] == ["2021-09-06", "2021-09-16"]
    assert seed.end == after[0].start  # a short week


def test_term_start_dates_weeks_that_have_no_date(course):
    course.write({"docs/a.md": week("A"), "docs/b.md": week("B")}).set(term_start="2021-09-06")
    course.write({"docs/far.md": week("Far", number=999999)})
    assert course.build().article("b").css_first("time").attrs["datetime"] == "2021-09-13"
    assert not course.article("far").css("time")


@pytest.mark.parametrize("term_start", ["2021-09-06", None])
def test_week_0_is_the_week_before_week_1(course, term_start):
    course.write({"docs/a.md": week("Week 0. Set up"), "docs/b.md": week("B", date="2021-09-06")})
    course.set(term_start=term_start).build()
    assert course.article("a").css_first("time").attrs["datetime"] == "2021-08-30"


@pytest.mark.parametrize("date", [None, "2021-08-23", "2999-01-01", "week 7"])
def test_a_draft_week_moves_no_public_date(course, date):
    course.write({"docs/b.md": week("B", date="2021-09-06"), "docs/c.md": week("C")})
    before = course.set(term_start="2021-09-06").build().published()["calendar.ics"]
    course.write({"docs/a.md": week("A", status="draft", date=date)})
    assert course.build().published()["calendar.ics"] == before


def test_weeks_that_are_not_out_show_only_what_a_card_would(term):
    secrets = {"stage": "HIDDEN", "due": "HIDDEN", "covers": ["bark"]}
    later = {
        "3-soon": week(
            "Soon", date="2999-01-07", release="2999-01-01", summary="HIDDEN", **secrets
        ),
        "4-plan": week("Plan", date="2999-01-14", status="planned", summary="Idea.", **secrets),
        "5-draft": week("HIDDEN", date="2999-01-21", status="draft"),
    }
    term.write({f"docs/weeks/{name}.md": source for name, source in later.items()}).build()
    soon, plan = term.article().css("tr[data-start]")[2:]
    assert text(soon).endswith("Soon Opens on 1 January 2999") and not soon.css("a")
    assert text(plan).endswith("Plan Planned Idea.") and not plan.css("a")
    assert [sorted({"URL", "DESCRIPTION"} & set(e)) for e in events(term)[2:]] == [
        [],
        ["DESCRIPTION"],
    ]
    assert term.files_holding("HIDDEN") == []


@pytest.mark.parametrize("feed", ["calendar.ics", "questions.apkg"])
def test_a_link_to_a_feed_is_broken_until_the_site_has_it(course, feed):
    course.write({"docs/index.md": f"# Home\n\n[Get it]({feed})\n", "docs/w.md": week("W")})
    assert course.problems() == ["broken-link docs/index.md:3"]
    question = '??? question "Why?"\n\n    Because.'
    course.write({"docs/w.md": page(question, kind="week", title="W", date="2020-03-02")})
    assert course.problems() == []


def test_an_authors_own_calendar_is_left_alone(term):
    term.write({"docs/calendar.ics": "mine", "docs/b.md": "# B\n\n[Dates](calendar.ics)\n"})
    assert term.build().published()["calendar.ics"] == b"mine"


def test_the_current_week_follows_the_readers_clock_and_fits_a_phone(term, browser, host):
    address = host(term.build().site)
    context = browser.new_context(
        timezone_id="America/Los_Angeles", viewport={"width": 360, "height": 700}
    )
    tab = context.new_page()
    for now, expected in [
        ("2020-03-09T06:30:00Z", ["2020-03-02"]),  # still Sunday night there
        ("2020-03-09T09:00:00Z", ["2020-03-09"]),
        ("2020-03-16T09:00:00Z", []),
    ]:
        tab.clock.set_fixed_time(now)
        tab.goto(address)
        marked = tab.locator("tr[aria-current=date]").all()
        assert [row.get_attribute("data-start") for row in marked] == expected
        assert tab.locator(".course-schedule-now:visible").count() == len(expected)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    context.close()
