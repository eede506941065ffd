"""The arguments that settle what a file leaves open."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

Axis: TypeAlias = Literal["rows", "columns"]
Decimal: TypeAlias = Literal[".", ","]

LIMIT_MB = 500.0
_BYTES_A_CELL = 8


@dataclass(frozen=True)
class Options:
    """See `read`."""

    samples_in: Axis | None = None
    annotations: Collection[str] | None = None
    header: int | None = None
    decimal: Decimal | None = None
    missing: Collection[str] = ()
    sheet: str | None = None
    encoding: str = "utf-8"
    limit_mb: float = LIMIT_MB

    def __post_init__(self) -> None:
        if self.samples_in not in (None, "rows", "columns"):
            raise ValueError(f"`samples_in` must be 'rows' or 'columns', not {self.samples_in!r}.")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"`decimal` must be '.' or ',', not {self.decimal!r}.")
        if self.header is not None and not (isinstance(self.header, int) and self.header >= 1):
            raise ValueError(f"`header` must be a line number from 1 up, not {self.header!r}.")
        if not self.limit_mb > 0:
            raise ValueError(f"`limit_mb` must be above 0, not {self.limit_mb!r}.")

    def check_size(self, size: int = 0, cells: int = 0) -> None:
        if max(size, cells * _BYTES_A_CELL) > self.limit_mb * 1e6:
            raise ValueError(
                f"Unpacked, it is over the limit of {self.limit_mb:g} MB. Keep fewer genes, or "
                "raise `limit_mb` if this computer has several times that much memory."
            )
