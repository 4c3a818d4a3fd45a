import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkcourse.markup import nodes
from mkcourse.markup.nodes import plain


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$5-$10, US$5/US$10, $3 and $4", []),
        ("| Cost ($) | Price ($) |\n|---|---|\n|$5|$6|", []),
        ("- costs $5\n- or x$ more", []),
        ("$5 and `$x`", []),
        ("In $HOME/$USER or $PATH:/bin:$HOME", []),
        (r"\$x\$", []),
        ("It costs $5 (or $x$).", ["x"]),
        (r"2$\times$ the $n$th", [r"\times", "n"]),
        ("$a_1 * b_2 * c$ and $x<y>z$", ["a_1 * b_2 * c", "x<y>z"]),
        (r"$a \text{ if $b$} c$", [r"a \text{ if $b$} c"]),
        (r"$ \beta $ and $`x`$ and \(y\)", [r"\beta", "x", "y"]),
        ("$$\na\n- b\n= c\n$$", ["a\n- b\n= c"]),
        ("$$\na\n\nb\n$$", ["a\n\nb"]),
        ("So: $$\n\na\n\n$$ and", ["a"]),
        ("- $$\n  a\n\n  + b\n  $$", ["a\n\n+ b"]),
        ("\\begin{gather*}\na\n\n\\end{gather*}", ["\\begin{gather*}\na\n\n\\end{gather*}"]),
        ("- Cheap: $$\n- Dear: $$", []),
        ("> $$\n> a\n> $$", ["a"]),
        ("```math\nx^2\n```", ["x^2"]),
        ("\\[\nx\n\\]", ["x"]),
        ("\\begin{align*}\na &= b\n\\end{align*}", ["\\begin{align*}\na &= b\n\\end{align*}"]),
        (r"$\R$ $\newcommand{\E}{e}$ $\E$", [r"\R", r"\newcommand{\E}{e}", r"\E"]),
        ("<div>\n$x$\n</div>", ["x"]),
        ("$ x + y $ or $ a_i $, not $ 5 or $ 6, nor $ and $ signs", ["x + y", "a_i"]),
        ("From $$ to $$$ a meal", []),
        ("    $x$", []),
        ("![$x$](a.png)", []),
    ],
)
def test_what_is_math(render, text, formulas):
    result = render(text)
    assert [formula.tex.strip() for formula in result.of(nodes.Formula)] == formulas
    assert all("<math" in formula.html for formula in result.of(nodes.Formula))
    assert result.problems == []


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("[see @a, p. 3; also -@b]", [("see", "a", ", p. 3"), ("also", "b", "")]),
        ("[@a, @b]", [("", "a", ""), ("", "b", "")]),
        ("@a\n[p. 3; also @b] -@c", [("", "a", "p. 3"), ("also", "b", ""), ("", "c", "")]),
        ("[@a{ii, iv}, top]", [("", "a", ", ii, iv, top")]),
        ("[@a][@b]", [("", "a", ""), ("", "b", "")]),
        ("@a [p. 3] and _@b_.", [("", "a", "p. 3"), ("", "b", "")]),
        ("[@{odd.}; @x:y/z.]", [("", "odd.", ""), ("", "x:y/z", ".")]),
        ("[*see* @a, $x$]", [("see", "a", ", x")]),
        ("[@a, on $[0,1]$]", [("", "a", ", on [0,1]")]),
        ("> [@a;\n> @b]", [("", "a", ""), ("", "b", "")]),
        ("a@b.org pass@k [W@x for x] https://x.org/@a <https://x.org/?@a>", []),
        ("[@a](https://x.org) [use `@a`] \\@a <!-- [@a] --> <code>[@a]</code>", []),
        ('<span title="[@a]">x</span> [x](https://x.org "[@a]")', []),
        ("[x][r]\n\n[r]: https://x.org/[@a]", []),
    ],
)
def test_what_is_cited(render, text, cited):
    found = render(text).of(nodes.CitedKey)
    assert [(plain(key.prefix), key.key, plain(key.suffix)) for key in found] == cited


