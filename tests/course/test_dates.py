"""Dates as typed, and the moment at which a page is released."""

import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courses import lesson, page
from mkcourse.course.breaks import Break
from mkcourse.course.dates import WEEKDAYS, SemesterDay, TypedDate, names_a_day, read_date
from mkcourse.course.semester import Semester
from mkcourse.hook.loading import load_site

DAYS = st.dates(datetime.date(1990, 1, 1), datetime.date(2090, 1, 1))
TIMES = st.builds(datetime.time, st.integers(0, 23), st.integers(0, 59))
TERM_DAYS = st.builds(SemesterDay, st.integers(0, 60), st.none() | st.integers(0, 6))


def load(course):
    return load_site(course.root / "mkdocs.yml", "learner", execute=False).course


@given(
    DAYS,
    st.sampled_from(
        ["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%A %d %B %Y", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y"]
    ),
    TIMES,
    st.sampled_from(["", " %H:%M", ", %H:%M:00", " at %I:%M %p", " %I:%M%p", "T%H:%M"]),
)
def test_a_date_is_read_right_or_refused(day, day_form, time, time_form):
    text = day.strftime(day_form) + time.strftime(time_form)
    if day_form.endswith("/%Y") and day.day <= 12 and day.day != day.month:
        with pytest.raises(ValueError, match="could be"):
            read_date(text)
    else:
        assert read_date(text) == TypedDate(day, time if time_form else None)


@given(
    st.integers(0, 60),
    st.integers(0, 6),
    st.sampled_from([2, 3, 9]),
    st.sampled_from(
        ["week {n} {d}", "Week {n}, {d}.", "wk{n} on {d}", "{d} of week {n}", "{d}, wk {n}"]
    ),
    TIMES,
    st.sampled_from(["", " %H:%M", ",  %H:%M", " at %I:%M %p", " %I:%M%p"]),
    st.sampled_from([str.lower, str.upper, str.title]),
)
def test_a_day_of_the_term_is_read_however_it_is_typed(
    n, day, letters, form, time, time_form, case
):
    text = case(form.format(n=n, d=WEEKDAYS[day][:letters]) + time.strftime(time_form))
    assert read_date(text) == TypedDate(SemesterDay(n, day), time if time_form else None)
    assert names_a_day(text)


@given(DAYS, st.sampled_from(WEEKDAYS), st.sampled_from(["%d %B %Y", "%Y-%m-%d", "%b %d, %Y"]))
def test_a_weekday_that_contradicts_its_date_is_refused(day, weekday, form):
    text = f"{weekday.title()}, {day:{form}}"
    assert names_a_day(text)
    if weekday == WEEKDAYS[day.weekday()]:
        assert read_date(text) == TypedDate(day)
    else:
        with pytest.raises(ValueError, match="wrong weekday"):
            read_date(text)


@given(DAYS, st.lists(st.tuples(st.integers(-9, 90), st.integers(0, 20)), max_size=5))
def test_weeks_are_numbered_around_those_that_are_all_break(start, spans):
    def on(offset):
        return start + datetime.timedelta(offset)

    term = Semester(start, None, tuple(Break("Off", on(a), on(a + b)) for a, b in spans))
    off = {on(n) for a, b in spans for n in range(a, a + b + 1)}
    weeks = ([on(first + n) for n in range(7)] for first in range(0, 140, 7))
    taught = [week for week in weeks if any(d.weekday() < 5 and d not in off for d in week)]
    for number, week in enumerate([[on(n) for n in range(-7, 0)], *taught]):
        for day in week:
            assert term.resolve(TypedDate(SemesterDay(number, day.weekday()))) == day
            assert term.week_of(day) == number
    assert sum(term.week_of(on(n)) is not None for n in range(140)) == 7 * len(taught)


@given(DAYS | TERM_DAYS, st.none() | TIMES)
def test_a_date_that_a_hint_prints_is_read_back(day, time):
    assert read_date(str(TypedDate(day, time))) == TypedDate(day, time)


@given(
    st.lists(
        st.sampled_from(
            [
                "week",
                "4",
                "2027",
                "05",
                "13",
                "99999999999",
                "May",
                "Fri",
                "17",
                "00",
                "pm",
                "Z",
                "UTC",
                "-",
                "+",
                ":",
                ".",
                "T",
                ",",
            ]
        )
        | st.sampled_from([" ", "\n", "٤", "²"])
    ).map("".join)
)
def test_any_text_is_a_date_or_is_refused_in_our_words(text):
    try:
        assert isinstance(read_date(text), TypedDate)
    except ValueError as error:
        assert str(error).startswith("`")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Week 4, Friday at 5 p.m.", "week 4 Fri 17:00"),
        ("WEEK4  tues.", "week 4 Tue"),
        ("Friday of week 4, noon", "week 4 Fri 12:00"),
        ("Weds wk 4 12 noon", "week 4 Wed 12:00"),
        ("week 12 noon", "week 12 12:00"),
        ("2027-05-12 noon", "2027-05-12 12:00"),
        ("Week 4: Th 11:59pm", "week 4 Thu 23:59"),
        ("week 04 12am", "week 4 00:00"),
        ("10 May 2027 12pm", "2027-05-10 12:00"),
        ("2027-05-10 17:00:00 +0530", "2027-05-10 17:00+0530"),
        ("2027-05-10T17:00:00.000Z", "2027-05-10 17:00+0000"),
        ("2027-05-10 17:00 UTC-5", "2027-05-10 17:00-0500"),
    ],
)
def test_other_spellings(text, meaning):
    assert str(read_date(text)) == meaning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("week four", "week's number"),
        ("week 4 Fri 17", "week's number"),
        ("week 4 Fry", "not a weekday"),
        ("week 4 24:00", "ends at `23:59`"),
        ("week 4 Fri midnight", "ends at `23:59`"),
        ("week 4 25:00", "not a time"),
        ("week 4 T 9:00", "Tuesday or Thursday"),
        ("Friday 17:00", "which week"),
        ("Mon 12 February 2027 9:00", "is a Friday"),
        ("2027-05-10 13pm", "not a time"),
        ("2027-05-10 17:00 CST", "timezone"),
        ("2027-05-10 17h", "more in it"),
        ("17:00 10 May 2027", "more in it"),
        ("2027-05-10 17.30", "2027-05-10 17.30"),
    ],
)
def test_a_time_is_never_dropped(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_date(text)


@given(DAYS, TERM_DAYS)
def test_a_weekday_falls_within_its_week_whatever_day_the_term_starts(start, day):
    found = Semester(start, None).resolve(TypedDate(day))
    assert (found - start).days // 7 + 1 == day.week
    assert found.weekday() == (start.weekday() if day.weekday is None else day.weekday)


@given(DAYS, st.sampled_from(["Pacific/Pago_Pago", "America/Los_Angeles", "Pacific/Kiritimati"]))
def test_with_no_time_zone_a_day_begins_early_nowhere(day, zone):
    assert Semester(None, None).timestamp(day) >= Semester(None, ZoneInfo(zone)).timestamp(day)


@pytest.mark.parametrize(
    ("release", "timezone", "in_utc", "badge"),
    [
        ("2027-03-01", None, "2027-03-01 12:00", "1 March 2027"),
        ("2027-03-01 09:00", None, "2027-03-01 21:00", "1 March 2027, 09:00 AoE"),
        ("2027-03-01", "asia/tokyo", "2027-02-28 15:00", "1 March 2027"),
        ("week 4", "America/New York", "2027-03-22 04:00", "22 March 2027"),
        ("week 4 Fri 17:00", "Europe/Berlin", "2027-03-26 16:00", "26 March 2027, 17:00 CET"),
        ("week 5 Fri 17:00", "Europe/Berlin", "2027-04-02 15:00", "2 April 2027, 17:00 CEST"),
        ("2027-03-28 02:30", "Europe/Berlin", "2027-03-28 01:30", "02:30 CET"),  # skipped
        ("2027-10-31 02:30", "Europe/Berlin", "2027-10-31 01:30", "02:30 CET"),  # repeated
        ("2027-03-01 09:00", "America/Sao_Paulo", "2027-03-01 12:00", "09:00 UTC-03"),
        ("2027-03-01T09:00-08:00", "Europe/Berlin", "2027-03-01 17:00", "09:00 UTC-08:00"),
    ],
)
def test_a_page_opens_at_its_moment(course, set_clock, release, timezone, in_utc, badge):
    text = f"---\nkind: lesson\nrelease: {release}\n---\n\nHIDDEN"
    course.write({"docs/a.md": text, "docs/index.md": "# Home\n\n<!-- roadmap -->"})
    course.set(term_start="2027-03-01", timezone=timezone)
    set_clock(in_utc, -1)
    assert course.build().files_holding("HIDDEN") == []
    assert course.article().css_first("time").text().endswith(badge)
    assert load(course).next_release == set_clock(in_utc)
    assert load(course).find("a").state == "published"


@pytest.mark.parametrize("release", ["9999-12-31", "9999-12-31 23:59"])
def test_the_calendars_last_day_stands_for_never(course, release):
    course.write({"docs/a.md": lesson("A", "HIDDEN", release=release)})
    assert course.set(timezone="America/Anchorage").build().files_holding("HIDDEN") == []


def test_a_time_with_no_zone_gets_a_note(course):
    course.write({"docs/a.md": lesson("A", release="2020-01-01 09:00")})
    assert [(f["rule"], f["line"]) for f in course.findings()] == [("no-timezone", 4)]
    assert course.set(timezone="UTC").findings() == []


@pytest.mark.parametrize(
    ("name", "hint"),
    [("Berlin", "mean `Europe/Berlin`"), ("Europe", "such as"), ("localtime", ""), ("../x", "")],
)
def test_an_unknown_time_zone(course, name, hint):
    (finding,) = course.set(timezone=name).findings()
    assert (finding["rule"], finding["line"]) == ("bad-value", 7) and hint in finding["hint"]


@pytest.mark.parametrize(
    ("release", "rule"), [("week 2", "no-term-start"), ("soon", "bad-value"), ("[a", "bad-yaml")]
)
def test_a_release_that_is_not_known_is_an_error_and_holds_the_page_back(course, release, rule):
    course.write({"docs/a.md": f"---\nrelease: {release}\n---\nHIDDEN", "docs/b.md": "[[a]]"})
    assert course.problems() == [f"{rule} docs/a.md:2"]
    assert course.set(rules={rule: "off"}).build().files_holding("HIDDEN") == []


def test_term_start_moves_no_typed_date(course):
    course.write(
        {"docs/1.md": page(kind="week"), "docs/2.md": page(kind="week", date="2999-01-07")}
    )
    course.write({"docs/a.md": lesson("A", "HIDDEN", release="2999-01-01")})
    assert course.set(term_start="2020-01-06").build().files_holding("HIDDEN") == []
    assert "7 January 2999" in course.text("2")


def test_a_course_whose_dates_are_another_terms_is_told_what_to_write(course):
    typed = {
        "1": ("week", "date", "2020-03-02", "week 1", "2999-09-05"),
        "2": ("week", "date", "2020-03-16", "week 3", "2999-09-19"),
        "a": ("lesson", "release", "2020-03-10 17:00", "week 2 Fri 17:00", "2999-09-13"),
        "b": ("lesson", "release", "2020-02-28", "week 0 Mon", "2999-09-02"),
        "c": ("lesson", "release", "2020-02-03", "2999-08-08", "2999-08-08"),
    }
    course.set(term_start="2999-09-05", timezone="UTC")
    course.write({"docs/never.md": lesson("Never", release="9999-12-31")})
    for name, (kind, key, old, *_) in typed.items():
        course.write({f"docs/{name}.md": page(kind=kind, **{key: old})})
    assert course.problems() == [f"other-term docs/{name}.md:3" for name in typed]
    for finding, (name, (kind, key, _, new, _)) in zip(
        course.findings(), typed.items(), strict=True
    ):
        assert f"`{key}: {new}`" in finding["hint"]
        course.write({f"docs/{name}.md": page(kind=kind, **{key: new})})
    assert course.findings() == []
    pages = load(course)
    for name, (_, key, *_, day) in typed.items():
        assert str(getattr(pages.find(name), key)).startswith(day)
