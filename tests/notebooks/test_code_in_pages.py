"""`{python}` cells and inline values in Markdown."""

import io
import json
import os
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jupyter_client.kernelspec import KernelSpecManager

from courses import Course, lesson, notebook, page
from mkcourse.course.source import SourceSpan
from mkcourse.findings import Location
from mkcourse.markup.code_finder import find_code

LESSON = r"""
```{python}
import helper
from IPython.display import Latex, Markdown
base = int(open("base.txt").read())
print("total", base + helper.STEP)
```

```{python}
#| include: false
mean = open("../marks.txt").read()[:2]
```

## After `{python} base` steps

Text: `{python} "*a* <b>"`. Markup: `{python} Markdown("**strong**")`.
Mean: `{python} mean + r"\|"`.
From $`{python} 3` to $`{python} 4`, typed as ``{python} 1 / 0``. <!-- `{python} 1 / 0` -->

$$x^`{python} base` = `{python} "5%"` + `{python} Latex(r"$\alpha$")`$$

| Bits |
| ---- |
| `{python} 1 \| 2` |

[Link `{python} base`](https://example.org/) and ![`{python} base` dots](dots.svg).

1.  An item

    -   Deeper

        ```{python}
        #| label: doubled
        base * 2
        ```

        Under the cell.

=== "Runs"

    --8<-- "docs/fragment.md"

=== "Does not"

    ````markdown
    ```{python}
    1 / 0
    ```
    ````

<!--
```{python}
1 / 0
```
-->

??? question "What follows `{python} base`?"

    Count:

    ```{python}
    print("next", base + 1)
    ```

    That is all.

??? solution

    ```{python}
    #| label: hidden
    from IPython.display import SVG
    print("the kept word is", open("kept.txt").read())
    SVG('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><g id="priv' + 'y"/></svg>')
    ```

    So `{python} base * 1001`.

!!! exercise

    ```{python}
    #| tags: [solution]
    print("a tagged" + " answer")
    def stripes():
        return len(open("called.txt").read())
    ```

There are `{python} stripes()`.

```{python}
def scaled(x):
    ### BEGIN SOLUTION
    return x * 31337
    ### END SOLUTION
```

```{python}
animal = open("animal.txt").read()  # SOLUTION
```
"""
DECK = """
## Sum `{python} 1 + 1`

```{python}
#| echo: false
print("on the", "slide")
```

<!-- notes:
  Say `{python} 6 * 7007`.

  ```{python}
  print("whis" + "pered")
  ```
-->

---

## Again

`{python} 5 * 5` and ![[a#doubled]]
"""
OPTIONS = """
```{python}
import warnings
warnings.warn("care" + "ful")
print("quiet", "code")
```

```{python}
#| echo: true
#| code-fold: true
#| error: true
{}["absent"]
```

```{python}
#| error: true
#| output: asis
print("**loud**", "words")
```

```{python}
#| eval: false
#| echo: true
raise SystemExit("never run")
```

```{ python }
#| output: false
print("un" + "seen")
```
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {
        "docs/1-a.md": lesson("A", LESSON),
        "docs/fragment.md": '```{python}\nprint("included", base)\n```\n',
        "docs/deck.md": page(DECK, kind="deck", title="Deck"),
        "docs/options.md": page(OPTIONS, execute={"echo": False, "warning": False}),
        "docs/dots.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
        "docs/base.txt": "20",
        "docs/kept.txt": "zebra",
        "docs/called.txt": "zebra",
        "docs/animal.txt": "zebra",
        "marks.txt": "71 Ada",
        "notebooks/helper.py": "STEP = 7\n",
        "notebooks/n.ipynb": notebook(
            ("markdown", "# N\n\nFirst `{python} 2`."),
            *("n = 3", ("markdown", "It is `{python} n`."), "n = 4"),
        ),
    }
    course = Course(tmp_path_factory.mktemp("pages")).write(files).build()
    return course.build(env={"MKCOURSE_AUDIENCE": "instructor"})


def test_cells_run_wherever_they_stand_and_share_a_kernel(built):
    article = built.article("1-a")
    assert "total 27" in article.text()
    assert article.css_first("li li .notebook-output").text().strip() == "40"
    assert "included 20" in article.css_first(".tabbed-block").text()
    assert "next 21" in article.css_first("details").text()
    assert not (built.site / "fragment").exists()


def test_a_value_is_text_unless_it_says_otherwise(built):
    article, text = built.article("1-a"), built.text("1-a")
    assert "Text: *a* <b>. Markup: strong. Mean: 71\\|." in text
    assert "From $3 to $4, typed as {python} 1 / 0." in text
    assert "strong" in [each.text() for each in article.css("p strong")]
    assert article.css_first("annotation").text() == r"x^{20} = {\text{5\%}} + {\alpha}"
    assert article.css_first("td").text() == "3"
    assert article.css_first("a[href='https://example.org/']").text() == "Link 20"
    assert article.css_first("img[alt='20 dots']")
    assert "After 20 steps" in article.css_first("h2#after-base-steps").text()


def test_a_value_in_a_notebook_sees_the_cells_above_it(built):
    assert "It is 3." in built.text("notebooks/n")


def test_a_deck_runs_its_cells_and_embeds_those_of_a_page(built):
    text = built.text("deck")
    assert all(part in text for part in ("Sum 2", "on the slide", "25 and 40"))
    assert not list((built.site / "deck").glob("*.ipynb"))  # it shows no code


def test_quartos_options(built):
    article, text = built.article("options"), built.text("options")
    assert all(part in text for part in ("quiet code", "KeyError", "never run"))
    assert not any(part in text for part in ("careful", "warnings", "unseen"))
    assert '{}["absent"]' in article.css_first("details.notebook-fold").text()
    assert article.css_first(".notebook-output strong").text() == "loud"


@pytest.mark.parametrize(
    "secret",
    ["the kept word", "zebra", "privy", "20020", "tagged answer", "31337", "42042", "whispered"],
)
def test_only_instructors_get_what_a_private_cell_holds_or_gives(built, secret):
    assert built.files_holding(secret) == []
    files = filter(os.path.isfile, (built.root / "site-instructor").rglob("*"))
    assert any(secret.encode() in file.read_bytes() for file in files)


def test_a_page_downloads_as_a_notebook_that_runs(built, tmp_path):
    assert built.article("1-a").css_first("a[download]").attrs["href"] == "1-a.zip"
    with zipfile.ZipFile(io.BytesIO(built.published()["1-a/1-a.zip"])) as archive:
        archive.extractall(tmp_path)
    names = {file.name for file in tmp_path.rglob("*.*") if file.suffix != ".svg"}
    assert names == {"1-a.ipynb", "base.txt", "helper.py"}
    cells = json.loads((tmp_path / "1-a/docs/1-a.ipynb").read_text("utf-8"))["cells"]
    sources = {kind: [] for kind in ("code", "markdown")}
    for cell in cells:
        sources[cell["cell_type"]].append("".join(cell["source"]))
    command = [sys.executable, "-c", "\n".join(sources["code"])]
    printed = subprocess.check_output(command, cwd=tmp_path / "1-a/docs", text=True)
    assert printed == "total 27\nincluded 20\nnext 21\n"
    assert "YOUR CODE HERE" in sources["code"][-2]
    assert sources["markdown"][0] == "# Lesson 1. A"
    assert any(text.startswith("Under the cell.") for text in sources["markdown"])
    assert all(text.count("<details>") == text.count("</details>") for text in sources["markdown"])


def test_editing_prose_runs_nothing_and_editing_data_does(course):
    body = '??? question "Is it `{python} open("d.txt").read()`?"\n\n    Yes.\n'
    course.write({"docs/a.md": f"# A\n\n{body}", "docs/d.txt": "one"}).build()
    question = course.article("a").css_first("[id^=q-]").id
    course.write({"docs/a.md": f"# A\n\nNew words.\n\n{body}".replace("\n", "\r\n")})
    assert "Running" not in course.run("mkdocs", "build").output
    assert "New words. Is it one?" in course.text("a")
    course.write({"docs/d.txt": "two"}).build()
    assert "Is it two?" in course.article("a").css_first(f"#{question}").text()


def test_faults_are_reported_at_their_lines(course):
    pages = {
        "a": "> ```{python}\n> #| echo: false\n> x = 1\n> y = x / 0\n> ```",
        "b": "- [One](https://example.org/`{python} 1`)\n- Two: `{python} print()`",
        "c": "```{r setup, echo=FALSE}\n1\n```\n\n```{python}\nnever closed",
        "d": "```box\ntitle: It is `{python} 1`\n```",
        "e": '```{python}\nx = 1\n--8<-- "code.txt"\n```',
        "f": "```{python}\n#| label: x\n#| hide\n```\n\n```{python}\n#| label: x\n```",
        "g": "```{python}\n#| label: x\n#| fig-cap: Lost\nx = 1\n```",
        "h": "```{r}\n#| eval: false\n1\n```\n\n`r 1`",
    }
    course.write({f"docs/{name}.md": f"# A\n\n{text}\n" for name, text in pages.items()})
    assert course.write({"code.txt": "x += 1\nx.nothing\n"}).problems() == [
        "cell-failed code.txt:2",
        "cell-failed docs/a.md:6",
        "misplaced-value docs/b.md:3",
        "no-inline-value docs/b.md:4",
        "bad-cell docs/c.md:3",
        "bad-cell docs/c.md:7",
        "code-not-run docs/d.md:4",
        "ignored-hiding docs/f.md:5",
        "bad-cell-label docs/f.md:9",
        "unshown-output docs/g.md:4",
        "foreign-syntax docs/h.md:8",
    ]


def test_code_can_be_left_unrun(course):
    course.write({"docs/a.md": "# A\n\n```{python}\n1 / 0\n```\n\n`{python} 1`\n"})
    assert course.problems("--no-execute") == []
    assert course.set(saved_outputs=["docs/a.md"]).problems() == ["code-not-run docs/a.md:7"]


def test_mkdocs_jupyters_default_of_running_nothing_spares_pages(course):
    course.write({"docs/a.md": "# A\n\n`{python} __import__('datetime').date(2027, 3, 1)`"})
    assert "2027-03-01" in course.configure(plugins=["mkdocs-jupyter"]).build().text("a")


def test_the_audit_knows_what_a_private_cell_prints(course):
    cell = '```{python}\n    print(*"chain whole the closes ring third the".split()[::-1])\n    ```'
    course.write({"docs/a.md": f"# A\n\n??? solution\n\n    {cell}\n"})
    course.write({"said": "the third ring closes the whole chain"})
    hook = "import shutil\ndef on_post_build(config):\n    shutil.copy('said', config.site_dir)\n"
    course.write({"hooks/copy.py": hook}).configure(hooks=["hooks/course.py", "hooks/copy.py"])
    assert course.problems() == ["leak docs/a.md:6"]


def test_a_plugin_may_edit_the_prose_around_cells(course):
    hook = (
        "def on_page_markdown(markdown, **_):\n"
        "    assert 'kept' not in markdown\n"
        "    return 'Added.\\n\\n' + markdown\n"
    )
    text = (
        "```{python}\n#| tags: [solution]\nkept = 6\n```\n\n```{python}\n6 * 7\n```\n\n`{python} 9`"
    )
    course.write({"hooks/edit.py": hook, "docs/a.md": page(text, title="A")})
    course.configure(hooks=["hooks/course.py", "hooks/edit.py"]).build()
    assert "Added. 6 * 7 42 9" in course.text("a")


def test_r_runs_in_its_own_kernel_beside_python(course):
    if "ir" not in KernelSpecManager().find_kernel_specs():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("No R kernel: install IRkernel.")
    text = """
