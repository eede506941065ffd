"""The explorer's title bar, and the chooser of studies and files below it."""

import threading
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import traitlets
from PIL import Image, ImageDraw

from poe_nb import datasets
from poe_nb.study import Study
from poe_nb.study.summary import counted, some
from poe_nb.widgets.base import PoeWidget, answers
from poe_nb.widgets.explorer.uploads import Uploads

if TYPE_CHECKING:
    from poe_nb.fitting.scores import Scores


def size_of(labelled: "Study | Scores") -> str:
    return f"{counted(len(labelled.genes), 'gene')} × {counted(len(labelled.samples), 'sample')}"


@cache
def _shipped() -> list[dict[str, str]]:
    names = sorted(datasets.__all__, key=lambda name: name != "lung")  # The talk's study leads.
    studies: dict[str, Study] = {name: getattr(datasets, name)() for name in names}
    return [
        {"name": name, "title": own.name, "size": size_of(own), "note": some(own.samples, 3)}
        for name, own in studies.items()
    ]


class Header(PoeWidget):
    """Names the study on screen, and offers others.

    Args:
        script: Gives the code of the whole workspace.
        opened: Takes a chosen study and the code that loads it. With None, there is no chooser.
    """

    _bundle = "explorer"

    title = traitlets.Unicode("Probability of Expression").tag(sync=True)
    size = traitlets.Unicode().tag(sync=True)
    notes: "traitlets.List[str]" = traitlets.List().tag(sync=True)
    working = traitlets.Unicode().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    choosing = traitlets.Bool(False).tag(sync=True)
    studies: "traitlets.List[dict[str, str]]" = traitlets.List().tag(sync=True)

    def __init__(
        self, script: Callable[[], str], opened: Callable[[Study, str], None] | None
    ) -> None:
        self._script, self._opened = script, opened
        self._uploads: Uploads | None = None
        super().__init__(studies=_shipped() if opened else [], choosing=opened is not None)

    def code(self) -> str:
        return self._script()

    def picture(self) -> Image.Image:
        studies = [f"{own['title']}: {own['size']}" for own in self.studies]
        invitation = ["Run this cell in Jupyter to open a file of your own, or:", *studies]
        lines = [self.title, *([self.size] if self.size else invitation)]
        image = Image.new("RGB", (640, 16 + 20 * len(lines)), "white")
        pen = ImageDraw.Draw(image)
        for row, line in enumerate(lines):
            pen.text((12, 10 + 20 * row), line.replace("×", "x"), "#333", font_size=13)
        return image

    def _open(self, doing: str, load: Callable[[], tuple[Study, str]]) -> None:
        """Load on a thread of its own: a large file must not hold up every other widget."""
        if self.working:
            raise ValueError("Another study is being opened. Wait for it.")

        def work() -> None:
            try:
                loaded = load()
                if self._opened is not None:
                    self._opened(*loaded)
                self.choosing = False
            except Exception as error:  # No cell is waiting to show it.
                self.error = str(error) or type(error).__name__
            self.working = ""

        self.working, self.error = doing, ""
        threading.Thread(target=work, name="poe_nb opener", daemon=True).start()

    def _arriving(self) -> Uploads:
        if self._uploads is None:
            raise ValueError("The upload was interrupted. Open the file again.")
        return self._uploads

    def _discard_uploads(self) -> None:
        if self._uploads is not None:
            self._uploads.discard()
        self._uploads = None

    def _release(self) -> None:
        self._discard_uploads()
        self._script, self._opened = str, None

    @answers
    def _open_shipped(self, position: int) -> None:
        name = self.studies[position]["name"]
        self._open("Opening…", lambda: (getattr(datasets, name)(), f"poe.datasets.{name}()"))

    @answers
    def _begin_upload(self, files: dict[str, dict[str, Any]]) -> None:
        self._discard_uploads()
        self.error = ""
        self._uploads = Uploads(files)

    @answers
    def _upload(self, role: str, offset: int, encoded: str) -> None:
        self._arriving().append(role, offset, encoded)

    @answers
    def _open_upload(self, samples_in: str | None) -> None:
        uploads = self._arriving()

        def load() -> tuple[Study, str]:
            with uploads:
                return uploads.read(samples_in)

        self._open("Reading…", load)
        self._uploads = None
