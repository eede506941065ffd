"""The state that all widgets over genes and samples share, so that they can be linked."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from poe_nb.fitting.scores import Scores
from poe_nb.study import Study
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import some
from poe_nb.widgets.base import PoeWidget
from poe_nb.widgets.colours import MISSING, PALETTES
from poe_nb.widgets.raster import packed_positions
from poe_nb.widgets.tracks import default_tracks, first_colours, tracks_of


class Labels(traitlets.List[Hashable]):
    """A list of labels that may also be given as one label, or as an Index, Series or array."""

    def set(self, obj: Any, value: Any) -> None:
        many = isinstance(value, Iterable) and not isinstance(value, str)
        super().set(obj, list(value) if many else [] if value is None else [value])


def by_position(ids: str) -> dict[str, Any]:
    """Sync labels as positions in the widget's attribute `ids`: a label need not be JSON."""
    return {
        "sync": True,
        "to_json": lambda labels, widget: getattr(widget, ids).get_indexer(labels).tolist(),
        "from_json": lambda positions, widget: getattr(widget, ids)[positions].tolist(),
    }


def by_packed_position(ids: str) -> dict[str, Any]:
    """The same as 32-bit integers. Thousands of them in JSON would take longer than the drawing."""

    def packed(labels: list[Hashable], widget: Any) -> bytes:
        return packed_positions(getattr(widget, ids).get_indexer(labels))

    def unpacked(positions: bytes, widget: Any) -> Any:
        return getattr(widget, ids)[np.frombuffer(positions, "<i4")].tolist()

    return {"sync": True, "to_json": packed, "from_json": unpacked}


def derived(trait: Any) -> Any:
    """Mark a trait that Python computes for the browser to draw. Closing empties it."""
    return trait.tag(sync=True, derived=True)


class LabelledWidget(PoeWidget):
    """A widget over the genes and samples of a Study or of Scores.

    Attributes:
        selected_genes: Row ids. Symbols may be given, and are read back as ids.
        selected_samples: Sample ids.
        tracks: The sample annotations that are shown as strips of colour.
        palette: "blue-red", which is colour-blind-safe, or the classic "green-red".
    """

    selected_genes = Labels().tag(**by_packed_position("_gene_ids"))
    selected_samples = Labels().tag(**by_position("_sample_ids"))
    tracks = Labels().tag(**by_position("_annotation_names"))
    palette = traitlets.Enum(list(PALETTES), "blue-red").tag(sync=True)

    _names = derived(traitlets.Dict())
    _tracks = derived(traitlets.List())
    _colours = traitlets.Dict({"palettes": PALETTES, "missing": MISSING}).tag(sync=True)

    def __init__(self, labelled: Study | Scores, **traits: Any) -> None:
        self._labelled = labelled
        self._gene_ids = labelled.genes.index
        self._sample_ids = labelled.samples.index
        self._annotation_names = labelled.samples.columns
        self._first_colours = first_colours(labelled)
        self._names = {
            "genes": gene_labels(labelled.genes).tolist(),
            "geneIds": list(map(str, self._gene_ids)),
            "samples": list(map(str, self._sample_ids)),
            "annotations": list(map(str, self._annotation_names)),
        }
        if traits.get("tracks") is None:
            traits["tracks"] = default_tracks(getattr(labelled, "study", labelled).samples)
        super().__init__(**traits)

    def _find_genes(self, names: list[Hashable]) -> list[Hashable]:
        known = self._gene_ids.get_indexer(pd.Index(names, dtype=object)) >= 0
        pairs = zip(names, known, strict=True)
        return list(dict.fromkeys(n if is_id else self._labelled.gene_id(n) for n, is_id in pairs))

    @traitlets.validate("selected_genes")
    def _check_genes(self, proposal: Any) -> list[Hashable]:
        return self._find_genes(proposal.value)

    @traitlets.validate("selected_samples")
    def _check_samples(self, proposal: Any) -> list[Hashable]:
        return _among(proposal.value, self._sample_ids, "sample")

    @traitlets.validate("tracks")
    def _check_tracks(self, proposal: Any) -> list[Hashable]:
        return _among(proposal.value, self._annotation_names, "sample annotation")

    @traitlets.observe("tracks")
    def _colour_tracks(self, _change: object) -> None:
        self._tracks = tracks_of(self._labelled.samples.loc[:, self.tracks], self._first_colours)

    def _release(self) -> None:
        del self._labelled


def _among(labels: list[Hashable], known: "pd.Index[Any]", noun: str) -> list[Hashable]:
    unknown = [repr(label) for label in labels if label not in known]
    if unknown:
        raise ValueError(f"There is no {noun} {some(unknown)}. There are: {some(known) or 'none'}.")
    return list(dict.fromkeys(labels))
