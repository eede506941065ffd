"""Sample annotations as strips of colour with legends."""

from collections.abc import Hashable
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import class_names
from poe_nb.study.summary import group_name
from poe_nb.widgets.colours import AMOUNTS, CATEGORIES, MISSING, blend, class_colours

_MOST_NUMBERS_AS_CATEGORIES = 5
_DEFAULT_TRACKS = 3


class Entry(TypedDict):
    label: str
    colour: str


class Track(TypedDict):
    """`labels` and `colours` have one item a sample. A numeric track's legend is its stops."""

    name: str
    numeric: bool
    labels: list[str]
    colours: list[str]
    legend: list[Entry]


def tracks_of(
    annotations: "pd.DataFrame | list[pd.Series[Any]]", firsts: dict[Hashable, int] | None = None
) -> list[Track]:
    """A track for each column. One not in `firsts` takes up the colours where the last left off."""
    if isinstance(annotations, pd.DataFrame):
        annotations = [column for _, column in annotations.items()]
    tracks, taken = [], 0
    for annotation in annotations:
        first = (firsts or {}).get(annotation.name, taken)
        tracks.append(own := track(annotation, first))
        if not (own["numeric"] or class_names(annotation)):
            taken = first + len(own["legend"])
    return tracks


def first_colours(labelled: Any) -> dict[Hashable, int]:
    """Where each grouping's colours start, so that they do not depend on which others are shown."""
    firsts, taken = {}, 0
    for values in _groupings(getattr(labelled, "study", labelled).samples):
        firsts[values.name] = taken
        taken += 0 if class_names(values) else values.nunique(dropna=False)
    return firsts


def track(annotation: "pd.Series[Any]", first_colour: int = 0) -> Track:
    """One annotation's colours. A category keeps its colour in every order of the samples."""
    numeric = _is_amount(annotation)
    entries, legend = _amounts(annotation) if numeric else _categories(annotation, first_colour)
    return Track(
        name="" if annotation.name is None else str(annotation.name),
        numeric=numeric,
        labels=[entry["label"] for entry in entries],
        colours=[entry["colour"] for entry in entries],
        legend=legend,
    )


def default_tracks(samples: pd.DataFrame) -> list[Hashable]:
    return [values.name for values in _groupings(samples)[:_DEFAULT_TRACKS]]


def _groupings(samples: pd.DataFrame) -> "list[pd.Series[Any]]":
    """The annotations that divide the samples into groups which a legend can list.

    Named groups come before numbers, which may be measurements that happen to take few values.
    """
    groupings = [values for _, values in samples.items() if _is_grouping(values)]
    return sorted(groupings, key=lambda values: values.dtype.kind in "iuf")


def _is_grouping(annotation: "pd.Series[Any]") -> bool:
    known = annotation.dropna()
    if _is_amount(annotation) or 2 * len(known) < len(annotation):
        return False
    return 2 <= known.astype(str).nunique() <= min(len(CATEGORIES), len(known) - 1)


def _is_amount(annotation: "pd.Series[Any]") -> bool:
    numbers = pd.api.types.is_numeric_dtype(annotation)
    return numbers and annotation.nunique() > _MOST_NUMBERS_AS_CATEGORIES


def _missing() -> Entry:
    return Entry(label="missing", colour=MISSING)


def _amounts(annotation: "pd.Series[Any]") -> tuple[list[Entry], list[Entry]]:
    values = annotation.to_numpy(float, na_value=np.nan)
    known = np.isfinite(values)
    low, high = values[known].min(), values[known].max()
    colours = blend(AMOUNTS, np.where(known, (values - low) / (high - low), 0))
    entries = [
        Entry(label=f"{value:.5g}", colour=f"#{bytes(colour).hex()}") if finite else _missing()
        for value, colour, finite in zip(values, colours, known, strict=True)
    ]
    stops = zip(np.linspace(low, high, len(AMOUNTS)), AMOUNTS, strict=True)
    return entries, [Entry(label=f"{value:.4g}", colour=colour) for value, colour in stops]


def _categories(annotation: "pd.Series[Any]", first_colour: int) -> tuple[list[Entry], list[Entry]]:
    classes = class_names(annotation)
    groups = pd.Categorical(annotation, classes or None).remove_unused_categories()
    named = class_colours(classes) if classes else {}
    legend = [
        Entry(label=group_name(group), colour=named.get(group, CATEGORIES[code % len(CATEGORIES)]))
        for code, group in enumerate(groups.categories, first_colour)
    ]
    if (groups.codes < 0).any():
        legend.append(_missing())
    return [legend[code] for code in groups.codes], legend