@pytest.mark.parametrize(
    ("text", "references"),
    [
        ("[[a]] [[a#b]] [[a|the *text*]]", [("a", "", ""), ("a", "b", ""), ("a", "", "the text")]),
        ("| x |\n|---|\n| [[a\\|b]] |", [("a", "", "b")]),
        ("[[../a.md]]", [("../a.md", "", "")]),
        ("_[[a]]_ and [[#b]]", [("a", "", ""), ("", "b", "")]),
        ("[[1]] [[1, 2]] m[[i]] [[a]](b.md) \\[[a]]", []),
    ],
)
def test_what_is_a_reference(render, text, references):
    assert [
        (r.name, r.anchor, plain(r.text)) for r in render(text).of(nodes.CrossReference)
    ] == references


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Two:\n- a\n  - b\n- c", "<p>Two:</p><ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"),
        ("- a\n    - b", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("1) a\n   - b\n2) c", "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>"),
        ("- a\n\n  b\n- c", "<ul><li><p>a</p><p>b</p></li><li><p>c</p></li></ul>"),
        ("- a\nb\n- c", "<ul><li>a\nb</li><li>c</li></ul>"),
        ("- a\n  - b\n  c\n- d", "<ul><li>a<ul><li>b\nc</li></ul></li><li>d</li></ul>"),
        ("In\n1984. it rained", "<p>In\n1984. it rained</p>"),
        (
            "> x\n> - a\n>   - b",
            "<blockquote><p>x</p><ul><li>a<ul><li>b</li></ul></li></ul></blockquote>",
        ),
        ("- a\n<!-- x -->\n- b", "<ul><li>a</li></ul><ul><li>b</li></ul>"),
        ("- a\n# H", "<ul><li>a</li></ul>{Heading}"),
        ("x\n<!-- roadmap -->\ny", "<p>x</p>{Directive}<p>y</p>"),
        ("* * *", "<hr>"),
        ("- In\n  2017. it rained", "<ul><li>In\n2017. it rained</li></ul>"),
        ("> a\n\n> b", "<blockquote><p>a</p></blockquote><blockquote><p>b</p></blockquote>"),
        ("- a\n---", "<ul><li>a</li></ul><hr>"),
        ("!!! Save your work", "<p>!!! Save your work</p>"),
        ("<div markdown>\n*a*\n</div>", "<div><p><em>a</em></p></div>"),
        ("<figure markdown>\n    *a*\n</figure>", "<figure><p><em>a</em></p></figure>"),
        ("<p markdown>*a*</p>\n*b*", "<p><em>a</em></p><p><em>b</em></p>"),
        ('<iframe title="a" />\n\nb', '<iframe title="a"></iframe><p>b</p>'),
        ("a<b and c>d <title>", "<p>a&lt;b and c&gt;d &lt;title&gt;</p>"),
        ("<pre>\n\n\ta\n</pre>", "<pre>\n\ta</pre>"),
        ("a <!-- b\n\n- c\n```\n--> d", "<p>a  d</p>"),
        ("- a\n1. b", "<ul><li>a</li></ul><ol><li>b</li></ol>"),
        ("- a\n  > b", "<ul><li>a<blockquote><p>b</p></blockquote></li></ul>"),
        ("> a\n2. b", '<blockquote><p>a</p></blockquote><ol start="2"><li>b</li></ol>'),
        (
            "> [!TIP]\n> a",
            '<div class="admonition tip"><p class="admonition-title">Tip</p><p>a</p></div>',
        ),
        (
            "<details>\n<summary>*a*</summary>\n\n- *b*\n</details>",
            "<details><summary>*a*</summary><ul><li><em>b</em></li></ul></details>",
        ),
        ("<div>\n\n    a\n</div>", "<div>\n    a</div>"),
        ("~~a~~ ~5~", "<p><del>a</del> ~5~</p>"),
        ("a\\\nb\\", "<p>a<br>b\\</p>"),
        ("#1 is {a}`b`", "<p>#1 is {a}<code>b</code></p>"),
        ("<your-name> <a/b>", "<p>&lt;your-name&gt; &lt;a/b&gt;</p>"),
        ("<my-plot></my-plot>", "<p><my-plot></my-plot></p>"),
        ("a <think> b </think>", "<p>a &lt;think&gt; b &lt;/think&gt;</p>"),
        ("[a ( [b] (c", "<p>[a ( [b] (c</p>"),
        ("<div>\nopen", "<div>open</div>"),
        ("<pre>\n- a\n  - $b$\n</pre>", "<pre>- a\n  - $b$</pre>"),
    ],
)
def test_blocks_as_typed_on_github(render, text, html):
    assert render(text).html.replace("\n{", "{").replace("}\n", "}") == html


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        (
            "(https://x.org/a_(b)), **http://x.org/_c_/**.",
            ["https://x.org/a_(b)", "http://x.org/_c_/"],
        ),
        ("见https://x.org/a的讨论，或 https://y.org也行", ["https://x.org/a", "https://y.org"]),
        ("https://x.org/wiki/C语言 and xhttps://y.org", ["https://x.org/wiki/C语言"]),
        (
            "<p style='mask: url(a.png)'>\n\n<style>\np { mask: url('b.svg'), url(#c) }\n</style>",
            ["a.png", "b.svg"],
        ),
        ("[see https://x.org now](a.md) `https://y.org`", ["a.md"]),
        ("[`Fit`][] [https://x.org]\n\n[`Fit`]: a.md\n[https://x.org]: b.md", ["a.md", "b.md"]),
        ("<table><tr><td>\n\n![A](a.png)\n\n</td></tr></table>", ["a.png"]),
    ],
)
def test_what_is_an_address(render, text, urls):
    assert [address.url for address in render(text).of(nodes.Url)] == urls


