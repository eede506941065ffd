"""Refusing a study that would not fit in memory, before any of it is copied."""

import os

import psutil

_BYTES_A_CELL = 48
_BYTES_A_GENE = 9_000


def check_memory(genes: int, samples: int) -> None:
    needed = genes * (samples * _BYTES_A_CELL + _BYTES_A_GENE)
    # JupyterHub and Binder state a user's share of a much larger machine in MEM_LIMIT.
    free = min(psutil.virtual_memory().available, float(os.environ.get("MEM_LIMIT") or "inf"))
    if needed > free:
        raise MemoryError(
            f"Fitting {genes:,} × {samples:,} values needs about {needed / 1e9:,.1f} GB, and "
            f"{free / 1e9:,.1f} GB is free. Pass fewer genes in `data`, such as the most variable."
        )
