"""The interface's text: `web/words.yml`, overridden by the course's own `words.yml`."""

import re
from functools import cache

import yaml

from mkcourse.course.front_matter import MISSPELT_KEY
from mkcourse.course.kind_labels import relabelled
from mkcourse.course.kinds import KINDS
from mkcourse.course.project import Project
from mkcourse.course.settings import Settings
from mkcourse.course.yaml_tree import YamlValue, read_yaml
from mkcourse.files import read_text
from mkcourse.findings import Finding, InputError, Location, did_you_mean
from mkcourse.web.templating import FOLDER

FILE = "words.yml"


@cache
def _our_words() -> dict[str, str]:
    names = {kind: kind.capitalize() for kind in KINDS}
    return names | dict(yaml.load((FOLDER / FILE).read_bytes(), yaml.CBaseLoader))


def read_words(project: Project, settings: Settings) -> tuple[dict[str, str], list[Finding]]:
    words, findings = relabelled(_our_words(), settings.labels), []
    typed: dict[str, YamlValue] = {}
    if (project.templates / FILE).exists():
        path = project.path_of(project.templates / FILE)
        try:
            typed = read_yaml(read_text(project.root, path, 1), Location(path, 1))[0].mapping()
        except InputError as error:
            findings.append(error.finding)
    for key, value in typed.items():
        if key not in words:
            message = f"The interface has no word `{key}`."
            findings.append(MISSPELT_KEY.at(value.location, message, did_you_mean(key, words)))
            continue
        try:
            words[key] = _translation(key, value)
        except InputError as error:
            findings.append(error.finding)
    return words | {kind: label.singular for kind, label in settings.labels.items()}, findings


def _translation(key: str, value: YamlValue) -> str:
    """The course's text for one key. Raises `InputError` if its `{fields}` are not ours."""
    ours, text = _our_words()[key], value.text()
    rest = text
    for name in re.findall(r"\{\w+\}", ours):
        rest = rest.replace(name, "")
    is_miscounted = key in ("months", "weekdays") and len(text.split()) != len(ours.split())
    if not text or "{" in rest or "}" in rest or is_miscounted:
        raise value.error(f"`{key}` does not have the form that we need.", f"Ours is: {ours}")
    return text
