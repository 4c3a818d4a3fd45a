import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courses import lesson, page
from mkcourse.markup.slides.tokens import tokens

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
OAK = "@misc{oak20, author={Oak, Ann}, title={First paper}, year={2020}}\n"


def deck(body, **front_matter):
    return page(body, kind="deck", title="D", **front_matter)


def slides(course, body, **front_matter):
    return course.write({"docs/d.md": deck(body, **front_matter)}).build().html("d").css(".slide")


def texts(elements):
    return [" ".join(element.text().split()) for element in elements]


def test_only_a_rule_in_prose_starts_a_slide(course):
    body = (
        "# One\n---\n## Two\n\n```yaml\n---\n<!-- layout: nope -->\n```\n\n"
        "`<!-- step -->`\n\n<!-- notes: a\n---\nb -->\n\n---\n\n---\n<!-- ## Old -->\n---\nThree"
    )
    found = slides(course, body)
    assert [slide.attrs["class"] for slide in found] == [
        "slide slide--title",
        *["slide slide--content"] * 2,
    ]
    assert texts(found[1].css("code")) == ["--- <!-- layout: nope -->", "<!-- step -->"]
    assert [slide.css_first("[id]").id for slide in found[:2]] == ["one", "two"]


def test_a_deck_saved_on_windows_is_the_same_deck(course):
    text = deck("# One\n\n---\n\n<!-- columns: 2 -->\n## Two\n\na\n\n|||\n\nb")
    clean = course.write({"docs/d.md": text}).build().article("d").html
    course.write({"docs/d.md": "\ufeff" + text.replace("\n", "\r\n")})
    assert course.build().article("d").html == clean


def test_rows_columns_and_options(course):
    (slide,) = slides(
        course,
        "<!-- rows: 35/65 --> <!-- size: small --> <!-- class: mine --> <!-- eyebrow: Part 1 -->\n"
        "## First line\n## Second line\n<!-- row-columns: 40/60 -->\na\n|||\nb\n===\n"
        '<div class="text-sm">\n\n- c\n\n</div>',
        size="large",
        date="Spring 2027",
    )
    assert slide.attrs["class"] == "slide slide--content size-small mine"
    assert texts(slide.css(".slide-head > *")) == ["Part 1", "First line Second line"]
    assert [texts(row.css(".col")) for row in slide.css(".slide-row")] == [["a", "b"], ["c"]]
    assert slide.css_first(".slide-row").attrs["style"].endswith("40fr) minmax(0, 60fr)")
    assert slide.css(".text-sm li")


def test_sources_and_footnotes_stand_at_the_foot(course):
    body = (
        "<!-- cite-right: oak20 --> <!-- footnote: *Aside* -->\n## T\n\n"
        "One^[See [home](index.md).] and `a^[b]`, $x^[$ and two^[Second.]"
    )
    slide, references = slides(course.write({"refs.bib": OAK}), body)
    left, right = slide.css(".slide-asides > div")
    assert texts(left.css("p")) == ["Aside"]
    assert texts(right.css("p")) == ["(Oak 2020)", "1 See home.", "2 Second."]
    assert texts(slide.css(".col .slide-call")) == ["1", "2"]
    assert "First paper" in references.css_first("#ref-oak20").text()


def test_footers_count_the_references_and_not_the_appendix(course):
    course.write({"refs.bib": OAK, "docs/logo.svg": PICTURE})
    body = "## A\n\n[@oak20]\n\n---\n<!-- after: references -->\n## Z\n\n---\n## B"
    found = slides(course, body, footer={"left": "logo.svg", "right": "Oak {n}/{N}"})
    assert texts(slide.css_first("h2") for slide in found) == ["A", "B", "References", "Z"]
    footers = [slide.css_first("footer") for slide in found]
    assert texts(footers) == ["Oak 1/3", "Oak 2/3", "Oak 3/3", "Oak 4/3"]
    assert footers[0].css_first("img").attrs["src"] == "../logo.svg"


def test_captions_come_from_descriptions(course):
    course.write({"refs.bib": OAK, "docs/p.svg": PICTURE})
    body = "![A curve [@oak20]](p.svg)\n\n---\n<!-- class: no-figure-captions -->\n![Bare](p.svg)"
    found = slides(course, body, figure_captions=True)
    assert texts(found[0].css("figcaption")) == ["Figure 1. A curve (Oak 2020)"]
    assert found[1].css("img") and not found[1].css("figcaption")


def test_custom_css_stays_in_its_element(course):
    slides(course, "## A", custom_css="h2 { color: red } </STYLE><b id=out>")
    html = course.html("d")
    assert "color: red" in html.css_first("style").text()
    assert not html.css("#out")


