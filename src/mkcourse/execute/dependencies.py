"""Works out from a run's trace what the run depends on and what it wrote."""

import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath

from mkcourse.execute.fingerprints import COURSE, Fingerprinter, Subject
from mkcourse.execute.program import Program
from mkcourse.execute.trace import (
    ABSENT,
    FOLDER,
    Access,
    AccessKind,
    listing,
    presence,
    signature,
)
from mkcourse.notebooks.reading import is_notebook

# These change what any Python program does.
VARIABLES = (
    "MATPLOTLIBRC",
    "PYTHONHASHSEED",
    "PYTHONOPTIMIZE",
    "PYTHONPATH",
    "PYTHONWARNINGS",
    "TZ",
)
FILE_KINDS: tuple[AccessKind, ...] = ("read", "write", "update", "look")
SOFTWARE = re.compile(
    r"^/(etc|lib\w*|nix|run|s?bin|snap|usr(?!/src)|var/(cache|lib|run)|Library|System)(/|$)"
    r"|/lib/(python3|R/)|-packages(/|$)|\.so(\.|$)"
)
PACKAGE = re.compile(r"-packages[/\\]_*([a-zA-Z0-9]+).*\.(py|pyd|so)$")
# One `stat` gives both size and date, so only the code can say whether dates matter.
USES_DATES = re.compile(r"\b(?:st_|get)(?:m|c|birth)time|\bls +-\w*[lt]|\bdate +-r|-newer\b")


@dataclass(frozen=True, slots=True)
class Dependencies:
    """What a run read and wrote. The run is up to date while its `fingerprints` still match."""

    fingerprints: Mapping[Subject, str]
    inputs: Mapping[int | None, frozenset[str]]  # the course's files that each step read
    watched: frozenset[str]  # the author's paths, whose changes the preview watches for
    written: frozenset[str]
    disturbed: frozenset[str]  # changed during the run, perhaps by another program
    used: frozenset[str]  # the author's paths that were seen in use
    used_network: bool

    @property
    def is_untraced(self) -> bool:
        return COURSE in self.fingerprints


def dependencies(
    program: Program,
    accesses: Sequence[Access],
    fingerprinter: Fingerprinter,
    disturbed_before: Collection[str],
) -> Dependencies:
    """Analyses a trace. `disturbed_before` is from the run that this one repeats, if any."""
    root = fingerprinter.root
    is_untraced = any(access.kind == "untraced" for access in accesses)
    names: dict[AccessKind, set[str]] = defaultdict(set)
    first: dict[str, str] = {}  # each path's signature when the run first met it
    for kind, name, before in accesses:
        if kind == "quote" and presence(signature(root / name)) != "file":
            continue
        names[kind].add(name)
        if kind in (*FILE_KINDS, "test", "survey") or (kind == "quote" and is_untraced):
            first.setdefault(name, before)
    files = {name for kind in FILE_KINDS for name in names[kind]}
    guessed = set()
    if is_untraced:
        files |= names["quote"]
        surveyed = {name for name in names["survey"] if not is_notebook(root / name)}
        guessed = (surveyed | fingerprinter.course_files()) - files - {program.path}
    tested = names["test"] - files

    # Fingerprints first, so that a later edit is either seen below or leaves them stale.
    subjects: list[Subject] = [("file", name) for name in files | guessed]
    subjects += [("presence", name) for name in tested]
    subjects += [("list", name) for name in names["list"]]
    subjects += [("link", name) for name in names["link"]]
    if _uses_dates(program, root, names["read"]):
        subjects += [("date", name) for name in files - names["write"] if _is_data(name)]
    fingerprints = {subject: fingerprinter.of(subject) for subject in subjects}

    changed = {
        name for name in files | guessed if signature(root / name) != first.get(name, ABSENT)
    }
    changed -= {
        name
        for kind, name, before in accesses
        if kind == "content" and first[name] != ABSENT and before == fingerprints["file", name]
    }
    written = names["write"] | (changed & names["update"])
    if is_untraced:  # it wrote what it names and was not there, and what changes each time it runs
        written |= {name for name in names["quote"] if first[name] == ABSENT}
        written |= changed.intersection(disturbed_before)
    written |= _aliases_of_written(root, written, changed - written)

    temporary = _temporary(names, written, first, fingerprints)
    disturbed = (changed - written) | _changed_by_others(root, accesses, tested, first, written)
    fingerprints = {key: value for key, value in fingerprints.items() if key[1] not in temporary}
    watched = {name for _, name in fingerprints if _is_data(name)}
    subjects = _software_and_settings(names)
    if any(_may_move_with(root, name) for name in watched):
        subjects.append(("root", ""))
    if is_untraced:
        subjects.append(COURSE)
        watched |= {folder.as_posix() for name in guessed for folder in PurePath(name).parents}
    return Dependencies(
        fingerprints=fingerprints | {subject: fingerprinter.of(subject) for subject in subjects},
        inputs=_inputs(program, root, accesses, written),
        watched=frozenset(watched),
        written=frozenset(name for name in written - temporary if signature(root / name) != FOLDER),
        disturbed=frozenset(disturbed - temporary),
        used=frozenset(watched & (files | tested | names["list"] | names["link"])),
        used_network=bool(names["network"]),
    )


