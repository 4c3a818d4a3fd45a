"""Sets Material up for a course. Whatever the site has chosen for itself is kept."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme
from mkdocs.utils import get_theme_dir

from mkcourse.course.project import CACHE
from mkcourse.course.settings import Settings
from mkcourse.course.words import read_words
from mkcourse.hook.internals import remove_plugin
from mkcourse.hook.menu import Menu
from mkcourse.hook.project import read_project
from mkcourse.views.assets import ASSETS_FOLDER, STYLE_SHEET
from mkcourse.web.templating import FOLDER, bytecode_cache

FEATURES = ("content.code.copy",)
OUR_COLOUR = "course"  # as a palette's `primary` or `accent`
FAVICON = f"{ASSETS_FOLDER}/favicon.svg"
_STOCK_FAVICON = "assets/images/favicon.png"
_LANGUAGE_PACK = re.compile(r"assets/javascripts/lunr/(?:min/lunr\.)?([\w.]+?)(?:\.min)?\.js")
# Material's is in no block, and leads to a page's first section, if it has one.
_SKIP_LINK = re.compile(r'(<div data-md-component="skip">).*?(?=</div>)', re.DOTALL)
_SEGMENTERS = {"ja": "tinyseg", "hi": "wordcut", "th": "wordcut"}


def configure_theme(config: MkDocsConfig) -> None:
    if STYLE_SHEET not in config.extra_css:
        config.extra_css.insert(0, STYLE_SHEET)
    if config.theme.name == "mkdocs":  # what a site with no `theme:` gets
        config.theme = Theme("material", custom_dir=config.theme.custom_dir)
        _use_materials_search(config)
    if config.theme.name == "material" and not isinstance(config.theme, CourseTheme):
        config.theme = CourseTheme(config)
    if "material/offline" in config.plugins:  # or the plugin loads this from another host
        shim = f"{ASSETS_FOLDER}/vendor/iframe-worker/index.js"
        config.extra["polyfills"] = config.extra.get("polyfills") or [shim]


def _use_materials_search(config: MkDocsConfig) -> None:
    from material.plugins.search.plugin import SearchPlugin

    if (stock := config.plugins.get("search")) is None:
        return
    remove_plugin(config.plugins, "search")
    search = SearchPlugin()
    search.load_config({"lang": stock.config["lang"]} if stock.config["lang"] else {})
    config.plugins["material/search"] = search


class CourseTheme(Theme):
    """Material, under our templates, under the site's own."""

    def __init__(self, config: MkDocsConfig) -> None:
        vars(self).update(vars(config.theme))
        self._config, self._material = config, get_theme_dir("material")
        overrides = Path(config.config_file_path).parent / "overrides"
        if not self.custom_dir and overrides.is_dir():
            self.dirs.insert(0, str(overrides))
        self.dirs.insert(self.dirs.index(self._material), str(FOLDER / "theme"))
        self["font"] = False  # Material would load it from Google
        self["features"] = list(dict.fromkeys([*(self["features"] or []), *FEATURES]))
        self["palette"] = _coloured(self.get("palette") or self._light_and_dark())
        if self["favicon"] == _STOCK_FAVICON and not self._site_has(_STOCK_FAVICON):
            self["favicon"] = FAVICON

    def get_env(self) -> jinja2.Environment:
        return self._environment

    @cached_property
    def _environment(self) -> jinja2.Environment:
        environment = super().get_env()
        environment.loader = _Loader(self.dirs, self._material, self._config)
        root = Path(self._config.config_file_path).absolute().parent
        environment.bytecode_cache = bytecode_cache(root / CACHE / "theme")
        environment.globals |= {"words": self._words, "Menu": Menu}

        @cache
        def translate(key: str) -> str:
            stock = environment.get_template("material/partials/language.html")
            return str(vars(stock.make_module({"config": self._config}))["t"](key))

        environment.globals["translate"] = translate
        return environment

    @cached_property
    def _words(self) -> Mapping[str, str]:
        return read_words(read_project(self._config, "learner"), Settings())[0]

    def _site_has(self, uri: str) -> bool:
        folders = [self._config.docs_dir, *self.dirs[: self.dirs.index(self._material)]]
        return any(Path(folder, uri).is_file() for folder in folders)

    def _light_and_dark(self) -> list[dict[str, Any]]:
        return [
            {
                "media": f"(prefers-color-scheme: {mode})",
                "scheme": scheme,
                "toggle": {"icon": f"material/{icon}", "name": self._words[word]},
            }
            for mode, scheme, icon, word in [
                ("light", "default", "moon-waning-crescent", "to_dark"),
                ("dark", "slate", "white-balance-sunny", "to_light"),
            ]
        ]


def _coloured(palette: Any) -> Any:
    """Our colours, where the palette names none."""
    if isinstance(palette, list):
        return [_coloured(option) for option in palette]
    return {"primary": OUR_COLOUR, "accent": OUR_COLOUR, **palette}


class _Loader(jinja2.FileSystemLoader):
    """`material/NAME` is Material's own template, whatever stands in for NAME."""

    def __init__(self, folders: list[str], material: str, config: MkDocsConfig) -> None:
        super().__init__(folders, encoding="utf-8-sig")
        self._material, self._config = material, config

    def get_source(self, environment: jinja2.Environment, template: str) -> Any:
        if template.startswith("material/"):
            stock = jinja2.FileSystemLoader(self._material)
            source, *rest = stock.get_source(environment, template.removeprefix("material/"))
            return _SKIP_LINK.sub(r'\1{% include "partials/skip.html" %}', source), *rest
        return super().get_source(environment, template)

    def list_templates(self) -> list[str]:
        """MkDocs publishes those of these that are not HTML."""
        found: set[str] = set()
        for folder in self.searchpath:
            names = _visible_files(folder)
            found.update(filter(self._is_used, names) if folder == self._material else names)
        return sorted(found)

    def _is_used(self, name: str) -> bool:
        if pack := _LANGUAGE_PACK.fullmatch(name):
            return pack[1] in self._language_packs
        return not name.endswith(".map") and name != _STOCK_FAVICON

    @cached_property
    def _language_packs(self) -> set[str]:
        search = self._config.plugins.get("material/search")
        languages = set((search.config["lang"] or ()) if search else ()) - {"en"}
        segmenters = {_SEGMENTERS[name] for name in languages & _SEGMENTERS.keys()}
        return languages and {*languages, *segmenters, "stemmer.support", "multi"}


def _visible_files(folder: str) -> Iterator[str]:
    """Without a look into `.icons`, which holds over ten thousand files."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name).relative_to(folder).as_posix() for name in files)
