"""Takes the lines of solutions out of outputs: tracebacks and warnings quote the code they pass."""

import re
from collections.abc import Collection

from click import unstyle

from mkcourse.notebooks.model import Output

OMITTED = "…"

_LINE_NUMBER = re.compile(r"^[\s│|]*(?:-*>|❱)?\s*\d+\s[\s│]*")  # IPython's, pdb's, rich's
_LOOKS_LIKE_CODE = re.compile(r"(?=.{6}).*[^\w\s.,-]|(?:return|import|from|yield|raise|assert) ")


def redacted(output: Output, private: Collection[str]) -> Output:
    """`private` has lines of code with their spaces collapsed."""
    if not private:
        return output
    match output:
        case {"output_type": "error", "traceback": [*frames, message]}:
            # A whole frame goes, since its heading may give the values of variables.
            kept = [OMITTED if _without(f, private) != f else f for f in map(str, frames)]
            return output | {"traceback": [*kept, _without(str(message), private)]}
        case {"output_type": "stream", "name": "stderr", "text": text}:
            return output | {"text": _without(text, private)}
        case {"output_type": "stream", "text": text}:
            return output | {"text": _without(text, _code_only(private))}
        case {"data": {"text/plain": str(text)}}:
            plain = _without(text, _code_only(private))
            return output if plain == text else output | {"data": {"text/plain": plain}}
    return output


def _code_only(lines: Collection[str]) -> set[str]:
    """A solution's line may be just `42`, which another cell is free to print."""
    return set(filter(_LOOKS_LIKE_CODE.match, lines))


def _without(text: str, private: Collection[str]) -> str:
    def is_private(line: str) -> bool:
        plain = " ".join(unstyle(line).split())
        quoted = (piece.strip(" '\"[],") for piece in plain.split("\\n"))  # a string's `repr`
        forms = (plain, _LINE_NUMBER.sub("", plain.rstrip(" │")), *quoted)
        return any(form in private for form in forms)

    return "\n".join(OMITTED if is_private(line) else line for line in text.split("\n"))
