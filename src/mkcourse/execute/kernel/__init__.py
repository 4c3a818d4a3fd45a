"""What runs outside the build's process: the launcher, kernels, and what traces them."""

import sys


def command_for(module: str, *arguments: str) -> list[str]:
    """A command that calls a module's `main` in a new Python, whose imports ignore its folder."""
    # Under `-P`, IPython would not let a notebook import its helpers either.
    code = f"import sys; del sys.path[0]; from {__name__} import {module}"
    return [sys.executable, "-c", f"{code}; {module}.main(*sys.argv[1:])", *arguments]
