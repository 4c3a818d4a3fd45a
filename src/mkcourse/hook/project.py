"""Reads MkDocs's configuration as a `Project`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort

from mkcourse.course.project import Audience, Project
from mkcourse.hook.internals import ALWAYS_EXCLUDED

AUDIENCE_VARIABLE = "MKCOURSE_AUDIENCE"
_PICTURES = ("logo", "favicon")


def audience_asked_for() -> Audience:
    match os.environ.get(AUDIENCE_VARIABLE, "").strip().lower():
        case "" | "learner" | "student":
            return "learner"
        case "instructor":
            return "instructor"
        case other:
            raise Abort(f"{AUDIENCE_VARIABLE} is `{other}`. Set it to `instructor`, or unset it.")


def is_our_hook(plugin: object) -> bool:
    return getattr(getattr(plugin, "on_pre_build", None), "__module__", "").startswith("mkcourse.")


def _matcher(spec: Any) -> Callable[[str], bool]:
    return spec.match_file if spec else lambda uri: False


def read_project(config: MkDocsConfig, audience: Audience) -> Project:
    file = Path(os.path.abspath(config.config_file_path))  # noqa: PTH100 - MkDocs keeps symlinks
    overrides = (
        Path(config.theme.custom_dir) if config.theme.custom_dir else file.parent / "overrides"
    )
    theme_files = (
        f.relative_to(overrides).as_posix() for f in overrides.rglob("*.*") if f.suffix != ".html"
    )
    excluded = ALWAYS_EXCLUDED + config.exclude_docs if config.exclude_docs else ALWAYS_EXCLUDED
    return Project(
        root=file.parent,
        config_file=file.name,
        docs=Path(os.path.relpath(config.docs_dir, file.parent)).as_posix(),
        overrides=overrides,
        name=config.site_name,
        description=config.site_description or "",
        author=config.site_author or "",
        copyright=config.copyright or "",
        language=str(config.theme.get("language") or "en"),
        direction=config.theme.get("direction") or "ltr",
        site_url=config.site_url or "",
        repo_url=config.repo_url or "",
        edit_uri=config.edit_uri or "",
        directory_urls=config.use_directory_urls,
        nav=config.nav,
        extra=dict(config.extra),
        extensions=[name for name in config.markdown_extensions if isinstance(name, str)],
        extension_configs=dict(config.mdx_configs),
        is_excluded=_matcher(excluded),
        is_draft=_matcher(config.draft_docs),
        is_unlisted=_matcher(config.not_in_nav),
        theme_files=frozenset(["sitemap.xml", "404.html", *theme_files]),
        theme_folders=list(map(Path, config.theme.dirs)),
        theme_pictures={key: str(name) for key in _PICTURES if (name := config.theme.get(key))},
        extra_css=list(config.extra_css),
        extra_javascript=list(map(str, config.extra_javascript)),
        hooks=list(config["hooks"].values()),
        audience=audience,
        is_strict=config.strict,
    )


def refuse_i18n(config: MkDocsConfig) -> None:
    if "i18n" in config.plugins:
        raise Abort(
            f"{Path(config.config_file_path).name}: mkcourse cannot build beside the `i18n` "
            "plugin, so remove it and give each language a configuration file of its own."
        )


def has_other_plugins(config: MkDocsConfig) -> bool:
    """Whether anything handles events, other than ourselves and Material's search."""
    handlers = (handler for event in config.plugins.events.values() for handler in event)
    known = ("mkcourse.", "material.plugins.search.")
    return not all(handler.__module__.startswith(known) for handler in handlers)
