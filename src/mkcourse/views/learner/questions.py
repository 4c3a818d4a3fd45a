"""The ids under which a learner's answers are stored, and the index from ids to questions.

A question is known by its prompt wherever it stands, so it can move and its answer can be
edited. Only where prompts are alike does the rest of the question tell them apart.
"""

import json
from collections import defaultdict
from functools import cached_property

from mkcourse.cache import digest
from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.markup.math.plain import MATHML
from mkcourse.markup.nodes import Formula, Question, strip_tags, walk, without_slots

INDEX_FOLDER = "assets/course/questions"
PROMPTS_PER_FILE = 100


def _prompt_id(question: Question) -> str:
    return question.id.partition("_")[0]  # less what makes it unique in its page


def stored_name(question: Question) -> str:
    """The id under which answers are saved: a digest of the question, then its prompt's id.

    Saved progress depends on it, so a formula must go on counting as its bare symbols: 10³ as
    "103".
    """
    text = question.plain()
    for part, visibility in walk(question.children()):
        if isinstance(part, Formula) and visibility == "public":
            symbols = without_slots(strip_tags("".join(MATHML.findall(part.html)))) or part.tex
            text = text.replace(part.plain(), symbols, 1) if part.plain().strip() else text
    return f"{digest(' '.join(text.split()))[:6]}/{_prompt_id(question)}"


class Questions:
    """The questions that learners grade: all but those in decks. Get it from `site.derived`."""

    def __init__(self, site: Site) -> None:
        self._by_prompt: dict[str, list[tuple[Page, Question]]] = defaultdict(list)
        for page in site.pages:
            for question in site.own_visible_nodes(page, Question) if page.kind != "deck" else ():
                self._by_prompt[_prompt_id(question)].append((page, question))

    def key(self, question: Question) -> str:
        """The id to look answers up by: the prompt's id if it is unique, or else `stored_name`."""
        prompt = _prompt_id(question)
        is_unique = len(self._by_prompt.get(prompt, ())) <= 1
        return prompt if is_unique else stored_name(question)

    @cached_property
    def pieces(self) -> int:
        """How many files the index is split into."""
        return -(-len(self._by_prompt) // PROMPTS_PER_FILE)

    @cached_property
    def index(self) -> dict[str, dict[str, list[str]]]:
        """The index files by path, each from key to [URL, anchor, title], for `catalogue.js`."""
        pieces: list[dict[str, list[str]]] = [{} for _ in range(self.pieces)]
        for prompt, questions in self._by_prompt.items():
            piece = pieces[int(prompt.removeprefix("q-"), 16) % self.pieces]
            for page, question in questions:
                piece.setdefault(self.key(question), [page.url, question.id, page.full_title])
        return {f"{INDEX_FOLDER}/{number}.json": piece for number, piece in enumerate(pieces)}


def index_uris(site: Site) -> list[str]:
    return list(site.derived(Questions).index)


def index_at(site: Site, uri: str) -> bytes | None:
    piece = site.derived(Questions).index.get(uri) if uri.startswith(INDEX_FOLDER) else None
    return None if piece is None else json.dumps(piece, separators=(",", ":")).encode()
