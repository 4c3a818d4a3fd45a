"""An inline value's result, as `print` would give it."""

from typing import Any


def read(shell: Any) -> dict[str, str]:
    result = shell.last_execution_result.result
    return {} if result is None else {"text": str(result)}
