"""A labelled cell's result, as it should read inside a sentence."""

from numbers import Number
from typing import Any

MAX_KEYS = 1000


def read(shell: Any) -> dict[str, Any]:
    values = plain_values(shell.last_execution_result.result)
    return {"values": values} if values else {}


def plain_values(result: object) -> dict[str, str]:
    """A result as text, by the suffix after its label: "" for a scalar, ".key" for a dict's."""
    if isinstance(result, dict) and len(result) <= MAX_KEYS:
        return {f".{key}": str(value) for key, value in result.items()}
    is_scalar = isinstance(result, str | Number) or getattr(result, "shape", None) == ()
    return {"": str(result)} if is_scalar else {}
