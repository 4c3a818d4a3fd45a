"""Parses BibTeX's lists of authors and editors."""

import re
from functools import lru_cache

from pybtex.bibtex.utils import split_name_list, split_tex_string
from pybtex.database import Person

from mkcourse.bibliography.model import Names, PersonName
from mkcourse.bibliography.tex import plain_text

MAX_NAMES = 6
MAX_NAMES_LENGTH = 2_000
_OTHERS = re.compile(r"(?:,? and|,)? \{?(?:others|et\.? al\.?)\}?$")
_NAMED_PART = re.compile(r"(family|given|prefix|suffix)\s*=\s*(.*)")


def read_names(field: str) -> Names:
    bibtex, others = _OTHERS.subn("", " ".join(field.split()))
    names = split_names(bibtex[:MAX_NAMES_LENGTH])
    first = tuple(name for name in map(read_name, names[:MAX_NAMES]) if name.family)
    return Names(first, bool(others) or len(names) > MAX_NAMES, bibtex + " and others" * others)


def split_names(bibtex: str) -> list[str]:
    names: list[str] = []
    for name in split_name_list(bibtex):
        parts = [part for part in split_tex_string(name, ",") if part] if "," in name else [name]
        # `Ann Oak, Bo Elm, Cy Fir` is no BibTeX name, but it is plain what was meant.
        is_list = len(parts) > 3 or (len(parts) == 3 and all(" " in part for part in parts))
        names += parts if is_list and "=" not in name else [", ".join(parts)]
    return [name for name in names if any(map(str.isalnum, name))]  # arXiv's `OpenAI and : and …`


@lru_cache(maxsize=4096)
def read_name(bibtex: str) -> PersonName:
    if "=" in bibtex or bibtex.count(",") > 2:
        parts = split_tex_string(bibtex, ",")
        # biblatex's `family=Oord, given=Aaron, prefix=van den`
        named = {match[1]: match[2] for match in map(_NAMED_PART.match, parts) if match}
        if named:
            order = ("family", "given", "prefix", "suffix")
            return PersonName(*(plain_text(named.get(part, "")) for part in order))
        bibtex = ", ".join(parts[:3])
    person = Person(bibtex)
    given = person.first_names + person.middle_names
    words = (person.last_names, given, person.prelast_names, person.lineage_names)
    return PersonName(*(plain_text(" ".join(part)) for part in words))
