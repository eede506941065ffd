"""Closing the widgets that a cell leaves behind when it is run again.

ipywidgets and IPython's `Out` keep every widget for good, and with it its data and its fit. Here a
widget stays for as long as a cell shows it or the user's code can reach it.
"""

import gc
import re
import weakref
from functools import cache
from typing import Any

from IPython import get_ipython
from ipywidgets.widgets.widget import _instances as registry

from poe_nb.widgets.lock import LOCK

_ours: weakref.WeakSet[Any] = weakref.WeakSet()
_shown: dict[tuple[str | None, str | None], list[Any]] = {}
"""What each run of a cell showed, by the ids of the cell and of the request that ran it."""


def note_made(widget: Any) -> None:
    """Let this widget be closed once it is left behind."""
    handler = weakref.WeakMethod(widget._handle_msg)
    widget.comm.on_msg(lambda message: (handle := handler()) and handle(message))
    with LOCK:
        _ours.add(widget)
        _shown_by_this_cell()


def note_shown(widget: Any) -> None:
    """Keep this widget until the cell that is showing it is run again, or deleted."""
    with LOCK:
        _shown_by_this_cell().append(widget)


def _shown_by_this_cell() -> list[Any]:
    shell = get_ipython()
    if not hasattr(shell, "kernel"):
        return []
    _follow_cells(shell)
    request, metadata = _request(shell)
    return _shown.setdefault((metadata.get("cellId"), request), [])


def _request(shell: Any) -> tuple[str | None, dict[str, Any]]:
    message = shell.kernel.get_parent()
    return message.get("msg_id"), message.get("metadata", {})


@cache
def _follow_cells(shell: Any) -> None:
    # After the cell, and not before: only then has `h = Heatmap(...)` let go of the old one.
    shell.events.register("post_run_cell", lambda _: _tidy(shell))


def _tidy(shell: Any) -> None:
    request, metadata = _request(shell)
    cells = {metadata.get("cellId"), *metadata.get("deletedCells", [])} - {None}
    with LOCK:
        past = [key for key in _shown if key[0] in cells and key[1] != request]
        if not past:
            return
        gone = {id(widget) for key in past for widget in _shown.pop(key)}
        _forget_outputs(shell, gone - {id(w) for shown in _shown.values() for w in shown})
        _close_unreachable()


def _forget_outputs(shell: Any, gone: set[int]) -> None:
    """Blank these objects in `Out`, `_7`, `__` and the like, wherever IPython keeps them."""
    for names in (shell.user_ns, shell.user_ns_hidden, vars(shell.displayhook)):
        for name, value in list(names.items()):
            if id(value) in gone and re.fullmatch(r"_{1,3}|_\d+", name):
                names[name] = None
    outputs = shell.history_manager.output_hist
    outputs.update({number: None for number, value in outputs.items() if id(value) in gone})


def _close_unreachable() -> None:
    """Only the garbage collector knows what can be reached. A widget that it takes is closed."""
    for model in [widget.model_id for widget in _ours if widget.comm is not None]:
        del registry[model]
    try:
        gc.collect()
    finally:
        registry.update({widget.model_id: widget for widget in _ours if widget.comm is not None})
