import pypandoc
import pytest

from mkcourse.bibliography import Cite, FormattedEntry, Piece
from mkcourse.findings import InputError

BIB = r"""
@article{oak:20, author={van Oak, Ann}, title={PPO for \$5 \& 9% of a\_b}, year=2020,
  doi={10.1000/a\_b}}
@article{oak-b, author={van Oak, Ann}, title={Second \textbackslash{} \textbraceleft}, year=2020}
@article{oak-aside, author={van Oak, Ann}, title={An aside}, year=2020}
@misc{elm, author={Elm, Bo}, title={<script>}, year=2021, url={https://example.org/~a_b}}
"""
NAMES = '<names variable="author"><name form="short"/></names>'
YEAR = '<date variable="issued"><date-part name="year"/></date>'
NUMBER = '<text variable="citation-number"/>'
SORT = '<sort><key variable="author"/><key variable="title"/></sort>'


def csl(body, kind="in-text"):
    namespace = "http://purl.org/net/xbiblio/csl"
    return f'<style xmlns="{namespace}" class="{kind}" version="1.0">{body}</style>'


AUTHOR_DATE = csl(f"""
<citation disambiguate-add-year-suffix="true"><layout prefix="(" suffix=")" delimiter="; ">
  <group delimiter=", ">{NAMES}{YEAR}<text variable="locator" prefix="at "/></group>
</layout></citation>
<bibliography subsequent-author-substitute="---">{SORT}<layout>
  <group delimiter=". ">{NAMES}{YEAR}<text variable="title"/></group>
</layout></bibliography>""")
NUMERIC = csl(f"""
<citation><layout prefix="[" suffix="]" delimiter=",">{NUMBER}</layout></citation>
<bibliography second-field-align="flush">{SORT}<layout>{NUMBER}{NAMES}</layout></bibliography>""")
NOTES = csl(
    f"""<citation><layout><choose>
  <if position="ibid"><text value="ibid"/></if><else>{NAMES}</else>
</choose></layout></citation><bibliography><layout>{NAMES}</layout></bibliography>""",
    "note",
)


def text(pieces):
    return "".join(piece.html for piece in pieces)


def test_an_author_date_style(style, monkeypatch):
    clusters = {
        (Cite("oak:20", "<em>see</em>", ", p. 3"), Cite("elm", suffix="&amp; on")): (
            "(<em>see</em> van Oak, 2020a, at 3; Elm, 2021 &amp; on)"
        ),
        (Cite("oak-b", suffix="p. 4", mode="in-text"),): "van Oak (2020b, at 4)",
        (Cite("elm", mode="suppress-author"),): "(2021)",
    }
    chosen = style(BIB, list(clusters), csl=AUTHOR_DATE)
    for cluster, expected in clusters.items():
        assert text(chosen.cite(cluster)) == expected
        assert [piece.key for piece in chosen.cite(cluster) if piece.key] == [
            c.key for c in cluster
        ]
    assert [each.html for each in chosen.references(["oak-b", "oak:20", "oak-aside", "elm"])] == [
        'Elm. 2021. <a href="https://example.org/~a_b">&lt;script&gt;</a>',
        "van Oak. 2020. An aside",
        'van Oak. 2020a. <a href="https://doi.org/10.1000/a_b">PPO for $5 &amp; 9% of a_b</a>',
        "van Oak. 2020b. Second \\ {",
    ]

    monkeypatch.delattr(pypandoc, "convert_text")
    cached = style("\n" + BIB, list(clusters), csl=AUTHOR_DATE)
    assert [text(cached.cite(cluster)) for cluster in clusters] == list(clusters.values())


def test_a_style_gets_the_rarer_fields(style):
    source = """@inbook{a, author={Oak}, translator={Elm, Bo}, chapter=3, eid={A11}, note={Rare},
      url={https://a.example}, urldate={2024-03-01}}"""
    texts = "".join(f'<text variable="{name}"/>' for name in ("chapter-number", "page", "note"))
    parts = NAMES.replace("author", "translator") + texts + YEAR.replace("issued", "accessed")
    layout = f'<layout><group delimiter="|">{parts}</group></layout>'
    chosen = style(
        source, csl=csl(f"<citation>{layout}</citation><bibliography>{layout}</bibliography>")
    )
    assert "Elm|3|A11|Rare|2024" in chosen.references(["a"])[0].html


def test_uncited_works_do_not_change_the_numbers(style):
    cluster = (Cite("oak-b"),)
    chosen = style(BIB, [cluster], csl=NUMERIC)
    assert chosen.cite(cluster) == [Piece("["), Piece("1", "oak-b"), Piece("]")]
    assert chosen.references(["elm", "oak-b"]) == [
        FormattedEntry("oak-b", "1", "van Oak"),
        FormattedEntry("elm", "", '<a href="https://example.org/~a_b">Elm</a>'),
    ]


def test_notes_stand_in_the_text_and_never_say_ibid(style):
    clusters = [(Cite("elm"),), (Cite("elm", "see"),)]
    chosen = style(BIB, clusters, csl=NOTES)
    assert [text(chosen.cite(cluster)) for cluster in clusters] == ["(Elm)", "(see Elm)"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("<style", "cannot read"),
        (csl(f"<citation><layout>{NAMES}</layout></citation>"), "no list of references"),
        (csl('<info><link href="parent" rel="independent-parent"/></info>'), "points to another"),
    ],
)
def test_a_bad_style_is_refused(style, source, cause):
    with pytest.raises(InputError) as refusal:
        style(BIB, csl=source)
    assert refusal.value.finding.rule == "csl-style"
    assert cause in refusal.value.finding.message


def test_without_pandoc_the_hint_names_the_extra(style, monkeypatch, tmp_path):
    monkeypatch.setenv("PYPANDOC_PANDOC", str(tmp_path / "absent"))
    monkeypatch.setattr(pypandoc, "__pandoc_path", None)
    monkeypatch.setattr(pypandoc, "__version", None)
    with pytest.raises(InputError) as refusal:
        style(BIB, csl=NUMERIC)
    assert "pip install pypandoc-binary" in refusal.value.finding.hint
