"""What the explorer's parts have in common, kept equal."""

from collections.abc import Callable
from typing import Any

from poe_nb.widgets.labelled import LabelledWidget

SHARED = ("selected_genes", "selected_samples", "tracks", "palette")


class Links:
    """Passes each change of a shared trait to the other parts that have it, then to `changed`."""

    def __init__(self, changed: Callable[[str, Any], None], refused: Callable[[str], None]) -> None:
        self._changed, self._refused = changed, refused
        self._parts: dict[str, list[LabelledWidget]] = {}
        self._passing: set[str] = set()

    def join(self, part: LabelledWidget, names: tuple[str, ...] = SHARED) -> None:
        """The part takes on the values of those that joined before it."""
        for name in names:
            others = self._open_parts(name)
            if others:
                _give(part, name, getattr(others[0], name))
            self._parts[name] = [*others, part]
            part.observe(self._pass_on, name)
        everyone = self._open_parts(SHARED[0])
        for own in everyone:
            own._linked = everyone

    def _open_parts(self, name: str) -> list[LabelledWidget]:
        return [part for part in self._parts.get(name, []) if part.comm is not None]

    def _pass_on(self, change: Any) -> None:
        if change.name in self._passing:
            return
        self._passing.add(change.name)
        try:
            for part in self._open_parts(change.name):
                if part is not change.owner:
                    _give(part, change.name, change.new)
        except ValueError as error:
            # One part refused, as the profile builder does a gene without values.
            for part in self._open_parts(change.name):
                _give(part, change.name, change.old)
            self._refused(str(error))
            raise
        finally:
            self._passing.remove(change.name)
        self._changed(change.name, change.new)


def _give(part: LabelledWidget, name: str, value: Any) -> None:
    if name == "tracks":
        # A heatmap that began on a run lacks the annotations that the fit added.
        value = [track for track in value if track in part._annotation_names]
    setattr(part, name, value)
