"""Jupyter's widgets, as the plain outputs that they last showed.

A widget's output only names a model, whose state is kept elsewhere. Here that output becomes a
snapshot, which holds the state. A later cell that changes the widget gets a snapshot too, with the
same number, so that a solution's change can be told from a public one.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from html import unescape
from itertools import count
from typing import Any

from mkcourse.notebooks.model import Cell, Output, read_output

VIEW = "application/vnd.jupyter.widget-view+json"
SNAPSHOT = "application/vnd.mkcourse.widget+json"
CONTROLS = "application/vnd.mkcourse.controls+json"  # a row of them, each a label and a value
_SAVED_STATE = "application/vnd.jupyter.widget-state+json"

_CHANGES_A_WIDGET = re.compile(
    r"\bwith +([\w.]+) *:"
    r"|([\w.]+)\.(?:append_(?:std|display)|capture\(|(?:value|children) *\+?=[^=])"
)
_PROGRESS_BAR = re.compile(r"\d%\||\[\d\d:\d\d.*/s\]")

States = Mapping[str, Mapping[str, Any]]  # by the ids of their models


class WidgetWatcher:
    """Takes the snapshots while a kernel runs."""

    def __init__(self) -> None:
        self._shown: list[tuple[str, list[Output]]] = []  # by number: the model, and its outputs

    def after_cell(self, outputs: list[Output], states: States) -> None:
        for number, (model, before) in enumerate(self._shown):
            if (now := _outputs_of(model, states) or []) != before:
                self._shown[number] = model, deepcopy(now)
                outputs.append(_snapshot(number, now))
        for index, output in enumerate(outputs):
            model = _model_of(output)
            if (first := _outputs_of(model, states)) is not None:
                outputs[index] = _snapshot(len(self._shown), first)
                self._shown.append((model, deepcopy(first)))


def with_saved_widgets(cells: Sequence[Cell], saved: Mapping[str, Any]) -> list[Cell]:
    """The cells, with snapshots from the `widgets` of a saved notebook's metadata."""
    states, numbers = _saved_states(saved), count()
    # The file does not say which cell wrote what, so a public widget may hold a solution's output.
    is_mixed = any(cell.visibility != "public" and _changes_a_widget(cell) for cell in cells)

    def shown(cell: Cell, output: Output) -> Output:
        model = _model_of(output)
        is_bar = model and _PROGRESS_BAR.search(output["data"].get("text/plain", ""))
        if is_mixed and cell.visibility == "public" and not is_bar:
            return output
        outputs = [] if is_bar and states and model not in states else _outputs_of(model, states)
        return output if outputs is None else _snapshot(next(numbers), outputs)

    return [replace(c, saved_outputs=tuple(shown(c, o) for o in c.saved_outputs)) for c in cells]


def with_last_states(
    cells: Sequence[Cell], outputs: Mapping[int, Sequence[Output]]
) -> dict[int, list[Output]]:
    """Each cell's outputs, with a widget's last ones where it was first shown.

    From the first change by a private cell, a widget stays as it was, and that cell has the change.
    """
    places: dict[int, list[list[Output]]] = {cell.number: [] for cell in cells}
    first: dict[int, tuple[Cell, list[Output]]] = {}
    frozen = set()
    for cell in cells:
        for output in outputs.get(cell.number, ()):
            if not (snapshot := output.get("data", {}).get(SNAPSHOT)):
                places[cell.number].append([output])
            elif (number := snapshot["number"]) not in first:
                first[number] = cell, list(snapshot["outputs"])
                places[cell.number].append(first[number][1])
            elif cell.visibility not in ("public", first[number][0].visibility):
                frozen.add(number)
                places[cell.number].append(snapshot["outputs"])
            elif number not in frozen:
                first[number][1][:] = snapshot["outputs"]
    return {number: [each for place in own for each in place] for number, own in places.items()}


def _changes_a_widget(cell: Cell) -> bool:
    """Whether its code seems to write into a widget that it did not make."""
    names = {"".join(found).partition(".")[0] for found in _CHANGES_A_WIDGET.findall(cell.code)}
    return bool(names - set(re.findall(r"(?m)^\s*(\w+) *=[^=]", cell.code)))


def _saved_states(saved: Mapping[str, Any]) -> States:
    try:
        models = saved.get(_SAVED_STATE, {})
        return {
            name: {"_model_name": model["model_name"], **model["state"]}
            | {buffer["path"][0]: buffer["data"] for buffer in model.get("buffers", ())}
            for name, model in models.get("state", models).items()  # Colab leaves out a level
        }
    except (AttributeError, LookupError, TypeError):
        return {}


