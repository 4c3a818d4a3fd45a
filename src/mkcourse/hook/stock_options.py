"""The options of `bibtex` and `mkdocs-jupyter`: where each is typed, and which have no effect."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from mkcourse.findings import Finding, Location, Rule
from mkcourse.hook.config_errors import config_files
from mkcourse.notebooks.hiding import IGNORED_HIDING

IGNORED_OPTION = Rule("ignored-option", "warning", "A plugin's option cannot be honoured.")
UNUSED_OPTION = Rule("unused-option", "note", "A plugin's option sets what mkcourse does not use.")

_CACHE = "A notebook runs again when its code or inputs change. Runs are kept in `.cache/mkcourse`."
_THEME = "Cells follow the site's theme."
# Each option: the one value that says what we do anyway, if any; the rule; and the hint.
_UNSUPPORTED: dict[str, tuple[Any, Rule, str]] = {
    "bib_by_default": (True, IGNORED_OPTION, "A page that cites always lists its references."),
    "bib_command": ("\\bibliography", IGNORED_OPTION, "Write `\\bibliography` in pages."),
    "csl_file_encoding": ("utf-8", UNUSED_OPTION, "A style is read as UTF-8."),
    "enable_inline_citations": (True, IGNORED_OPTION, "Write `\\@key` to keep a key as text."),
    "footnote_format": (None, UNUSED_OPTION, "Citations link to a list, and are not footnotes."),
    "full_bib_command": ("\\full_bibliography", IGNORED_OPTION, "Write `\\full_bibliography`."),
    "cache": (True, UNUSED_OPTION, _CACHE),
    "cache_dir": (None, UNUSED_OPTION, _CACHE),
    "custom_mathjax_url": ("", UNUSED_OPTION, "The build typesets math, with KaTeX."),
    "data_files": ({}, IGNORED_OPTION, "A notebook's download holds the files that its run reads."),
    "highlight_extra_classes": ("", UNUSED_OPTION, _THEME),
    "ignore_h1_titles": (False, UNUSED_OPTION, "Give the notebook a `title` in its front matter."),
    "include_requirejs": (False, IGNORED_OPTION, "List RequireJS under `extra_javascript`."),
    "include_source": (True, IGNORED_OPTION, "Every notebook's page has a Download button."),
    "no_prompt": (True, UNUSED_OPTION, "Cells are shown without `In [1]:`."),
    "theme": ("", UNUSED_OPTION, _THEME),
    "toc_depth": (None, UNUSED_OPTION, "Set `toc_depth` of the `toc` extension."),
}


class PluginOptions:
    """One plugin's validated options, by name."""

    def __init__(self, name: str, plugin: Any, config_file: Path) -> None:
        self._name, self._values, self._config_file = name, plugin.config, config_file
        self._defaults = {key: option.default for key, option in plugin.config_scheme}
        self._locations = dict(_typed_options(config_file, name))

    def __getitem__(self, option: str) -> Any:
        return self._values[option]

    def is_set(self, option: str) -> bool:
        """Whether the author gave it a value, even the default one."""
        return option in self._locations or self[option] != self._defaults[option]

    def locate(self, option: str) -> Location:
        return self._locations.get(option, Location(self._config_file.name))

    def unsupported(self) -> Iterator[Finding]:
        """A finding for each option that the author set and that has no effect."""
        for option, (ours, rule, hint) in _UNSUPPORTED.items():
            if option in self._defaults and self.is_set(option) and self[option] != ours:
                message = f"`{option}` of `{self._name}` has no effect with mkcourse."
                yield rule.at(self.locate(option), message, hint)
        if self._values.get("remove_tag_config", {}).get("remove_single_output_tags"):
            message = "`remove_single_output_tags` hides nothing here."
            hint = "Tag the cell `remove-output`, and remove this option."
            yield IGNORED_HIDING.at(self.locate("remove_tag_config"), message, hint)


def _typed_options(config_file: Path, plugin: str) -> Iterator[tuple[str, Location]]:
    """Each option's name and line. Inherited files come first, so the one that counts is last."""
    for file in reversed(config_files(config_file)):
        path = Path(os.path.relpath(file, config_file.parent)).as_posix()
        top = yaml.compose(file.read_bytes(), yaml.CSafeLoader)
        for plugins in (value for key, value in _pairs(top) if key.value == "plugins"):
            for options in (value for key, value in _pairs(plugins) if key.value == plugin):
                for key, _ in _pairs(options):
                    yield key.value, Location(path, key.start_mark.line + 1)


def _pairs(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    """The keys and values of a mapping, or of a list of mappings."""
    mappings = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return [pair for each in mappings if isinstance(each, yaml.MappingNode) for pair in each.value]
