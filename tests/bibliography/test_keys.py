"""Keys as databases export them, cited as people type them."""

import random
from urllib.parse import unquote

import pytest

KEYS = [
    "2019A&A...621A..11O",
    "2003astro.ph..1001O",
    "1998AJ....116.1009R",
    "https://doi.org/10.1002/tree.123",
    "https://doi.org/10.1016/S0140-6736(05)67-8",
    "https://trees.example/forum?id=a_b%20c",
    "https://trees.example/oaks/",
    "DBLP:journals/corr/abs-1707-06347",
    "oak20",
]


def entry(key, number=0, more=""):
    return f"@misc{{{key}, author={{Oak}}, title={{Part {number}}}, year={2000 + number}{more}}}\n"


def test_every_key_resolves_in_every_place(course):
    chance = random.Random(1)
    forms = {
        "See @K.": "See Oak (Y).",
        "(@K, too)": "(Oak (Y), too)",
        "[@K]": "(Oak Y)",
        "[see @K, p. 3]": "(see Oak Y, p. 3)",
        "见@K的讨论。": "见Oak (Y)的讨论。",
        "これは@Kによる": "これはOak (Y)による",
        "[见@K]": "(见 Oak Y)",
        "文献[@K]指出": "文献(Oak Y)指出",
    }
    pairs = [
        (typed.replace("K", key), shown.replace("Y", str(2000 + number)))
        for number, key in enumerate(KEYS)
        for typed, shown in forms.items()
    ]
    chance.shuffle(pairs)
    course.write(
        {
            "refs.bib": "".join(entry(key, number) for number, key in enumerate(KEYS)),
            "docs/a.md": "# A\n\n" + " ".join(typed for typed, _ in pairs),
        }
    ).build()
    text = course.text("a")
    assert [typed for typed, shown in pairs if shown not in text] == []
    article = course.article("a")
    targets = {unquote(a.attrs["href"][1:]) for a in article.css("a[href^='#ref-']")}
    assert len(targets) == len(KEYS) and targets <= {node.id for node in article.css("[id]")}


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("@oak20...and", "Oak (2000)...and"),
        ("[@oak20；@张三2001]", "(Oak 2000; Oak 2001)"),
        ("[@li2002深度] @张三2001 说", "(Oak 2002) Oak (2001) 说"),
        ("见@{张三2001}的讨论", "见Oak (2001)的讨论"),
        ("[联系张三@trees.example]", "[联系张三@trees.example]"),
        ("[@Old; @older]", "(Oak 2003; Oak 2003)"),
    ],
)
def test_where_a_key_ends(course, typed, shown):
    bib = entry("oak20") + entry("张三2001", 1) + entry("li2002深度", 2)
    bib += entry("new", 3, ", ids={old, older, oak20}")
    course.write({"refs.bib": bib, "docs/a.md": f"# A\n\n{typed}"}).build()
    assert shown in course.text("a")


@pytest.mark.parametrize(
    ("key", "typed"), [("张三2001", "见@张三2001的"), ("li02深度", "@li02深度")]
)
def test_a_key_that_a_sentence_blurs_is_a_warning(course, key, typed):
    course.write({"refs.bib": entry(key), "docs/a.md": f"# A\n\n{typed}"})
    (warning,) = (finding for finding in course.findings() if finding["severity"] == "warning")
    assert warning["rule"] == "nearly-a-citation" and f"@{{{key}}}" in warning["hint"]
