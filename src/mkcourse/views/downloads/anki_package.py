"""Writes a reproducible .apkg file. genanki's own writer would put the current time in it."""

import itertools
import json
import sqlite3
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import genanki

from mkcourse.cache import digest
from mkcourse.notebooks.display.downloads import zipped
from mkcourse.web.templating import Templates

NOTE_TYPE_ID = 1_837_465_021
FIELDS = ("Question", "Answer", "Source")
EPOCH = 1_600_000_000  # in 2020
SECONDS_OF_SPREAD = 100_000_000


class Note(NamedTuple):
    id: str
    fields: tuple[str, ...]
    tag: str


def package(
    name: str, notes: Sequence[Note], pictures: Mapping[str, bytes], templates: Templates
) -> bytes:
    card_template = templates.macros("downloads/anki.html")
    model = genanki.Model(
        NOTE_TYPE_ID,
        "mkcourse",
        fields=[{"name": field} for field in FIELDS],
        templates=[
            {
                "name": FIELDS[0],
                "qfmt": str(card_template.front()),
                "afmt": str(card_template.back()),
            }
        ],
        css=str(card_template.style()),
    )
    deck = genanki.Deck(_number(name) % 2**31 + 2, name)  # deck 1 is Anki's default
    for position, note in enumerate(notes):
        fields, guid = list(map(str, note.fields)), genanki.guid_for(name, note.id)
        deck.add_note(genanki.Note(model, fields, tags=[note.tag], guid=guid, due=position))

    # Anki skips a note whose time it already has, even when told to always update.
    modified = EPOCH + _number(repr(notes), model.css, repr(model.templates)) % SECONDS_OF_SPREAD
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "collection.anki2")
        with closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA synchronous = OFF")
            ids = itertools.count(EPOCH * 1000)
            genanki.Package(deck).write_to_db(database.cursor(), modified, ids)
            database.commit()
        files = {file.name: file.read_bytes()}
    files["media"] = json.dumps(dict(enumerate(pictures))).encode()
    return zipped(files | {str(number): data for number, data in enumerate(pictures.values())})


def _number(*texts: str) -> int:
    return int(digest(*texts), 16)
