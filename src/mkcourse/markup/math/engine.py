"""KaTeX and our scripts for it, in a JavaScript engine."""

import atexit
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import cast

from mkcourse.web.templating import FOLDER

Typesetter = Callable[[str], str]  # `typeset` in typeset.js: JSON in, JSON out

_SCRIPTS = (
    FOLDER / "vendor/katex/katex.min.js",
    Path(__file__).with_name("latex.js"),
    Path(__file__).with_name("typeset.js"),
)


@functools.cache
def start_katex() -> Typesetter:
    """Starts KaTeX in V8, or in the slower QuickJS under `ulimit -v`, where V8 cannot run."""
    start = _start_quickjs if _is_address_space_limited() else _start_v8
    return start(";\n".join(script.read_text(encoding="utf-8") for script in _SCRIPTS))


def _is_address_space_limited() -> bool:
    if sys.platform != "linux":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def _start_v8(script: str) -> Typesetter:
    from concurrent.futures import ThreadPoolExecutor

    from py_mini_racer import DEFAULT_V8_FLAGS, MiniRacer, init_mini_racer

    # With protection keys, V8 crashes in any thread that is older than it, as at exit.
    flags = [*DEFAULT_V8_FLAGS, "--no-memory-protection-keys"]
    init_mini_racer(flags=flags, ignore_duplicate_init=True)
    # Created in this thread, the engine would adopt its event loop, and die with that.
    with ThreadPoolExecutor() as elsewhere:
        engine = elsewhere.submit(MiniRacer).result()
    atexit.register(engine.close)
    engine.eval(script)
    return cast(Typesetter, engine.eval("typeset"))


def _start_quickjs(script: str) -> Typesetter:
    from quickjs import Function

    typeset = Function("typeset", script)
    return lambda request: str(typeset(request, run_gc=False))
