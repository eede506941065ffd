"""The profile builder's state."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import pandas as pd
import traitlets

from poe_nb.analysis.arguments import listed, require_scores, sample_annotation
from poe_nb.analysis.classifier import Classifier
from poe_nb.analysis.outcome.kaplan_meier import Survival, kaplan_meier
from poe_nb.analysis.profiles import Profiles
from poe_nb.fitting.scores import Scores
from poe_nb.study.summary import counted, some
from poe_nb.widgets.base import LOCK, answers
from poe_nb.widgets.export import variable_name
from poe_nb.widgets.labelled import LabelledWidget, Labels, derived
from poe_nb.widgets.profile_builder import annotations, panels
from poe_nb.widgets.profile_builder.definitions import Definitions
from poe_nb.widgets.profile_builder.picture import draw_builder
from poe_nb.widgets.profile_builder.script import builder_script
from poe_nb.widgets.tracks import default_tracks

if TYPE_CHECKING:
    from PIL.Image import Image

_ROLES = ("annotation", "time", "event")
_NO_GENES = "Add a few genes. Each is under, normal or over in a sample, so three make 27 profiles."


class ProfileBuilder(LabelledWidget):
    """Choose a few genes, see their profiles, and merge the profiles into named classes.

    Every option is also a trait that can be read, set and observed.

    Args:
        fit: A Fit, combined studies or other Scores.
        genes: Up to 12 row ids or symbols, in order. They are read back as ids.
        merged: Each class's name and profiles, as for `Profiles.merge`. Read back as numbers.
        rest: The class of all the other profiles.
        selected_profiles: Numbers or rules. Selecting a profile selects its samples.
        listing: "seen" (the profiles that occur, commonest first) or "all" (by number).
        page: Of the list, from 0. A page holds 27 profiles.
        view: What is beside the list: "samples", "annotation" or "survival".
        annotation: The annotation that the profiles are counted against.
        time, event: The annotations that give survival.
        by: Survival by "class", once there are classes, or by "profile".
        selected_genes, selected_samples, tracks, palette: As for `Heatmap`.

    Attributes:
        classes: Each sample's most probable class, as a Series. Until profiles are merged,
            it is the label of its most probable profile.
        profiles: The result of `poe.profiles`, or None without genes.
        classifier: The classes as a `Classifier`, or None without any.
    """

    _bundle = "profile-builder"

    genes = Labels()
    merged: "traitlets.Dict[str, Any]" = traitlets.Dict()
    rest = traitlets.Unicode("other")
    selected_profiles = traitlets.Any([]).tag(sync=True)
    listing = traitlets.Enum(["seen", "all"], "seen").tag(sync=True)
    page = traitlets.Int(0, min=0).tag(sync=True)
    view = traitlets.Enum(["samples", "annotation", "survival"], "samples").tag(sync=True)
    annotation = traitlets.Any(None)
    time = traitlets.Any(None)
    event = traitlets.Any(None)
    by = traitlets.Enum(["class", "profile"], "class").tag(sync=True)
    classes = traitlets.Instance(pd.Series, allow_none=True, read_only=True)

    _sheet = derived(traitlets.Dict())
    _panel = derived(traitlets.Dict())
    _offers = derived(traitlets.Dict())
    _notice = derived(traitlets.Unicode())

    def __init__(self, fit: Scores, genes: Any = (), **traits: Any) -> None:
        self._scores = require_scores(fit)
        self.profiles: Profiles | None = None
        self.classifier: Classifier | None = None
        self._adjusting = False
        self._definitions = Definitions()
        self._given = getattr(fit, "study", fit).samples
        first = next(iter(default_tracks(self._given) or self._given.columns), None)
        traits = {"annotation": first, **annotations.likely_outcome(self._given), **traits}
        # These are checked against the genes, and so are set after them.
        later = {"genes": genes}
        later |= {key: traits.pop(key) for key in ("merged", "selected_profiles") if key in traits}
        super().__init__(fit, **traits)
        self.observe(self._change_genes, "genes")
        self.observe(self._define, "merged")
        self.observe(self._classify, ["merged", "rest"])
        self.observe(self._show, ["listing", "page", "view", "by", *_ROLES])
        self.observe(self._select_samples, "selected_profiles")
        self.observe(self._drop_stale_profiles, "selected_samples")
        try:
            self._classify()
            for name, value in later.items():
                setattr(self, name, value)
        except Exception:
            self.close()
            raise

    def __repr__(self) -> str:
        return f"ProfileBuilder: {counted(len(self.genes), 'gene')}"

    def table(self) -> pd.DataFrame:
        """The numbers of the current view, for all the listed profiles.

        For "samples", a row a sample: its profile, class and probabilities. For "annotation",
        a row a profile: its counts. For "survival", the curves.
        """
        if self.profiles is None:
            return pd.DataFrame()
        rows = self._listed(self.profiles)
        if self.view == "survival":
            return self._survival(self.profiles).curves.set_index("group")
        if self.view == "annotation":
            return pd.concat([rows, self._against(self.profiles).loc[rows.index]], axis=1)
        whole = self.listing == "all"
        values = (
            self.profiles.probabilities if whole else self.profiles.probabilities_of(rows.index)
        )
        classes = [self.classes] if self.classifier and self.classes is not None else []
        return pd.concat([self.profiles.best, *classes, values], axis=1).rename_axis("sample")

    def picture(self) -> "Image":
        return draw_builder(self._sheet, self._panel, str(self.palette))

    def code(self) -> str:
        return builder_script(self, variable_name(self._scores, "fit"), self._in_quartiles())

    # Checks on the traits

    @traitlets.validate("genes")
    def _check_profile_genes(self, proposal: Any) -> list[Hashable]:
        genes = self._find_genes(proposal.value)
        if genes:
            Profiles(self._scores, genes)
        return genes

    @traitlets.validate("merged")
    def _check_merged(self, proposal: Any) -> dict[str, list[int]]:
        return self._required().merge(proposal.value, self.rest).classes if proposal.value else {}

    @traitlets.validate("rest")
    def _check_rest(self, proposal: Any) -> Any:
        if not proposal.value.strip():
            raise ValueError("`rest` needs a name, such as 'other'.")
        return proposal.value

    @traitlets.validate("selected_profiles")
    def _check_profiles(self, proposal: Any) -> list[int]:
        nothing = proposal.value is None or not listed(proposal.value)
        return [] if nothing else self._required().select(proposal.value)

    @traitlets.validate(*_ROLES)
    def _check_annotation(self, proposal: Any) -> Any:
        if pd.api.types.is_list_like(proposal.value):
            raise TypeError(f"`{proposal.trait.name}` is the name of a column of fit.samples.")
        if proposal.value is not None:
            sample_annotation(self._scores, proposal.value)
        return proposal.value

    def _required(self) -> Profiles:
        if self.profiles is None:
            raise ValueError("There are no profiles yet. Set `genes` first.")
        return self.profiles

    # From genes to profiles to classes

    def _change_genes(self, _change: object) -> None:
        first = self.profiles is None
        self.profiles = Profiles(self._scores, self.genes) if self.genes else None
        with self.hold_sync():
            self._adjusting = True
            try:
                self.merged = self._definitions.among(self.genes)
                self.selected_profiles = []
                self.page = self.page if first else 0
            finally:
                self._adjusting = False
            self._classify()

    def _define(self, change: Any) -> None:
        if not self._adjusting:
            self._definitions.edit(change.old or {}, change.new, self.genes)

    def _inherit(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._tell_of_lacking_genes()

    def _tell_of_lacking_genes(self) -> None:
        sentences = []
        for name, genes in self._definitions.lacking(self.genes).items():
            labels = some(self._names["genes"][self._gene_ids.get_loc(gene)] for gene in genes)
            fate = "has other profiles" if name in self.merged else "is set aside"
            sentences.append(f"Without {labels}, the class “{name}” {fate}.")
        self._notice = " ".join(sentences)

    def _classify(self, _change: object = None) -> None:
        if self._adjusting:
            return
        self._tell_of_lacking_genes()
        self.classifier = None
        if self.profiles is None:
            labels = pd.Series(index=self._sample_ids, dtype=object)
        elif self.merged:
            self.classifier = self.profiles.merge(self.merged, self.rest)
            labels = self.classifier.apply(self._scores).labels
        else:
            best = self.profiles.best
            labels = best["label"].where(best["missing"] < len(self.genes))
        self._class_sizes = labels.value_counts()
        self._show()
        self.set_trait("classes", labels.rename("class"))

    def _samples_of(self, numbers: list[int]) -> list[Hashable]:
        return self._sample_ids[self._required().best["profile"].isin(numbers)].tolist()

    def _select_samples(self, _change: object) -> None:
        if not self._adjusting:
            self.selected_samples = self._samples_of(self.selected_profiles)

    def _drop_stale_profiles(self, _change: object) -> None:
        chosen = self.selected_profiles
        if chosen and set(self.selected_samples) != set(self._samples_of(chosen)):
            self._adjusting = True
            try:
                self.selected_profiles = []
            finally:
                self._adjusting = False

    # What is on screen

    def _listed(self, profiles: Profiles) -> pd.DataFrame:
        rows = panels.listed_profiles(profiles, str(self.listing))
        if not self.merged:
            return rows
        owners = pd.Series(self.rest, rows.index)
        for name, numbers in self.merged.items():
            owners[rows.index.isin(numbers)] = name
        return rows.assign(**{"class": owners})

    def _in_quartiles(self) -> bool:
        name = self.annotation
        return name is not None and annotations.needs_quartiles(self._scores.samples[name])

    def _against(self, profiles: Profiles) -> pd.DataFrame:
        if self.annotation is None:
            raise ValueError("Choose an annotation. Add some with poe.read(file, samples=...).")
        groups = self._scores.samples[self.annotation]
        cut = pd.qcut(groups, 4, duplicates="drop") if self._in_quartiles() else groups
        return profiles.against(cut)

    def _survival(self, profiles: Profiles) -> Survival:
        if self.time is None or self.event is None:
            raise ValueError(
                "Survival needs two annotations: a follow-up time, and an event that is 1 where "
                "it happened and 0 where the time is censored."
            )
        classifier = self.classifier if self.by == "class" else None
        groups = classifier.apply(self._scores) if classifier else profiles
        return kaplan_meier(self._scores, groups, self.time, self.event)

    def _show(self, _change: object = None) -> None:
        if self._adjusting:
            return
        with LOCK, self.hold_sync():
            self._offers = {role: self._offer(role) for role in _ROLES}
            if self.profiles is None:
                self._sheet, self._panel = {}, {"kind": "message", "text": _NO_GENES}
            else:
                self._show_profiles(self.profiles)

    def _offer(self, role: str) -> dict[str, Any]:
        suitable = {"annotation": list, "time": annotations.times, "event": annotations.events}
        names: Any = suitable[role](self._given)  # type: ignore[operator]
        places = [self._annotation_names.get_loc(name) for name in names]
        name = getattr(self, role)
        chosen = -1 if name is None else self._annotation_names.get_loc(name)
        return {"options": list(dict.fromkeys([*places, chosen])), "chosen": chosen}

    def _show_profiles(self, profiles: Profiles) -> None:
        rows = self._listed(profiles)
        start = min(self.page, (len(rows) - 1) // panels.PAGE) * panels.PAGE
        page = rows.iloc[start : start + panels.PAGE]
        colours = panels.class_colours(self.classifier) if self.classifier else {}
        self._sheet = {
            "genes": profiles.genes["label"].tolist(),
            "positions": self._gene_ids.get_indexer(profiles.genes.index).tolist(),
            "rows": panels.rows_of(profiles, page),
            "start": start,
            "page": start // panels.PAGE,
            "listed": len(rows),
            "best": profiles.best["profile"].tolist(),
            "classes": [
                {
                    "name": name,
                    "colour": colour,
                    "samples": int(self._class_sizes.get(name, 0)),
                    "merged": name in self.merged,
                }
                for name, colour in colours.items()
            ],
        }
        try:
            if self.view == "survival":
                own = colours if self.by == "class" else {}
                self._panel = panels.survival_panel(self._survival(profiles), own, str(self.time))
            elif self.view == "annotation":
                title = f"Expected samples by {self.annotation}"
                self._panel = panels.annotation_panel(self._against(profiles), page.index, title)
            else:
                order = panels.sample_order(profiles, rows)
                self._panel = panels.samples_panel(profiles.probabilities_of(page.index), order)
        except ValueError as error:
            self._panel = {"kind": "message", "text": str(error)}

    def _release(self) -> None:
        self.unobserve_all()
        self.profiles = self.classifier = None
        del self._scores, self._given
        super()._release()

    # What the browser may ask

    @answers
    def _place_gene(self, position: int, place: int | None) -> None:
        """Add a gene or move it to this place; or, with None, remove it."""
        gene = self._gene_ids[position]
        genes = [other for other in self.genes if other != gene]
        self.genes = genes if place is None else [*genes[:place], gene, *genes[place:]]

    @answers
    def _restore_genes(self) -> None:
        lacking = self._definitions.lacking(self.genes).values()
        places = {gene: place for own in lacking for gene, place in own.items()}
        genes = list(self.genes)
        for gene, place in sorted(places.items(), key=lambda item: item[1]):
            genes.insert(place, gene)
        self.genes = genes

    @answers
    def _accept_classes(self) -> None:
        definitions = Definitions()
        definitions.edit({}, self.merged, self.genes)
        self._inherit(definitions)

    @answers
    def _choose_annotation(self, role: str, position: int) -> None:
        self.set_trait(_ROLES[_ROLES.index(role)], self._annotation_names[position])

    @answers
    def _merge_selected(self, name: str) -> None:
        name, chosen = name.strip(), set(self.selected_profiles)
        if not (name and chosen):
            raise ValueError("Select some profiles, and give their class a name.")
        merged = {other: set(own) - chosen for other, own in self.merged.items()}
        merged[name] = merged.get(name, set()) | chosen
        self.merged = {other: sorted(own) for other, own in merged.items() if own}
        self.selected_profiles = []

    @answers
    def _select_class(self, name: str) -> None:
        taken = {n for other, own in self.merged.items() if other != name for n in own}
        rest = set(self._required().table.index) - taken
        self.selected_profiles = sorted(rest) if name == self.rest else self.merged[name]

    @answers
    def _remove_class(self, name: str) -> None:
        self.merged = {other: own for other, own in self.merged.items() if other != name}
