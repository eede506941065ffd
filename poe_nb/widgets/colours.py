"""The colours of values and annotations, for the browser and for still pictures alike."""

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from poe_nb.analysis.outcome.kaplan_meier import Survival

_CLASSIC = ["#00f000", "#007800", "#000000", "#800000", "#ff1414"]

PALETTES = {
    "blue-red": {
        "light": ["#17509e", "#6ea6d8", "#f7f7f5", "#ec8f6c", "#b0152b"],
        "dark": ["#6cc0ff", "#2c68a8", "#1b1c20", "#a8432f", "#ff9166"],
    },
    "green-red": {"light": _CLASSIC, "dark": _CLASSIC},
}
"""Evenly spaced stops from under- to over-expression, for each theme."""

MISSING = "#8c8c8c"

CATEGORIES = [
    # Okabe and Ito's colour-blind-safe set, then colours after Paul Tol's muted set.
    # None is so dark that it is lost in a dark theme.
    *["#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#f0e442", "#0072b2", "#d55e00"],
    *["#aa4499", "#999933", "#8470e0", "#44aa99", "#ddcc77"],
]

AMOUNTS = ["#efe9f5", "#a58fcb", "#4a2a85"]
"""Stops for a numeric annotation, from low to high."""

PROBABILITIES = {
    "light": ["#f6f6f7", "#93aab3", "#17404f"],
    "dark": ["#1d1e22", "#557682", "#c9e6ef"],
}
"""Stops for the probability of a profile, which is neither under nor over."""

# None is near a colour of CATEGORIES, lest a class seem to be an annotation's group. Each shows in
# both themes, and they differ from one another in deuteranopia too.
_CLASSES = ["#78549c", "#3cb430", "#fc7884", "#0090fc", "#e478fc", "#546c24", "#0ca8c0", "#b4a800"]
_REST = "#a2a8b0"  # Paler than a missing value.
_CURVES = [CATEGORIES[index] for index in (5, 6, 10, 9, 8, 2, 0, 3, 7, 1)]  # Yellow is too faint.


def class_colours(names: Sequence[str]) -> dict[str, str]:
    """The colours of named classes. The last, the class of all the rest, is grey."""
    return dict(zip(names[:-1], cycle(_CLASSES))) | {names[-1]: _REST}


def curve_colours(survival: "Survival") -> dict[Any, str]:
    """Each group's colour, the largest group first."""
    groups = survival.table["samples"].sort_values(ascending=False, kind="stable").index
    if survival.classes:
        colours = class_colours(survival.classes)
        return {group: colours[group] for group in groups}
    return dict(zip(groups, cycle(_CURVES)))


def blend(stops: list[str], fractions: NDArray[np.floating]) -> NDArray[np.uint8]:
    """The RGB colour at each fraction of the way along evenly spaced stops."""
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = np.linspace(0, 1, len(stops))
    mixed = np.stack([np.interp(fractions, places, channel) for channel in channels], axis=-1)
    return np.asarray(mixed.round(), np.uint8)
