"""The stock plugins whose work we do. Beside us they would do it twice, and wrongly."""

import re
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort

REPLACED = ("bibtex", "mkdocs-jupyter")


def take_over_stock_plugins(config: MkDocsConfig) -> None:
    refuse_stock_plugins(Path(config.config_file_path), config.plugins)
    redirect_to_notebooks(config.plugins)


def refuse_stock_plugins(config_file: Path, plugins: Container[str]) -> None:
    if listed := [f"`{name}`" for name in REPLACED if name in plugins]:
        raise Abort(
            f"{config_file.name}: remove {' and '.join(listed)}, with any options, from "
            "`plugins:`, since mkcourse does that work. `mkcourse init` does this for you, and "
            "keeps the settings."
        )


def redirect_to_notebooks(plugins: Mapping[str, Any]) -> None:
    """The stock plugin had MkDocs know a notebook's page as NAME.ipynb. We have it as NAME.md."""
    moved = plugins["redirects"].config["redirect_maps"] if "redirects" in plugins else {}
    for old, new in moved.items():
        moved[old] = re.sub(r"^([^:#]+)\.(?:ipynb|py)(?=#|$)", r"\1.md", str(new))
