"""The options of a fit, checked."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, TypeAlias, get_args

from poe_nb.fitting.scale import Scale

Limit: TypeAlias = float | Literal["auto"] | None

_WARMUP_SHARE = 0.3
_LONGEST_WARMUP = 1000


@dataclass(frozen=True)
class Settings:
    """All that decides a fit's result, besides the study and its known normals."""

    seed: int
    sweeps: int
    k: float
    scale: Scale | Literal["auto"]
    floor: Limit
    ceiling: Limit

    def __post_init__(self) -> None:
        check_whole("seed", self.seed, least=0)
        check_whole("sweeps", self.sweeps, least=1)
        if not (isinstance(self.k, Real) and 1 <= self.k <= 20):
            raise ValueError(f"`k` must be a number from 1 to 20, not {self.k!r}.")
        if self.scale not in ("auto", *get_args(Scale)):
            raise ValueError(
                f"`scale` must be 'auto', 'log', 'intensities' or 'counts', not {self.scale!r}."
            )
        for name, limit in (("floor", self.floor), ("ceiling", self.ceiling)):
            number = isinstance(limit, Real) and not isinstance(limit, bool) and limit == limit
            if not (number or limit is None or (isinstance(limit, str) and limit == "auto")):
                raise ValueError(f"`{name}` must be a number, 'auto' or None, not {limit!r}.")
        if (
            isinstance(self.floor, Real)
            and isinstance(self.ceiling, Real)
            and self.floor >= self.ceiling
        ):
            raise ValueError(f"`floor` ({self.floor}) must be below `ceiling` ({self.ceiling}).")

    @property
    def warmup(self) -> int:
        return min(int(_WARMUP_SHARE * self.sweeps), _LONGEST_WARMUP)


def check_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"`{name}` must be a whole number, {least} or more, not {value!r}.")


def default_sweeps(genes: int, samples: int) -> int:
    """A small study gets more: its second stage is less certain, and its sweeps are cheap."""
    return int(min(max(145 * (400_000 / (genes * samples)) ** 0.5, 110), 600)) // 10 * 10
