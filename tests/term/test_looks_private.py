"""Files named as solutions, and includes that would publish private text."""

from courses import lesson, notebook

LATER = "2999-01-01"


def test_what_is_named_as_a_solution_needs_a_link_or_publish_solutions(course):
    named = ["docs/hw1-solutions.md", "docs/model_solution.py", "docs/solutions/2.csv"]
    named.insert(0, "docs/exam_key.txt")
    course.write(
        dict.fromkeys([*named, "docs/lab2_answers.txt", "docs/exam-answer-key.txt"], "x = 1\n")
        | {
            "docs/a.md": "# A\n\n[Out](lab2_answers.txt)\n\n"
            "??? solution\n\n    [Key](exam-answer-key.txt)\n",
            "notebooks/n.ipynb": notebook("import solutions", "# Solution\nx = 1"),
            "notebooks/solutions.py": "x = 1\n",
        }
    )
    places = [*named, "notebooks/n.ipynb", "notebooks/solutions.py"]
    found = [problem.partition(":")[0] for problem in course.problems()]
    assert found == [f"named-as-solution {place}" for place in places]
    assert course.set(publish_solutions=True).problems() == []


def test_a_lesson_about_solutions_is_no_alarm(course):
    course.write(
        {
            "docs/buffer-solutions.md": lesson("Buffer solutions"),
            "docs/buffer_solutions.py": "ph = 7\n",
            "docs/solutions.md": lesson("Solutions"),
            "docs/ideal-solutions.md": "# Ideal solutions\n",
            "docs/normal_solution.svg": "<svg/>",
            "docs/questions-and-answers.md": "# Questions and answers\n",
            "docs/resolution.txt": "x",
        }
    )
    assert course.problems() == []


def test_a_published_file_with_an_unclosed_region_is_an_error(course):
    course.write({"docs/start.py": "a = 1\n### BEGIN SOLUTION\nb = 2\n"})
    assert course.problems() == ["unclosed-region docs/start.py:2"]


def test_including_private_text_in_public_is_an_error(course):
    def including(*names, indent=""):
        return "".join(f'{indent}--8<-- "docs/{name}"\n\n' for name in names)

    names = ("draft.md:5:6", "late.md:6:7", "key.py:3:3", "solved-in.md:5:5")
    course.write(
        {
            "docs/draft.md": "---\nstatus: draft\n---\n\nA draft.\n",
            "docs/late.md": f"---\nrelease: {LATER}\ntitle: L\n---\n\nNot yet.\n",
            "docs/key.py": "a = 1\n### BEGIN SOLUTION\nb = 2\n### END SOLUTION\n",
            "docs/solved-in.md": "---\nkind: lesson\n---\n??? solution\n    Key.\n",
            "docs/a.md": "# A\n\n" + including(*names),
        }
    )
    places = ("draft.md:5", "key.py:3", "late.md:6", "solved-in.md:5")
    assert course.problems() == [f"private-target docs/{place}" for place in places]
    course.write({"docs/a.md": "# A\n\n??? solution\n\n" + including(*names, indent="    ")})
    assert course.problems() == []


def test_including_a_notebooks_json_is_an_error_if_it_has_a_solution(course):
    course.set(saved_outputs="*").write(
        {
            "notebooks/n.ipynb": notebook(("code", "key = 42", "solution")),
            "docs/a.md": '# A\n\n```json\n--8<-- "notebooks/n.ipynb"\n```\n',
        }
    )
    assert course.problems() == ["private-target notebooks/n.ipynb:1"]


def test_embedding_an_unreleased_lessons_notebook_is_an_error(course):
    course.write(
        {
            "docs/late.md": lesson("Late", release=LATER, notebook="n.ipynb"),
            "docs/a.md": "# A\n\nIt is ![[n.ipynb#x]].\n",
            "notebooks/n.ipynb": notebook("#| label: x\n1"),
        }
    )
    assert course.problems() == ["private-target docs/a.md:3"]


def test_including_a_solutions_lines_from_outside_docs_is_an_error(course):
    course.write(
        {
            "parts/task.md": "Task.\n\n??? solution\n    The key.\n",
            "docs/a.md": '# A\n\n--8<-- "parts/task.md:4:4"\n',
        }
    )
    assert course.problems() == ["private-target parts/task.md:4"]
