"""What every widget does: talk to its browser half, export itself, and close cleanly."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from io import BytesIO
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import anywidget
import pandas as pd

from poe_nb.widgets.export import one_cell, spreadsheet_text
from poe_nb.widgets.lifetime import note_made, note_shown
from poe_nb.widgets.lock import LOCK as LOCK

if TYPE_CHECKING:
    from PIL.Image import Image

Method = TypeVar("Method", bound=Callable[..., Any])


def answers(method: Method) -> Method:
    """Let the browser call this method by name, with JSON arguments and a JSON result."""
    method.answers_browser = True  # type: ignore[attr-defined]
    return method


def shown(widget: Any) -> dict[str, bytes]:
    """Note that a cell shows the widget, and give its picture for readers who have no kernel."""
    note_shown(widget)
    png = BytesIO()
    with LOCK:
        picture = widget.picture()
    picture.save(png, "PNG", compress_level=3)
    return {"image/png": png.getvalue()}


class PoeWidget(anywidget.AnyWidget):
    """A widget drawn by `static/<_bundle>.js`.

    Whatever the browser draws belongs in a synced trait, with a leading underscore if it is
    derived. A reloaded page and a second view then need no code of their own.
    """

    _bundle: ClassVar[str]
    _prelude = ""
    """Code that makes the widget's data, where the notebook has no name for it."""
    _linked: Sequence["PoeWidget"] = ()
    """The widgets that a gesture in this one may change."""

    def __init__(self, **traits: Any) -> None:
        unknown = [name for name in traits if not self.has_trait(name)]
        if unknown:
            own = set(self.trait_names()) - set(anywidget.AnyWidget.class_trait_names())
            options = ", ".join(sorted(name for name in own if not name.startswith("_")))
            raise TypeError(f"There is no option {unknown[0]!r}. The options are {options}.")
        # Given a path, anywidget would keep every instance alive to watch the file.
        static = files("poe_nb.widgets") / "static"
        self._esm = (static / f"{self._bundle}.js").read_text("utf-8")
        self._css = (static / f"{self._bundle}.css").read_text("utf-8")
        # In an HBox, a widget would otherwise shrink to its least width.
        traits.setdefault("layout", {"flex": "1 1 auto"})
        super().__init__(**traits)
        self.on_msg(self._answer)
        # ipykernel 7.4 sends a browser's message to the shell that last wrote on its comm, for the
        # sake of cells that await a reply. Ours would wait for a busy cell, even with subshells on.
        self.comm._reply_subshell_for = lambda _message, asked_for: asked_for
        note_made(self)

    def code(self) -> str:
        """Python that reproduces what is on screen without the widget."""
        raise NotImplementedError

    def table(self) -> pd.DataFrame:
        """The numbers on screen."""
        raise NotImplementedError

    def picture(self) -> "Image":
        """A still picture of what is on screen, drawn without a browser."""
        raise NotImplementedError

    def close(self) -> None:
        """Remove every view and let go of the data."""
        with LOCK:
            if self.comm is None:
                return
            super().close()
            self.layout.close()
            for name, trait in self.traits(derived=True).items():
                self.set_trait(name, trait.default())
            self._linked = ()
            self._release()

    def __del__(self: Any) -> None:
        # The collector runs on any thread, which must not wait for the lock without need.
        if self.comm is not None:
            self.close()

    def _release(self) -> None:
        """Stop threads and drop references to data. Traits tagged `derived` are already empty."""

    @contextmanager
    def _gesture(self) -> Iterator[None]:
        """All the changes leave together at the end, so that the browser draws each figure once."""
        with LOCK, ExitStack() as held:
            for widget in (*self._linked, self):
                held.enter_context(widget.hold_sync())
            yield

    def set_state(self, sync_data: dict[str, Any]) -> None:
        with self._gesture():
            super().set_state(sync_data)

    def notify_change(self, change: Any) -> None:
        with LOCK:
            super().notify_change(change)

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
        bundle = super()._repr_mimebundle_(**kwargs)
        if bundle is not None:
            bundle[0].update(shown(self))
        return bundle

    def _spreadsheet(self) -> pd.DataFrame:
        """The table as it is exported."""
        return self.table()

    @answers
    def _code_text(self) -> str:
        return one_cell(self._prelude, self.code()) if self._prelude else self.code()

    @answers
    def _csv_text(self) -> str:
        return spreadsheet_text(self._spreadsheet())

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        reply = {"id": request["id"]}
        try:
            method: Any = getattr(type(self), request["method"], None)
            if not getattr(method, "answers_browser", False):
                raise ValueError(f"The widget does not answer {request['method']!r}.")
            with self._gesture():
                reply["result"] = method(self, *request["args"])
        except Exception as error:  # A traceback here would reach only the log console.
            reply["error"] = str(error)
        self.send(reply)
