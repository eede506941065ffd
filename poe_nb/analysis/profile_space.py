"""The 3ⁿ profiles of n genes, numbered as in the talk: from all under (1) to all over (3ⁿ).

The last gene changes fastest. A profile's probability is a product over genes, so sums over
profiles or samples split into two halves of the genes, and never need samples × 3ⁿ numbers.
"""

from collections.abc import Sequence

import numpy as np

from poe_nb.analysis.states import Floats, Rows

MOST_GENES = 12
_NORMAL = "all normal"


def profile_states(numbers: Rows, genes: int) -> Rows:
    """Profiles × genes, each −1, 0 or 1."""
    return np.stack(np.unravel_index(numbers - 1, (3,) * genes), axis=-1) - 1


def profile_numbers(states: Rows) -> Rows:
    """The inverse of `profile_states`."""
    return np.asarray(np.ravel_multi_index(tuple(states.T + 1), (3,) * states.shape[1]) + 1)


def profile_labels(states: Rows, names: Sequence[str]) -> list[str]:
    """Such as 'KRT5↑ AGER↓'. Genes that are normal go unmentioned."""
    words = [{-1: f" {name}↓", 0: "", 1: f" {name}↑"} for name in names]
    return [
        "".join(map(dict.__getitem__, words, profile))[1:] or _NORMAL for profile in states.tolist()
    ]


def every_label(names: Sequence[str]) -> list[str]:
    """The labels of all profiles in order, joined from those of two halves of the genes."""
    if len(names) == 1:
        return profile_labels(np.array([[-1], [0], [1]]), names)
    first, second = every_label(names[: len(names) // 2]), every_label(names[len(names) // 2 :])
    return [b if a == _NORMAL else a if b == _NORMAL else f"{a} {b}" for a in first for b in second]


def joint(states: Floats) -> Floats:
    """Samples × profiles from states × genes × samples."""
    product = np.ones((states.shape[2], 1), states.dtype)
    for gene in states.transpose(1, 2, 0):
        product = (product[:, :, None] * gene[:, None, :]).reshape(-1, 3 * product.shape[1])
    return product


def sum_over_samples(states: Floats) -> Floats:
    """Each profile's expected count."""
    first, second = _halves(states)
    return (first.T @ second).ravel()


def sum_over_profiles(states: Floats, classes: Rows, count: int) -> Floats:
    """Samples × classes, given each profile's class from 0 to `count` − 1."""
    first, second = _halves(states)
    grid = classes.reshape(first.shape[1], second.shape[1])
    return np.stack([(first @ (grid == k) * second).sum(axis=1) for k in range(count)], axis=1)


def _halves(states: Floats) -> tuple[Floats, Floats]:
    middle = states.shape[1] // 2
    return joint(states[:, :middle]), joint(states[:, middle:])
