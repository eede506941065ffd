"""The numbers that a profile builder shows, given its settings."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from poe_nb.analysis.classifier import Classifier
from poe_nb.analysis.outcome.kaplan_meier import Survival, kaplan_meier
from poe_nb.analysis.profiles import Profiles
from poe_nb.fitting.scores import Scores
from poe_nb.study.summary import group_name
from poe_nb.widgets.profile_builder.annotations import needs_quartiles

SEEN = "samples > 0 or expected >= 0.5"
"""The profiles that are listed by default, as a query of `Profiles.table`."""
COMMONEST = ["samples", "expected"]


@dataclass(frozen=True, eq=False)
class Contents:
    """One state of the builder. The fields are its traits and attributes of the same names."""

    scores: Scores
    profiles: Profiles
    classifier: Classifier | None
    classes: "pd.Series[str]"
    listing: str
    view: str
    annotation: Hashable
    time: Hashable
    event: Hashable
    by: str

    @cached_property
    def listed(self) -> pd.DataFrame:
        """The listed rows of `profiles.table`, with each one's class."""
        rows = self.profiles.table
        if self.listing == "seen":
            rows = rows.query(SEEN).sort_values(COMMONEST, ascending=False)
        if self.classifier is None:
            return rows
        return rows.assign(**{"class": self.classifier.classes_of(rows.index)})

    @property
    def in_quartiles(self) -> bool:
        return self.annotation is not None and needs_quartiles(self.scores.samples[self.annotation])

    @property
    def by_class(self) -> bool:
        return self.classifier is not None and self.by == "class"

    @cached_property
    def groups(self) -> "pd.Series[Any]":
        if self.annotation is None:
            raise ValueError("Choose an annotation. Add some with poe.read(file, samples=...).")
        values: pd.Series[Any] = self.scores.samples[self.annotation]
        if values.isna().all():
            raise ValueError("This annotation has no values. Choose another.")
        return pd.qcut(values, 4, duplicates="drop") if self.in_quartiles else values

    def survival(self) -> Survival:
        if self.time is None or self.event is None:
            raise ValueError(
                "Choose a Time and an Event above. The event is an annotation that is 1 where it "
                "happened, and 0 where the time is censored."
            )
        groups = self.classes if self.by_class else self.profiles
        return kaplan_meier(self.scores, groups, self.time, self.event)

    def table(self) -> pd.DataFrame:
        if self.view == "survival":
            return self.survival().curves.set_index("group")
        return pd.concat(self._halves(), axis=1)

    def spreadsheet(self) -> pd.DataFrame:
        """The table for a reader who cannot see the widget: headings in full, and rounded."""
        if self.view == "survival":
            return self.table().round(dict.fromkeys(["survival", "low", "high"], 4))
        about, values = self._halves()
        if self.view == "annotation":
            headings = [f"{self.annotation} {group_name(group)}" for group in values.columns]
        else:
            labels = self.listed["label"][values.columns]
            headings = [f"{label} ({number})" for number, label in labels.items()]
        return pd.concat([about, values.set_axis(headings, axis=1)], axis=1).round(4)

    def _halves(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """What each row is, and its numbers."""
        profiles, rows = self.profiles, self.listed
        if self.view == "annotation":
            return rows, profiles.against(self.groups).loc[rows.index]
        whole = self.listing == "all"
        values = profiles.probabilities if whole else profiles.probabilities_of(rows.index)
        about = profiles.best.join(self.classes) if self.classifier else profiles.best
        return about.rename_axis("sample"), values.rename_axis("sample")