@pytest.mark.parametrize("text", ["```\n[@a]\n````", " ```\n [@a]\n```", "1. ```\n   [@a]\n   ```"])
def test_the_marks_of_a_fence_need_not_match(render, text):
    assert render(text).code == ["[@a]\n"]


def test_a_table_and_a_fence_need_no_blank_line(render):
    assert "<td>1</td>" in render("Text\n| a |\n|---|\n| 1 |").html
    assert render("| a |\n|---|\n| 1 |\n## H").of(nodes.Heading)
    assert '<ol start="2">' in render("1. Run\n```\nx\n```\n2. Stop").html
    result = render("1. Run\n   ```\n   x\n   ```\n2. Stop")
    assert result.html.count("<ol>") == 1
    assert result.code == ["x\n"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("x\n\n$$\na \\\\\n\\nosuch\n$$", "bad-math:5"),
        (r"$\def\a{\a\a}\a$", "bad-math:1"),
        ("$" + "{" * 9000 + "}" * 9000 + "$", "bad-math:1"),
        ("$" + "x" * 20_001 + "$", "over-limit:1"),
        ("x\n\n$$\na\n\nb", "unclosed-math:3"),
        ("$$\na\n\nSome text.\n\n$$\nb\n$$", "unclosed-math:1"),
        ("x\n\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> draft", "merge-conflict:3"),
        ('x\n\n<img src="a.png" alt="A>', "malformed-tag:3"),
        ("x\n\n| a |\n|---|\n| b | c |", "extra-table-cell:3"),
        ("x\n\n[^a]: Text.", "lost-footnote:3"),
        ("x[^a]\n\n[^a]: One.\n[^a]: Two.", "lost-footnote:4"),
        ("# A {#a}\n\n# B {#a}", "repeated-id:3"),
        ("x\n\n::: {.callout-tip}\nRest.\n:::", "foreign-syntax:3"),
        ("x\n:::{note}\nRest.\n:::", "foreign-syntax:2"),
        ("x\nAs {cite:t}`oak` says", "foreign-syntax:2"),
        ("x\n\n{{< video a.mp4 >}}", "foreign-syntax:3"),
        ("x\n\n```{code-cell} ipython3\n1\n```", "foreign-syntax:3"),
        ("x\n\n(label)=\n## A", "foreign-syntax:3"),
        ("x\n\n<!-- secret", "unclosed-comment:3"),
        ("x\n\n<!-- raodmap -->", "misspelt-directive:3"),
        ("x\ny[^a]", "missing-footnote:2"),
        ("y[^A]\n\n[^a]: Text.", "missing-footnote:1"),
        ("[^a]:\n\nText.", "missing-footnote:1"),
        ("x\n\n```python\ny", "unclosed-fence:3"),
        ("[text][lable]\n\n[label]: a.md", "missing-link-label:1"),
        ("x\n\n![](a.png)", "image-description:3"),
        ('x\n\n<img src="a.png">', "image-description:3"),
        ('??? question "Q"\nA', "empty-block:1"),
        ("- x\n\n    ??? solution\n\n    A", "empty-block:3"),
        ("??? question Why not?\n\n    A", "bad-block:1"),
        ("??? solution\n    Steps:\n- one", "misspelt-privacy:3"),
        ("[a](b.md) " * 2001, "over-limit:1"),
        ("??? soluton\n\n    A", "misspelt-privacy:1"),
        ('x\n\n??? question "Q"\n\n    - [ ] a\n    - [ ] b', "no-right-choice:3"),
        ("".join(f"{'  ' * n}- x\n" for n in range(30)), "over-limit:25"),
        (">" * 5000 + " x", "over-limit:1"),
        ("- " * 5000 + "x", "over-limit:1"),
    ],
)
def test_mistakes_are_found_at_their_lines(render, text, problem):
    assert render(text).problems == [problem]


@pytest.mark.parametrize(
    "text",
    [
        "y[^a]\n\n[^a]: Text.",
        "y[^a]\n\n[^a]:\n\n    Text.",
        "```x``` and\n\n    ```",
        "[text][label] a[i][j] [1][2]\n\n[label]: a.md",
        '![A plot](a.png) <img src="a.png" alt="">',
        "??? question “Q”\n  Two spaces.",
        "1. a\n   ??? solution\n       x\n2. b\n??? solution\n    y\n??? solution\n    z\n## Next",
        "```{ .python title='a' }\n<<<<<<< HEAD\n::: x\n```\n\n`{cite}` and `{{< x >}}`",
        "[A-Z][a-z]* matches a name",
        "Really??? Yes.\n\n!!! note\n    x",
        "    ??? solution\n\n    [^a] <!-- $$",
        '??? question "Q"\n\n    - [ ] a\n    - [x] b',
    ],
)
def test_no_false_alarm(render, text):
    assert render(text).problems == []


