"""Named classes of profiles: the talk's clinical tool."""

import json
import os
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from poe_nb.analysis import profile_space as space
from poe_nb.analysis.arguments import described, named_rows, require_scores
from poe_nb.analysis.states import Floats, filled, observed_mean, state_probabilities
from poe_nb.fitting.scores import Scores
from poe_nb.study.files import replacing
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import Summarised, counted, some

_FORMAT, _VERSION = "poe_nb classifier", 1
_FREQUENCIES = ["under", "normal", "over"]


class Classes(Summarised):
    """Samples sorted into named classes.

    Attributes:
        probabilities: Samples × classes.
        labels: Each sample's most probable class; NaN if it has a value for none of the genes.
        table: For each sample, "class", its "probability", and the number of genes "missing".
        genes: The rows that were used.
        caution: Empty, unless a gene's states are far from those that defined the classes.
    """

    def __init__(
        self, probabilities: pd.DataFrame, missing: np.ndarray, genes: pd.DataFrame, caution: str
    ):
        self.probabilities, self.genes, self.caution = probabilities, genes, caution
        measured = missing < len(genes)
        self.labels = probabilities.idxmax(axis=1).where(measured).rename("class")
        self.table = self.labels.to_frame().assign(
            probability=probabilities.max(axis=1).where(measured), missing=missing
        )

    def _summary(self) -> tuple[str, dict[str, str]]:
        facts = {
            f"class {name}": f"{counted((self.labels == name).sum(), 'sample')}; "
            f"{expected:.1f} expected"
            for name, expected in self.probabilities[self.labels.notna()].sum().items()
        }
        incomplete = int((self.table["missing"] > 0).sum())
        return f"Classes of {counted(len(self.labels), 'sample')}", facts | {
            "incomplete": f"a gene is missing in {counted(incomplete, 'sample')}"
            * bool(incomplete),
            "caution": self.caution,
            "tables": "labels, probabilities, table, genes",
        }


class Classifier(Summarised):
    """Profiles merged into named classes. Get one from `Profiles.merge` or `Classifier.load`.

    Attributes:
        genes: By row id, each gene's symbol and the frequencies of its states in the samples
            that defined the classes. These stand in for a missing value.
        classes: Each name with its profile numbers.
        rest: The class of all the other profiles.
    """

    def __init__(self, genes: pd.DataFrame, classes: Mapping[str, Sequence[int]], rest: str):
        self.genes, self.rest = genes[["symbol", *_FREQUENCIES]], rest
        self.classes = {name: list(numbers) for name, numbers in classes.items()}
        if not 1 <= len(genes) <= space.MOST_GENES:
            raise ValueError(f"A classifier has 1 to {space.MOST_GENES} genes.")
        frequencies = genes[_FREQUENCIES].to_numpy(float)
        if (frequencies < 0).any() or not np.allclose(frequencies.sum(axis=1), 1):
            raise ValueError("Each gene's state frequencies must add up to 1.")
        self._names = list(dict.fromkeys([*self.classes, rest]))
        if not all(isinstance(name, str) and name.strip() for name in self._names):
            raise ValueError(f"Each class needs a name in text, but these are {self._names}.")
        owner = np.full(3 ** len(genes), -1)
        for position, (name, numbers) in enumerate(self.classes.items()):
            if not numbers:
                raise ValueError(
                    f"Class {name!r} has no profile of its own. Give it some, list it before "
                    "the classes that overlap it, or leave it out."
                )
            index = np.array(numbers) - 1
            if index.min() < 0 or index.max() >= len(owner) or (owner[index] >= 0).any():
                raise ValueError(f"Class {name!r} has a profile that is unknown or already taken.")
            owner[index] = position
        self._owner = np.where(owner < 0, self._names.index(rest), owner)

    def apply(self, fit: Scores) -> Classes:
        """Classify the samples of a fit, or new ones from `fit.transform(new)`.

        Genes are found by row id or, where the id is absent, by symbol.
        """
        require_scores(fit)
        rows = named_rows(fit, [_find(fit, *gene) for gene in self.genes["symbol"].items()])
        states = state_probabilities(fit, rows)
        complete = filled(states, self.genes[_FREQUENCIES].to_numpy(float).T)
        probabilities = pd.DataFrame(
            space.sum_over_profiles(complete, self._owner, len(self._names)),
            index=fit.samples.index,
            columns=pd.Index(self._names, name="class"),
        )
        missing = np.isnan(states[0]).sum(axis=0)
        return Classes(probabilities, missing, described(fit, rows), self._caution(states))

    def _caution(self, states: Floats) -> str:
        """Another study has its own "normal", which shows as a shift in a gene's frequencies."""
        before, now = self.genes[_FREQUENCIES].to_numpy(float).T, observed_mean(states)
        seen = np.maximum(np.sum(~np.isnan(states[0]), axis=1), 1)
        excess = np.nan_to_num(np.abs(now - before) - np.maximum(0.2, 2 / np.sqrt(seen)), nan=-1)
        if excess.max() <= 0:
            return ""
        state, gene = np.unravel_index(np.argmax(excess), excess.shape)
        return (
            f"{gene_labels(self.genes).iloc[int(gene)]} is {_FREQUENCIES[state]} in "
            f"{now[state, gene]:.0%} of these samples, against {before[state, gene]:.0%} of those "
            "that defined the classes. If they are from another study, apply the classes to its "
            "part of poe.combine, with the defining study first."
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a JSON file. If that fails, a file that was already there is left whole."""
        document = {
            "format": _FORMAT,
            "version": _VERSION,
            "genes": self.genes.rename_axis("id").reset_index().to_dict("records"),
            "classes": [{"name": name, "profiles": n} for name, n in self.classes.items()],
            "rest": self.rest,
        }
        with replacing(path) as file:
            file.write(json.dumps(document, indent=1, default=str).encode() + b"\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file that `save` wrote."""
        try:
            document = json.loads(Path(path).expanduser().read_bytes())
            if (document["format"], document["version"]) != (_FORMAT, _VERSION):
                raise ValueError(
                    f"it is {document['format']!r} version {document['version']}, and this "
                    f"poe_nb reads {_FORMAT!r} version {_VERSION}. A later version needs an upgrade"
                )
            genes = pd.DataFrame(document["genes"]).set_index("id").rename_axis("gene")
            classes = {entry["name"]: entry["profiles"] for entry in document["classes"]}
            return cls(genes, classes, document["rest"])
        except (ValueError, LookupError, TypeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ValueError(f"{path} is not a file from Classifier.save: {cause}") from error

    def _summary(self) -> tuple[str, dict[str, str]]:
        sizes = np.bincount(self._owner, minlength=len(self._names))
        return f"Classifier on {some(gene_labels(self.genes), space.MOST_GENES)}", {
            f"class {name}": counted(size, "profile")
            for name, size in zip(self._names, sizes, strict=True)
        } | {"use": "apply(fit), apply(fit.transform(new)), save(path)"}


def _find(fit: Scores, gene: Hashable, symbol: str) -> Hashable:
    try:
        return fit.gene_id(gene)
    except ValueError:
        try:
            return fit.gene_id(symbol or gene)
        except ValueError as error:
            raise ValueError(f"The classifier needs the gene {symbol or gene}. {error}") from None
