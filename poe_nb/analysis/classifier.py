"""Named classes of profiles: the talk's clinical tool."""

import json
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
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
            Its `attrs["classes"]` lists the classes, the rest last, so that charts colour them
            as the profile builder does.
        table: For each sample, "class", its "probability", and the number of genes "missing".
        genes: The rows that were used.
        caution: Empty, unless a gene's states are far from those that defined the classes, or
            its row has another symbol.
    """

    def __init__(
        self,
        probabilities: pd.DataFrame,
        rest: str,
        missing: np.ndarray,
        genes: pd.DataFrame,
        caution: str,
    ):
        self.probabilities, self.genes, self.caution = probabilities, genes, caution
        measured = missing < len(genes)
        self.labels = probabilities.idxmax(axis=1).where(measured).rename("class")
        self.table = self.labels.to_frame().assign(
            probability=probabilities.max(axis=1).where(measured), missing=missing
        )
        self.labels.attrs["classes"] = [*probabilities.columns.drop(rest), rest]

    def _summary(self) -> tuple[str, dict[str, str]]:
        sums = self.probabilities[self.labels.notna()].sum()
        if len(self.labels) == 1 and self.labels.notna().all():
            title = f"Class of {self.labels.index[0]}: {self.labels.iloc[0]}"
            facts = {f"class {name}": f"probability {p:.2f}" for name, p in sums.items()}
        else:
            title = f"Classes of {counted(len(self.labels), 'sample')}"
            facts = {
                f"class {name}": f"{counted((self.labels == name).sum(), 'sample')}; "
                f"{expected:.1f} expected"
                for name, expected in sums.items()
            }
        incomplete = int((self.table["missing"] > 0).sum())
        return title, facts | {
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

        Genes are found by row id or, where that is absent or another gene's, by symbol.
        """
        require_scores(fit)
        found, doubts = zip(
            *(_find(fit, *own) for own in self.genes["symbol"].items()), strict=True
        )
        rows = named_rows(fit, found)
        states = state_probabilities(fit, rows)
        complete = filled(states, self.genes[_FREQUENCIES].to_numpy(float).T)
        probabilities = pd.DataFrame(
            space.sum_over_profiles(complete, self._owner, len(self._names)),
            index=fit.samples.index,
            columns=pd.Index(self._names, name="class"),
        )
        missing = np.isnan(states[0]).sum(axis=0)
        shift = self._caution(states, combined="integrative_correlation" in fit.genes)
        caution = " ".join(filter(None, [*doubts, shift]))
        return Classes(probabilities, self.rest, missing, described(fit, rows), caution)

    def classes_of(self, profiles: Iterable[int]) -> list[str]:
        """The class of each of these profile numbers."""
        numbers = np.fromiter(profiles, int)
        if numbers.min(initial=1) < 1 or numbers.max(initial=1) > len(self._owner):
            raise ValueError(f"Profiles are numbered from 1 to {len(self._owner):,}.")
        return list(np.array(self._names, object)[self._owner[numbers - 1]])

    def _caution(self, states: Floats, combined: bool) -> str:
        """Another study has its own "normal", which shows as a shift in a gene's frequencies."""
        before, now = self.genes[_FREQUENCIES].to_numpy(float).T, observed_mean(states)
        seen = np.maximum(np.sum(~np.isnan(states[0]), axis=1), 1)
        excess = np.nan_to_num(np.abs(now - before) - np.maximum(0.2, 2 / np.sqrt(seen)), nan=-1)
        if excess.max() <= 0:
            return ""
        state, gene = np.unravel_index(np.argmax(excess), excess.shape)
        label = gene_labels(self.genes).iloc[int(gene)]
        advice = (
            f"Either the patients differ, or the gene does not carry: see across({label!r}) of "
            "the combined studies, and check that the defining study is their reference."
            if combined
            else "If they are from another study, apply the classes to its part of poe.combine, "
            "with the defining study first."
        )
        return (
            f"{label} is {_FREQUENCIES[state]} in {now[state, gene]:.0%} of these samples, "
            f"against {before[state, gene]:.0%} of those that defined the classes. {advice}"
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


def _find(fit: Scores, gene: Hashable, symbol: str) -> tuple[Hashable, str]:
    """The row for one of a classifier's genes, and a caution if it may be another gene."""
    symbols = fit.genes["symbol"]
    for row, theirs in symbols[fit.genes.index.astype(str) == str(gene)].items():
        names = {symbol.upper(), theirs.upper()}
        if len(names - {"", str(gene).upper()}) < 2:
            return row, ""
        # Two platforms' spot numbers name different genes. But a gene may also have been renamed.
        if not (symbols.str.upper() == symbol.upper()).any():
            return row, f"Row {gene} is {theirs} here, and was {symbol}. Check that it is the same."
    try:
        return fit.gene_id(symbol or gene), ""
    except ValueError as error:
        raise ValueError(f"The classifier needs the gene {symbol or gene}. {error}") from None
