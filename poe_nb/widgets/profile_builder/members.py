"""Sets of profile numbers, seen as cubes with one axis of three states for each gene."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_STATES = np.array(["under", "normal", "over"])
_NORMAL = 1


def _cube(numbers: Sequence[int], genes: int) -> NDArray[np.bool_]:
    inside = np.zeros(3**genes, bool)
    inside[np.array(numbers, int) - 1] = True
    return inside.reshape((3,) * genes)


def carried(numbers: Sequence[int], old: list[Hashable], new: list[Hashable]) -> list[int]:
    """The same profiles among other genes: a new gene is free, and a removed one is normal."""
    kept = [gene for gene in old if gene in new]
    if not kept:
        return []
    cube = _cube(numbers, len(old))[tuple(slice(None) if g in new else _NORMAL for g in old)]
    cube = cube.transpose([kept.index(gene) for gene in new if gene in kept])
    cube = cube.reshape([3 if gene in kept else 1 for gene in new])
    return [*map(int, np.flatnonzero(np.broadcast_to(cube, (3,) * len(new))) + 1)]


def as_rules(numbers: Sequence[int], names: list[str]) -> list[dict[str, Any]]:
    """Rules for `Profiles.select` that give these profiles, and name only genes that matter."""
    return _rules(_cube(numbers, len(names)), names)


def _rules(cube: NDArray[np.bool_], names: list[str]) -> list[dict[str, Any]]:
    if cube.all() or not cube.any():
        return [{}] if cube.all() else []
    alike: dict[bytes, list[int]] = {}
    for state in range(3):
        alike.setdefault(cube[state].tobytes(), []).append(state)
    rules = []
    for states in alike.values():
        words = _STATES[states].tolist()
        own = {} if len(words) == 3 else {names[0]: words if len(words) > 1 else words[0]}
        rules += [own | rule for rule in _rules(cube[states[0]], names[1:])]
    return rules