def _model_of(output: Output) -> str:
    view = output.get("data", {}).get(VIEW)
    return str(view.get("model_id")) if isinstance(view, dict) else ""


def _snapshot(number: int, outputs: list[Output]) -> Output:
    return _displayed({SNAPSHOT: {"number": number, "outputs": deepcopy(outputs)}})


def _displayed(data: dict[str, Any]) -> Output:
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _outputs_of(model: str, states: States) -> list[Output] | None:
    """What a widget shows, or None if its state is missing, damaged or of an unknown kind."""
    try:
        outputs = list(_outputs(model, states)) if model in states else None
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        return None
    return None if outputs == [_unknown(model)] else outputs


def _unknown(model: str) -> Output:
    return _displayed({VIEW: {"model_id": model}})


def _outputs(reference: str, states: States) -> Iterator[Output]:
    if "_model_name" not in (state := _state(reference, states)):
        return  # it was closed
    layout = _state(state.get("layout") or "", states)
    if layout.get("display") == "none" or layout.get("visibility") == "hidden":
        return
    kind, value = state["_model_name"].removesuffix("Model"), state.get("value")
    if kind == "Output":
        for output in map(read_output, state.get("outputs", ())):
            yield from _outputs(inner, states) if (inner := _model_of(output)) else [output]
    elif "children" in state:
        yield from _children(state, kind, states)
    elif kind == "Image" and isinstance(value, str):
        yield _displayed({f"image/{state.get('format', 'png').replace('jpg', 'jpeg')}": value})
    elif kind in ("HTML", "HTMLMath", "Label") and re.search(r"<\w|\$|\\\(", value or ""):
        yield _displayed({"text/markdown" if kind == "Label" else "text/html": value})
    elif (control := _control(state, kind)) is not None:
        yield from [_displayed({CONTROLS: [control]})] if any(control.values()) else []
    else:
        yield _unknown(reference.removeprefix("IPY_MODEL_"))


def _state(reference: str, states: States) -> Mapping[str, Any]:
    return states.get(reference.removeprefix("IPY_MODEL_"), {})


def _children(box: Mapping[str, Any], kind: str, states: States) -> Iterator[Output]:
    """Controls that stand side by side, or above the plot of an `interact`, make one row."""
    is_row = kind == "HBox" or "widget-interact" in box.get("_dom_classes", ())
    children = box["children"]
    titles = dict(enumerate(box.get("titles", ())))
    shown = {box.get("selected_index")} if kind == "Stack" else range(len(children))
    outputs: list[Output] = []
    for index, child in enumerate(children):
        if title := titles.get(index):
            outputs.append(_displayed({CONTROLS: [{"label": title}]}))
        for output in _outputs(child, states) if index in shown else ():
            row = outputs[-1].get("data", {}).get(CONTROLS) if is_row and outputs else None
            if row and CONTROLS in output.get("data", {}):
                row += output["data"][CONTROLS]
            else:
                outputs.append(output)
    return iter(outputs)


def _control(state: Mapping[str, Any], kind: str) -> dict[str, Any] | None:
    """A control's `label`, and its `value` as text or its `progress` from 0 to 1."""
    if not str(state.get("_model_module", "@jupyter-widgets/")).startswith("@jupyter-widgets/"):
        return None
    label, value = str(state.get("description", "")), state.get("value", "")
    if kind.endswith("Progress"):
        low, high = state.get("min", 0), state.get("max", 100)
        return {"label": label, "progress": f"{((value or 0) - low) / ((high - low) or 1):.3f}"}
    if "_options_labels" in state:
        index = state.get("index")
        chosen = index if isinstance(index, list) else [] if index is None else [index]
        value = [state["_options_labels"][each] for each in chosen]
    elif kind in ("HTML", "HTMLMath"):
        value = unescape(value)
    elif kind in ("Password", "FileUpload", "Audio", "Video"):
        value = ""
    return {"label": label, "value": _as_text(value)}


def _as_text(value: object) -> str:
    match value:
        case list() | tuple():
            return ", ".join(map(_as_text, value))
        case {"year": year, "month": int(month), "date": day}:  # months count from 0
            return f"{year}-{month + 1:02}-{day:02}"
        case float():
            return f"{value:.6g}"
    return "" if value is None else " ".join(str(value).split())
