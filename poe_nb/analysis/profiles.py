"""Molecular profiles: the joint states of a few genes in each sample."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis import profile_space as space
from poe_nb.analysis.arguments import (
    Genes,
    described,
    listed,
    named_rows,
    require_scores,
    sample_annotation,
)
from poe_nb.analysis.classifier import Classifier
from poe_nb.analysis.states import STATES, Rows, filled, observed_mean, state_probabilities
from poe_nb.fitting.scores import Scores
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import Summarised, counted, some

_MOST_CELLS = 2**27
_STATE_WORDS = dict(zip(("under", "normal", "over"), STATES, strict=True))


class Profiles(Summarised):
    """The 3ⁿ profiles of n genes, numbered from 1 (all under) with the last gene changing fastest.

    Attributes:
        genes: The rows that were used: symbol, description, a unique label, and the numbers of
            samples in which each is most probably "under" and "over".
    """

    def __init__(self, fit: Scores, genes: Genes) -> None:
        self._scores = require_scores(fit)
        rows = named_rows(fit, genes)
        if not 1 <= len(rows) <= space.MOST_GENES:
            raise ValueError(f"Choose 1 to {space.MOST_GENES} genes, not {len(rows)}.")
        self.genes = described(fit, rows)
        labels = gene_labels(self.genes)
        with_ids = labels + " (" + self.genes.index.astype(str) + ")"
        self.genes["label"] = labels.mask(labels.duplicated(keep=False), with_ids)
        states = state_probabilities(fit, rows)
        self._frequencies = observed_mean(states)
        if (empty := np.isnan(self._frequencies[0])).any():
            raise ValueError(f"{some(labels[empty])} has no values. Choose another gene.")
        self._missing = np.isnan(states[0]).sum(axis=0)
        likeliest = np.where(np.isnan(states[0]), 0, states.argmax(axis=0) - 1)
        self.genes["under"], self.genes["over"] = ((likeliest == s).sum(axis=1) for s in (-1, 1))
        # A sample with none of the genes shows no profile, and is left out of every count.
        self._measured = self._missing < len(rows)
        self._states = filled(states, self._frequencies)
        self._numbers = pd.RangeIndex(1, 3 ** len(rows) + 1, name="profile")

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        """Samples × profiles, in float32. Nothing else here needs this table."""
        samples = self._scores.samples.index
        if len(samples) * len(self._numbers) > _MOST_CELLS:
            raise ValueError(
                f"{len(samples):,} samples × {len(self._numbers):,} profiles is too large a table. "
                "Use fewer genes, or .best, .table and .probabilities_of(profiles)."
            )
        values = space.joint(self._states.astype(np.float32))
        return pd.DataFrame(values, index=samples, columns=self._numbers, copy=False)

    def probabilities_of(self, profiles: Any) -> pd.DataFrame:
        """Samples × the chosen profiles, which are given as for `select`."""
        numbers = pd.Index(self.select(profiles), dtype=np.intp, name="profile")
        values = np.ones((len(numbers), len(self._missing)))
        for gene, state in enumerate(self._states_of(numbers.to_numpy()).T):
            values *= self._states[state + 1, gene]
        return pd.DataFrame(values.T, index=self._scores.samples.index, columns=numbers)

    @cached_property
    def best(self) -> pd.DataFrame:
        """Each sample's most probable profile, its label and probability, and genes missing."""
        states = self._states.argmax(axis=0).T - 1
        columns = {
            "profile": space.profile_numbers(states),
            "label": space.profile_labels(states, self.genes["label"].tolist()),
            "probability": self._states.max(axis=0).prod(axis=0),
            "missing": self._missing,
        }
        return pd.DataFrame(columns, index=self._scores.samples.index)

    @property
    def labels(self) -> "pd.Series[str]":
        """The label of each sample's most probable profile; NaN if it has none of the genes."""
        return self.best["label"].where(self._measured).rename("profile")

    @cached_property
    def states(self) -> pd.DataFrame:
        """Profiles × genes (by row id), each −1, 0 or 1."""
        states = self._states_of(self._numbers.to_numpy()).astype(np.int8)
        return pd.DataFrame(states, index=self._numbers, columns=self.genes.index)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each profile's label, "expected" count, and number of "samples" for which it is best."""
        columns = {
            "label": space.every_label(self.genes["label"].tolist()),
            "expected": space.sum_over_samples(self._states[:, :, self._measured]),
            "samples": np.bincount(
                self.best["profile"][self._measured] - 1, minlength=len(self._numbers)
            ),
        }
        return pd.DataFrame(columns, index=self._numbers)

    def against(self, annotation: Any) -> pd.DataFrame:
        """Expected counts, profiles × the values of a sample annotation (a name or a Series)."""
        codes, groups = pd.factorize(sample_annotation(self._scores, annotation), sort=True)
        if len(groups) * len(self._numbers) > _MOST_CELLS // 2:
            raise ValueError(f"The annotation has {len(groups):,} values. Group it with pd.qcut.")
        counts = np.empty((len(self._numbers), len(groups)))
        for code in range(len(groups)):
            members = (codes == code) & self._measured
            counts[:, code] = space.sum_over_samples(self._states[:, :, members])
        return pd.DataFrame(counts, index=self._numbers, columns=list(groups), copy=False)

    def select(self, profiles: Any) -> list[int]:
        """Profile numbers from a number, a rule, or a list of either.

        A rule such as {"KRT5": "over", "CHGA": ["under", "normal"]} stands for every profile
        that meets it. States may also be written −1, 0 and 1.
        """
        numbers: list[int] = []
        last = len(self._numbers)
        # A tuple such as (1, 1) looks like states, and must not pass for profile numbers.
        items: list[Any] = [profiles] if isinstance(profiles, Mapping | tuple) else listed(profiles)
        # A class of twelve genes can hold a hundred thousand numbers, too many to check in a loop.
        if set(map(type, items)) == {int} and min(items) >= 1 and max(items) <= last:
            return list(dict.fromkeys(items))
        for item in items:
            if isinstance(item, (int, np.integer)) and 1 <= item <= last:
                numbers.append(int(item))
            elif isinstance(item, Mapping):
                numbers += self._meeting(item)
            else:
                raise ValueError(
                    f"{item!r} is not a profile. Give a number from 1 to {last:,} "
                    f"or a rule such as {{{self.genes['label'].iloc[0]!r}: 'over'}}."
                )
        return list(dict.fromkeys(numbers))

    def merge(self, classes: Mapping[str, Any], rest: str = "other") -> Classifier:
        """Merge profiles into named classes, which can be saved and applied to any samples.

        Args:
            classes: Each name with its profiles, given as for `select`. A profile that is
                given twice belongs to the first class that has it.
            rest: The class of all the other profiles.
        """
        if not isinstance(classes, Mapping):
            raise TypeError("`classes` must be a dict from each class's name to its profiles.")
        members: dict[str, list[int]] = {}
        taken: set[int] = set()
        for name, profiles in classes.items():
            members[name] = sorted(set(self.select(profiles)) - taken)
            taken.update(members[name])
        frequencies = dict(zip(_STATE_WORDS, self._frequencies, strict=True))
        return Classifier(self.genes[["symbol"]].assign(**frequencies), members, rest)

    def _states_of(self, numbers: Rows) -> Rows:
        return space.profile_states(numbers, len(self.genes))

    def _meeting(self, rule: Mapping[Hashable, Any]) -> Iterable[int]:
        meets = np.ones((3,) * len(self.genes), bool)
        for gene, wanted in rule.items():
            states = [_STATE_WORDS.get(state, state) for state in listed(wanted)]
            if any(state not in STATES for state in states):
                raise ValueError(
                    f"A state is 'under', 'normal' or 'over' (or -1, 0, 1), not {wanted!r}."
                )
            np.moveaxis(meets, self._position(gene), 0)[~np.isin(STATES, states)] = False
        return self._numbers[meets.ravel()].tolist()

    def _position(self, gene: Hashable) -> int:
        labels = self.genes["label"]
        for matches in (self.genes.index == gene, labels.str.upper() == str(gene).upper()):
            if matches.any():
                return int(np.argmax(matches))
        raise ValueError(f"{gene!r} is not one of this profile's genes: {some(labels, 12)}.")

    def _summary(self) -> tuple[str, dict[str, str]]:
        best, genes = self.best[self._measured], self.genes
        names = [
            label if symbol in ("", str(gene)) or label != symbol else f"{label} ({gene})"
            for gene, symbol, label in zip(
                genes.index, genes["symbol"], genes["label"], strict=True
            )
        ]
        incomplete, blank = int((best["missing"] > 0).sum()), int((~self._measured).sum())
        sure = best["probability"].median()
        silent = genes["label"][genes["under"] + genes["over"] == 0]
        common = best[["profile", "label"]].value_counts().head(6).reset_index(name="samples")
        return f"{len(self._numbers):,} profiles of {counted(len(best), 'sample')}", {
            "genes": ", ".join(names),
            **{
                f"profile {number}": f"{label}: {counted(samples, 'sample')}"
                for number, label, samples in common.itertuples(index=False)
            },
            "never called": f"{some(silent, 12)}: normal in every sample's best profile"
            * bool(len(silent)),
            "incomplete": f"a gene is missing in {counted(incomplete, 'sample')}"
            * bool(incomplete),
            "not counted": f"{counted(blank, 'sample')} with none of the genes" * bool(blank),
            "certainty": f"median probability of the best profile: {sure:.2f}",
            "tables": "probabilities, best, labels, table, states, genes",
        }


def profiles(fit: Scores, genes: Genes) -> Profiles:
    """Each sample's probability for each of the 3ⁿ joint states of these genes.

    Genes are row ids or symbols, at most 12. Of several rows with one symbol, that whose POE
    varies most is taken. A missing value has its gene's state frequencies.
    """
    return Profiles(fit, genes)