def is_inside(name: str) -> bool:
    """Whether a path from the trace is inside the course's folder."""
    path = PurePath(name)
    return not path.anchor and ".." not in path.parts


def _is_data(name: str) -> bool:
    """Whether a path is the author's, and no part of the machine's programs or their settings."""
    path = PurePath(name)
    if not path.anchor:
        return True
    is_program = str(path.parent) in os.get_exec_path()
    is_setting = name.startswith(f"{Path.home().as_posix()}/.")
    return not (is_program or is_setting or SOFTWARE.search(name))


def _may_move_with(root: Path, name: str) -> bool:
    """Whether an absolute path may depend on where the course is, as one from `resolve` does."""
    path = PurePath(name)
    imported_from = (each for each in sys.path if not root.is_relative_to(each))
    return bool(path.anchor) and not any(map(path.is_relative_to, imported_from))


def _aliases_of_written(root: Path, written: set[str], changed: set[str]) -> set[str]:
    """The changed paths that are links to a written file, or lie in a folder that was renamed."""
    if not changed:
        return set()
    targets = {os.path.realpath(root / name) for name in written}
    paths = {name: PurePath(os.path.realpath(root / name)) for name in changed}
    return {n for n, path in paths.items() if targets & {*map(str, (path, *path.parents))}}


def _changed_by_others(
    root: Path,
    accesses: Sequence[Access],
    tested: set[str],
    first: Mapping[str, str],
    written: set[str],
) -> set[str]:
    """The tested paths and listed folders where someone else has added or removed something."""
    own = {part for name in written for part in PurePath(name).parts} | {""}
    moved = {
        name
        for name in tested
        if presence(signature(root / name)) != presence(first[name])
        and PurePath(name).name not in own
    }
    for kind, name, before in accesses:
        if kind == "list" and ({*before.split("/")} ^ {*listing(root / name).split("/")}) - own:
            moved.add(name)
    return moved


def _temporary(
    names: Mapping[AccessKind, set[str]],
    written: set[str],
    first: Mapping[str, str],
    fingerprints: Mapping[Subject, str],
) -> set[str]:
    """Paths outside the course that nothing depends on once the run is over."""
    prefix = Path(tempfile.gettempdir(), tempfile.gettempprefix()).as_posix()
    new = {name for name in written if PurePath(name).anchor and first.get(name, ABSENT) == ABSENT}
    random = tuple(name for name in new if name.startswith(prefix))  # files, or whole folders
    transient = {n for n in new if n.startswith(random) or fingerprints["file", n] == ABSENT}
    # A library's logs and locks, with its looks at those of its other runs.
    littered = {PurePath(name).parent for name in written if not _is_data(name)}
    unread = (names["write"] | names["look"]) - names["read"] - names["update"]
    litter = {name for name in unread if PurePath(name).parent in littered}
    litter |= {name for name in names["list"] if PurePath(name) in littered}
    return transient | {name for name in litter if not _is_data(name)}


def _uses_dates(program: Program, root: Path, read: Iterable[str]) -> bool:
    """Whether the code, or a script that it read, seems to look at files' modification times."""
    code = [step.code for step in program.steps]
    for name in read:
        if name.endswith((".py", ".sh")) and not PurePath(name).anchor:
            with suppress(OSError):
                code.append((root / name).read_text("utf-8", "replace"))
    return any(map(USES_DATES.search, code))


def _software_and_settings(names: Mapping[AccessKind, set[str]]) -> list[Subject]:
    installed = sorted(name.removeprefix(sys.prefix + os.sep) for name in names["installed"])
    # Compiled code reads variables unseen. A library names its own after itself, such as
    # POLARS_MAX_THREADS, but another program may read any.
    packages = {match[1].upper() for match in map(PACKAGE.search, installed) if match}
    prefixes = {f"{name}_" for each in packages for name in (each, each.removeprefix("PY"))}
    return [
        ("installed", "\n".join(installed)),
        ("variables", "" if names["program"] else " ".join(sorted({"LC_", *prefixes}))),
        *(("variable", name) for name in (*VARIABLES, *names["variable"])),
    ]


def _inputs(
    program: Program, root: Path, accesses: Sequence[Access], written: set[str]
) -> dict[int | None, frozenset[str]]:
    """The course's files and folders that each step read, and that the run did not write itself."""
    is_untraced = any(access.kind == "untraced" for access in accesses)
    quoted = {access.name for access in accesses if access.kind == "quote"}
    inputs: dict[int | None, set[str]] = defaultdict(set)
    step = None
    for kind, name, before in accesses:
        if kind == "step":
            step = int(name)
        elif not is_inside(name) or name in written:
            continue
        elif kind == "list":
            if (root / name).is_dir() and not PurePath(program.path).is_relative_to(name):
                inputs[step].add(f"{name}/")
        elif presence(before) == "file":
            is_read = kind in ("read", "update") or (kind == "quote" and is_untraced)
            if is_read or (kind in ("look", "test") and name in quoted):
                inputs[step].add(name)
    return {step: frozenset(files) for step, files in inputs.items()}