```{r}
d <- read.csv("d.csv")
cat("sum", sum(d$x))
plot(d$x)
```

The mean is `{r} mean(d$x)`, of `{r} "a_b"`, and Python says `{python} 2**5`.
"""
    course.write({"docs/a.md": page(text, title="A"), "docs/d.csv": "x\n1\n2\n"}).build()
    assert "sum 3 The mean is 1.5, of a_b, and Python says 32." in course.text("a")
    assert course.article("a").css_first("img.notebook-picture")
    course.write({"docs/d.csv": "y\n1\n"})
    assert course.problems() == ["cell-failed docs/a.md:7"]


CONTAINERS = {"> ": "> ", "- ": "  ", "1.  ": "    ", '=== "T"\n\n    ': "    "} | {
    f"{opener}\n\n    ": "    " for opener in ("!!! note", "!!! exercise", "??? solution")
}


@settings(max_examples=60)
@given(st.lists(st.sampled_from(list(CONTAINERS)), max_size=4), st.booleans())
def test_code_is_found_at_any_depth_but_never_in_a_longer_fence(openers, is_quoted):
    text = "```{python}\nif x:\n    y()\n```\n\nSee `{python} z`."
    text = f"````\n{text}\n````" if is_quoted else text
    for opener in openers:
        text = opener + text.replace("\n", "\n" + CONTAINERS[opener])
    span, found = find_code(SourceSpan(text, Location("a.md", 1)), 2, is_deck=False)
    assert [code.source for code in found.values()] == (
        [] if is_quoted else ["if x:\n    y()", "z"]
    )
    for number, code in found.items():
        assert code.source.split()[0] in text.split("\n")[code.origins[0].line - 1]
        assert (code.visibility == "solution") == any("solution" in each for each in openers)
        assert bool(code.exercise) == any("exercise" in each for each in openers)
        assert span.text.count(f"{{python:{number}}}") == 1
