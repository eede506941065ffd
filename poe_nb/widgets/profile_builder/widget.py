"""The profile builder's state."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pandas as pd
import traitlets

from poe_nb.analysis.arguments import listed, require_scores, sample_annotation
from poe_nb.analysis.classifier import Classifier
from poe_nb.analysis.profiles import Profiles
from poe_nb.fitting.scores import Scores
from poe_nb.study.summary import counted
from poe_nb.widgets.base import LOCK, answers
from poe_nb.widgets.labelled import LabelledWidget, Labels, derived
from poe_nb.widgets.profile_builder import annotations, panels
from poe_nb.widgets.profile_builder.contents import Contents
from poe_nb.widgets.profile_builder.definitions import Definitions
from poe_nb.widgets.profile_builder.picture import draw_builder
from poe_nb.widgets.profile_builder.script import builder_script
from poe_nb.widgets.tracks import default_tracks

if TYPE_CHECKING:
    from PIL.Image import Image

_ROLES = ("annotation", "time", "event")
_SETTINGS = ("listing", "view", "by", *_ROLES)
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
        self._contents: Contents | None = None
        given = getattr(fit, "study", fit).samples
        self._suitable = annotations.suitable(given)
        first = next(iter(default_tracks(given) or given.columns), None)
        traits = {"annotation": first, **annotations.likely_outcome(given), **traits}
        # These are checked against the genes, and so are set after them.
        later = {"genes": genes}
        later |= {key: traits.pop(key) for key in ("merged", "selected_profiles") if key in traits}
        super().__init__(fit, **traits)
        self.observe(self._change_genes, "genes")
        self.observe(self._define, "merged")
        self.observe(self._classify, ["merged", "rest"])
        self.observe(self._show, ["page", *_SETTINGS])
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
        return self._contents.table() if self._contents else pd.DataFrame()

    def _spreadsheet(self) -> pd.DataFrame:
        return self._contents.spreadsheet() if self._contents else pd.DataFrame()

    def picture(self) -> "Image":
        return draw_builder(self._sheet, self._panel, str(self.palette))

    def code(self) -> str:
        if self._contents is None:
            return "# Add a gene first: there are no profiles yet."
        return builder_script(self._contents)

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

    @contextmanager
    def _adjustment(self) -> Iterator[None]:
        """Traits set in here follow from another change, and are not the user's edits."""
        self._adjusting = True
        try:
            yield
        finally:
            self._adjusting = False

    def _change_genes(self, _change: object) -> None:
        first = self.profiles is None
        self.profiles = Profiles(self._scores, self.genes) if self.genes else None
        with self.hold_sync():
            with self._adjustment():
                self.merged = self._definitions.among(self.genes)
                self.selected_profiles = []
                self.page = self.page if first else 0
            self._classify()

    def _define(self, change: Any) -> None:
        if not self._adjusting:
            self._definitions.edit(change.old or {}, change.new, self.genes)

    def _inherit(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._tell_of_lacking_genes()

    def _tell_of_lacking_genes(self) -> None:
        self._notice = self._definitions.notice(
            self.genes, self.merged, lambda gene: self._names["genes"][self._gene_ids.get_loc(gene)]
        )

    def _classify(self, _change: object = None) -> None:
        if self._adjusting:
            return
        self._tell_of_lacking_genes()
        self.classifier = None
        if self.profiles is None:
            self._labels = pd.Series(index=self._sample_ids, dtype=object, name="class")
        elif self.merged:
            self.classifier = self.profiles.merge(self.merged, self.rest)
            self._labels = self.classifier.apply(self._scores).labels
        else:
            self._labels = self.profiles.labels.rename("class")
        self._show()
        self.set_trait("classes", self._labels.copy())

    def _samples_of(self, numbers: list[int]) -> list[Hashable]:
        return self._sample_ids[self._required().best["profile"].isin(numbers)].tolist()

    def _select_samples(self, _change: object) -> None:
        if not self._adjusting:
            self.selected_samples = self._samples_of(self.selected_profiles)

    def _drop_stale_profiles(self, _change: object) -> None:
        chosen = self.selected_profiles
        if chosen and set(self.selected_samples) != set(self._samples_of(chosen)):
            with self._adjustment():
                self.selected_profiles = []

    def _show(self, _change: object = None) -> None:
        if self._adjusting:
            return
        with LOCK, self.hold_sync():
            self._offers = {role: self._offer(role) for role in _ROLES}
            if self.profiles is None:
                self._contents, self._sheet, self._panel = None, {}, panels.message(_NO_GENES)
                return
            settings = {name: getattr(self, name) for name in _SETTINGS}
            self._contents = Contents(
                self._scores, self.profiles, self.classifier, self._labels, **settings
            )
            self._sheet, self._panel = panels.drawn(self._contents, self.page)

    def _offer(self, role: str) -> dict[str, Any]:
        place, name = self._annotation_names.get_loc, getattr(self, role)
        chosen = -1 if name is None else place(name)
        options = dict.fromkeys([*map(place, self._suitable[role]), chosen])
        return {"options": list(options), "chosen": chosen}

    def _release(self) -> None:
        self.unobserve_all()
        self.profiles = self.classifier = self._contents = None
        del self._scores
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
        self.genes = self._definitions.restored(self.genes)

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
