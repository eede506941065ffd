"""Parquet and AnnData files, measured before they are unpacked."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from poe_nb.readers.matrix import Matrix
from poe_nb.readers.options import Options
from poe_nb.readers.table import Table


def parquet(path: Path, options: Options) -> Table:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(path) as file:
        facts = file.metadata
        size = sum(facts.row_group(i).total_byte_size for i in range(facts.num_row_groups))
        options.check_size(size, facts.num_rows * facts.num_columns)
        table = file.read()
    names, columns = table.column_names, table.columns
    # pandas stores its index last, or only describes it if it is a range.
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    order = sorted(range(len(names)), key=lambda i: names[i] not in index)
    names = ["" if names[i].startswith("__index_level_") else names[i] for i in order]
    columns = [columns[i] for i in order]
    columns = [c if pa.types.is_floating(c.type) else c.cast(pa.string()) for c in columns]
    if index and isinstance(steps := index[0], dict):
        labels = pa.array(np.arange(steps["start"], steps["stop"], steps["step"]))
        names, columns = [steps["name"] or "", *names], [labels, *columns]
    return Table(names, columns)


def h5ad(path: Path, options: Options) -> Matrix:
    import anndata
    import h5py

    with h5py.File(path) as file:
        if not all(key in file for key in ("X", "obs", "var")):
            raise ValueError("It has no AnnData matrix X. Pass a layer to poe.Study instead.")
        sizes: list[int] = []

        def measure(name: str, item: Any) -> None:
            if name.split("/")[0] in ("X", "obs", "var"):
                sizes.append(getattr(item, "nbytes", 0))

        file.visititems(measure)
        shape = file["X"].attrs.get("shape", getattr(file["X"], "shape", ()))
        options.check_size(sum(sizes), int(np.prod(shape, dtype=float)))
        parts = {key: anndata.io.read_elem(file[key]) for key in ("X", "obs", "var")}
    values, rows, columns = parts["X"], parts["obs"], parts["var"]
    dense = values.toarray() if hasattr(values, "toarray") else values
    frame = pd.DataFrame(dense, rows.index, columns.index)
    return Matrix(frame, rows, columns, samples_in_rows=options.samples_in != "columns")