def test_the_roadmap_marks_today_and_the_contents_list_sections(course):
    body = "<!-- roadmap -->\n---\n```toc\n```\n---\n<!-- layout: section-break -->\n## Part"
    modules = {f"docs/{n}/index.md": page(kind="module", title=f"M{n}") for n in "123"}
    course.write({**modules, "docs/2/a.md": lesson("A"), "docs/2/d.md": deck(body)})
    html = course.build().html("2/d")
    assert texts(html.css(".slide-roadmap [aria-current]")) == ["Module 2 M2", "Today D"]
    assert texts(html.css(".slide-roadmap [data-past] a")) == ["M1", "A"]
    assert [link.attrs["href"] for link in html.css(".slide-contents a")] == ["#part"]
    assert html.css_first(".deck-back").attrs["href"] == "../"


def test_slides_are_searched_and_only_decks_load_their_files(course):
    slides(course, "## Findable\n\nNeedle.")
    index = json.loads((course.site / "search/search_index.json").read_text(encoding="utf-8"))
    assert [d["location"] for d in index["docs"] if "Needle" in d["text"]] == ["d/#findable"]
    assert [name for name in course.files_holding("deck.css") if ".html" in name] == [
        "d/index.html"
    ]


def test_notes_and_solutions_are_for_instructors_only(course):
    body = (
        "## A\n\n<!-- notes: SECRET1\n     ![Key](key.svg) -->\n\n"
        "??? solution\n\n    Answer^[SECRET2]\n\nText."
    )
    slides(course.write({"docs/key.svg": PICTURE}), body)
    assert course.files_holding("SECRET") == []
    assert "key.svg" not in course.published()
    course.build(env={"MKCOURSE_AUDIENCE": "instructor"})
    course.site = course.root / "site-instructor"
    assert texts(course.html("d").css(".slide-notes:has(img)")) == ["SECRET1"]


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("<!-- layout: sideways -->\n<!-- align: middle -->", ["bad-value 8", "bad-value 9"]),
        ("<!-- columns: 0/1 -->", ["bad-value 8"]),
        ("<!-- colums: 2 -->", ["misspelt-slide-directive 8"]),
        ("<!-- columns 2 -->", ["misspelt-slide-directive 8"]),
        ("<!-- steps -->", ["misspelt-slide-directive 8"]),
        ("<!-- TODO: more -->\n<!-- notes to self -->", []),
        ("<!-- columns: 3 -->\na\n|||\nb", ["slide-regions 8"]),
        pytest.param("---\n" * 10_001, ["over-limit 10007"], id="too many slides"),
        ("<!-- chapter: One -->", ["unsupported-option 8"]),
        ("```chart\ntype: bar\n```", ["unsupported-option 8"]),
        ("<!-- notes: open\n---\n<!-- step -->", ["unclosed-comment 8"]),
        ("<!-- notes: a\nb -->\na\n|||\n<!-- step -->\n$\\nope$", ["bad-math 13"]),
        ("<!-- notes: a\n\n$\\nope$ -->", ["bad-math 10"]),
    ],
)
def test_a_fault_on_a_slide_is_found_at_its_line(course, text, problems):
    found = course.write({"docs/d.md": deck(f"## T\n\n{text}")}).problems()
    assert [problem.replace("docs/d.md:", "") for problem in found] == problems


def test_faults_in_front_matter_are_found_at_their_lines(course):
    front = {"fonts": {"body": "Rubik"}, "theme": "default", "footer": {"rigth": "x"}, "size": "xl"}
    assert course.write({"docs/d.md": deck("## T", **front)}).problems() == [
        "unsupported-option docs/d.md:4",
        "misspelt-key docs/d.md:8",
        "bad-value docs/d.md:9",
    ]


PIECES = ["\n", "\n\n", "---", "===", "|||", "## T", "# U", "```", "`", "$", "$$", "^[", "]", " a"]
PIECES += ["<!--", "-->", "<!-- step -->", "<!-- rows: 2 -->", "<!-- notes:", "??? ", "    "]
SOUP = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@settings(max_examples=200)
@given(SOUP)
def test_tokens_never_overlap(text):
    edges = [edge for token in tokens(text, lambda _: False) for edge in (token.start, token.end)]
    assert edges == sorted(edges)


def test_any_text_gives_slides_or_findings_within_the_file(course):
    bodies = []
    settings(max_examples=150)(given(SOUP)(lambda text: bodies.append(text)))()
    files = {f"docs/d{number}.md": deck(body) for number, body in enumerate(bodies[-90:])}
    findings = course.write(files).findings()
    assert findings
    assert all(0 < f["line"] <= files[f["path"]].count("\n") for f in findings)
