"""Which package gives a module in the browser, at which version, and what it depends on.

Nothing here depends on the day: a version is Pyodide's, or else the one that the author has
installed, with which the build proved the exercise.
"""

import sys
from dataclasses import dataclass
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from mkcourse.exercises import pyodide

# Where the package index has a browser wheel, but not of Pyodide's version: (version, SHA-256).
ON_THE_INDEX = {
    "numpy": ("2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"),
}


class NotForBrowser(Exception):
    """The message says why a package cannot run there."""


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    modules: tuple[str, ...]
    depends: tuple[str, ...]
    sha256: str = ""  # of its wheel on the index, if we know it


def packages_for(module: str) -> list[str]:
    """The names of the packages that `import module` needs. Raises `NotForBrowser`."""
    if module in pyodide.standard_library():
        return []
    if name := pyodide.packages_by_module().get(module):
        return [name]
    if module in sys.stdlib_module_names:
        raise NotForBrowser("Python in the browser lacks this part of the standard library.")
    if module not in _installed():
        raise NotForBrowser("It is not an installed package, or a helper that the exercise uses.")
    return _installed()[module]


@cache
def package(name: str) -> Package:
    """Raises `NotForBrowser`."""
    if listed := pyodide.lock()["packages"].get(name):
        version, sha256 = ON_THE_INDEX.get(name, (listed["version"], ""))
        depends = tuple(map(canonicalize_name, listed["depends"]))
        return Package(name, version, tuple(listed["imports"]), depends, sha256)
    try:
        installed = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        raise NotForBrowser(f"It needs `{name}` there, which is not installed here.") from None
    if installed.read_text("direct_url.json"):  # the index may have a stranger's of that name
        raise NotForBrowser(f"`{name}` was not installed from a package index.")
    required = (
        canonicalize_name(each.name)
        for each in map(Requirement, installed.requires or ())
        if not each.marker or each.marker.evaluate(pyodide.marker_environment())
    )
    modules = sorted(module for module, names in _installed().items() if name in names)
    return Package(name, installed.version, tuple(modules), tuple(dict.fromkeys(required)))


@cache
def _installed() -> dict[str, list[str]]:
    found = metadata.packages_distributions().items()
    return {module: sorted(set(map(canonicalize_name, names))) for module, names in found}
