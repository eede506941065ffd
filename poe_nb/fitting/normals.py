"""Reading the `normals` argument."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from poe_nb.study.summary import some


def normal_mask(normals: Any, samples: pd.DataFrame) -> NDArray[np.bool_]:
    """Which samples are known normals, from ids, a mask, or {annotation: value or values}."""
    if normals is None:
        return np.zeros(len(samples), bool)
    if isinstance(normals, Mapping):
        mask = np.all([_having(samples, *item) for item in normals.items()], axis=0)
    elif isinstance(normals, str) and normals not in samples.index.astype(str):
        mask = _having(samples, _only_annotation_with(normals, samples), normals)
    else:
        given = normals if isinstance(normals, pd.Series) else pd.Series(_listed(normals))
        if pd.api.types.infer_dtype(given) == "boolean":
            mask = _from_mask(given, samples, by_id=given is normals)
        else:
            mask = _from_ids(given.astype(str), samples)
    if np.ndim(mask) == 0 or not mask.any():
        raise ValueError("`normals` selects no sample. Leave it out if no sample is known normal.")
    return np.asarray(mask, bool)


def _listed(values: Any) -> list[Any]:
    return list(values) if pd.api.types.is_list_like(values) else [values]


def _having(samples: pd.DataFrame, annotation: Any, values: Any) -> Any:
    if annotation not in samples:
        raise ValueError(
            f"`normals` names the annotation {annotation!r}, but the samples have "
            f"{some(samples.columns, 12) or 'none'}."
        )
    column = samples[annotation]
    for value in _listed(values):
        if not column.isin([value]).any():
            raise ValueError(
                f"`normals` asks for {annotation} = {value!r}, which no sample has. "
                f"Its values are {some(column.dropna().unique(), 12)}."
            )
    return column.isin(_listed(values)).to_numpy()


def _only_annotation_with(value: str, samples: pd.DataFrame) -> Any:
    holders = samples.columns[samples.isin([value]).any().to_numpy()]
    if len(holders) != 1:
        found = f"a value of {some(holders)}" if len(holders) else "no sample's id or annotation"
        raise ValueError(
            f"`normals` is {value!r}, which is {found}. Pass a list of sample ids, a mask, "
            "or {annotation: value}."
        )
    return holders[0]


def _from_mask(mask: "pd.Series[Any]", samples: pd.DataFrame, by_id: bool) -> Any:
    mask = mask.astype("boolean").fillna(False)
    if by_id:
        return _from_ids(mask.index[mask].astype(str), samples)
    if len(mask) != len(samples):
        raise ValueError(
            f"`normals` is a mask of {len(mask)} values, but there are {len(samples)} samples."
        )
    return mask.to_numpy(bool)


def _from_ids(ids: Any, samples: pd.DataFrame) -> Any:
    known = samples.index.astype(str)
    if len(ids) == len(samples) and ids.nunique() <= 2:
        raise ValueError("`normals` looks like a mask of numbers. Pass True and False instead.")
    if len(strangers := ids[~ids.isin(known)]):
        raise ValueError(
            f"`normals` names {some(strangers.unique())}, but the study has no such sample. "
            f"Its ids are {some(known, 3)}."
        )
    return known.isin(ids)