@pytest.mark.parametrize(
    ("text", "title", "anchor"),
    [
        ("# Intro to C#", "Intro to C#", "intro-to-c"),
        ("# Intro {#08-intro}", "Intro", "08-intro"),
        ("# Intro to C# {#c}", "Intro to C#", "c"),
        ("##Tight ##", "Tight", "tight"),
        ("## हिन्दी भाषा", "हिन्दी भाषा", "हिन्दी-भाषा"),
        ("## Sets {x: x > 0} <!-- a\n\nb -->", "Sets {x: x > 0}", "sets-x-x-0"),
    ],
)
def test_headings_and_their_anchors(render, text, title, anchor):
    assert [(heading.plain(), heading.id) for heading in render(text).of(nodes.Heading)] == [
        (title, anchor)
    ]


def test_a_choice_that_is_commented_out_leaves_the_others(render):
    text = '??? question "Q"\n\n    - [ ] a\n    <!-- - [ ] b -->\n    - [x] c'
    (question,) = render(text).of(nodes.Question)
    assert [plain(choice.text) for choice in question.choices] == ["a", "c"]


def test_questions_take_their_role_from_their_heading(render):
    ask = '??? question "Q{}"\n    A\n\n'.format
    text = f"## Warm up\n{ask(1)}### More\n{ask(2)}## Idea\n{ask(3)}## 4. Self-Check\n{ask(4)}"
    assert [q.role for q in render(text).of(nodes.Question)] == [
        "warm-up",
        "warm-up",
        "",
        "self-check",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "??? solution\n    SECRET",
        '???+ Solution "Key"\n\n  SECRET',
        "!!! solution\n    a\nSECRET runs on",
        '<details class="solution"><summary>x</summary>SECRET</details>',
        "??? solution\n    a[^n]\n\n[^n]: SECRET",
        '??? question "Q"\n    ??? solution\n        SECRET',
        "- a\n  ??? solution\n      SECRET",
        "> ??? solution\n>     SECRET",
        "<div>\n\n??? solution\n    SECRET\n\n</div>",
        "<details>\n\n??? solution\n    <p>SECRET</p>\n\n    SECRET\n\n</details>",
        "<div>\n??? solution\n    <div>\n\n    SECRET\n    </div>\n</div>",
        '<details class="solution">\n\n- a\n\nSECRET\n\n</details>',
        "> [!NOTE]\n> ??? solution\n>     SECRET",
        "??? solution\n    </details>\n\n    SECRET",
        "??? solution\n    ```\n    SECRET\n    ```",
        "??? solution\n    a\n\n<!-- note -->\n\n    SECRET",
        "??? solution\n    <div>\n    a\n    </div>\n\n    SECRET",
    ],
)
def test_a_solution_is_private_however_it_is_written(render, text):
    holders = [(part, secrecy) for part, secrecy in nodes.walk(render(text).rendered.body)]
    assert {secrecy for part, secrecy in holders if isinstance(part, str) and "SECRET" in part} == {
        "solution"
    }


PIECES = [
    *("[@a]", "@a", "[[a]]", "![[n.ipynb#x]]", "$x$", "$$", "$", "<!-- c -->", "[x](y.md)", "[^n]"),
    *(
        "<b>",
        '<img src="a">',
        "\\bibliography",
        "Lesson 4",
        "- x",
        "??? solution",
        "[",
        "](",
        "&amp;",
    ),
    *(
        "*",
        "_",
        "|",
        "\\",
        "\\$",
        "x",
        " ",
        "#",
        "[TOC]",
        "\\(",
        "\\)",
        "<pre>",
        "</pre>",
        "<think>",
    ),
]


def test_a_fence_with_a_blank_line_is_not_read_again(render):
    code = 'a = "x"\n\n# b\n\n??? question "Q"\n\n    2 * c * d\n'
    result = render(f"```python\n{code}```")
    assert (result.code, result.rendered.all_nodes) == ([code], ())


def test_tabs_in_code_are_kept(render):
    assert render("```make\nall:\n\techo $$x\n```").code == ["all:\n\techo $$x\n"]


@given(
    st.lists(st.sampled_from([*PIECES, "\n", "\n\n", "    ", "`", "```\n", "> ", "<!--"])).map(
        "".join
    )
)
def test_any_text_renders_with_no_placeholder_left(render, text):
    strings = [part for part, _ in nodes.walk(render(text).rendered.body) if isinstance(part, str)]
    assert not set("".join(strings)) & set("\x02\x03\ufdd0\ufdd1\ufdd2\ufdd3")
