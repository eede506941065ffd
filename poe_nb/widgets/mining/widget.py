"""The mining plot's state."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import traitlets
from pandas.api.types import is_list_like

from poe_nb.analysis import mining
from poe_nb.analysis.gene_sets import GeneSets
from poe_nb.fitting.scores import Scores
from poe_nb.sampler.yielding import fits_held
from poe_nb.study.summary import counted
from poe_nb.widgets.base import LOCK, answers
from poe_nb.widgets.export import literal
from poe_nb.widgets.gene.focus import FocusedWidget
from poe_nb.widgets.labelled import Labels, by_position, derived
from poe_nb.widgets.mining.blocks import blocks_of
from poe_nb.widgets.mining.picture import draw_sets

if TYPE_CHECKING:
    from PIL.Image import Image

_SLIDERS = ["under", "over", "sets", "size", "coherence", "agreement"]
_CHOICES = ["seeds", "pinned", "dropped"]
_SETTINGS = [*_SLIDERS, *_CHOICES, "among"]


class MiningPlot(FocusedWidget):
    """Sliders over `poe.mine`, with a block of POE for each set and a map of where genes lie.

    Every option is also a trait that can be read, set and observed.

    Args:
        fit: A fit, or any other scores.
        under, over, sets, size, coherence, agreement, seeds, pinned, dropped: As in `poe.mine`.
        among: Search only these genes, like `genes` in `poe.mine`. The default is all.
        gene: The gene that was clicked last. At first it is the first set's seed.
        genes: The genes chosen for the profile, in order.
        show_gene: Whether to show the fit of `gene` beside the sets.
        density_scale: "linear" or "sqrt", for that fit.
        shared_order: Give the samples one order in all blocks, in place of each set's own.
        selected_genes, selected_samples: Lists of ids.
        tracks: The sample annotations to show.
        palette: "blue-red" or "green-red".

    Attributes:
        found: The sets on screen, as `poe.mine` returns them.
    """

    _bundle = "mining"

    under = traitlets.Float(mining.UNDER).tag(sync=True)
    over = traitlets.Float(mining.OVER).tag(sync=True)
    sets = traitlets.Int(mining.SETS).tag(sync=True)
    size = traitlets.Int(mining.SIZE).tag(sync=True)
    coherence = traitlets.Float(mining.COHERENCE).tag(sync=True)
    agreement = traitlets.Float(mining.AGREEMENT).tag(sync=True)
    among = Labels()
    seeds = Labels()
    pinned = Labels()
    dropped = Labels().tag(**by_position("_gene_ids"))
    genes = Labels().tag(**by_position("_gene_ids"))
    show_gene = traitlets.Bool(True).tag(sync=True)
    shared_order = traitlets.Bool(False).tag(sync=True)
    found = traitlets.Instance(GeneSets, allow_none=True, read_only=True)

    _blocks = derived(traitlets.List())
    _lone = derived(traitlets.List())
    _map = derived(traitlets.Dict())

    def __init__(self, fit: Scores, *, gene: Hashable | None = None, **traits: Any) -> None:
        self._miner = mining.Miner(fit)
        self._last: tuple[dict[str, Any], GeneSets] | None = None
        super().__init__(fit, gene, **traits)
        self._show_sets()
        self._show_map()
        self.observe(self._show_sets, _SETTINGS)
        self.observe(self._show_map, ["coherence", "among"])
        self.observe(self._send_blocks, "shared_order")

    def __repr__(self) -> str:
        asked = f"{100 * self.under:.3g}% under, {100 * self.over:.3g}% over"
        return f"MiningPlot: {counted(self.sets, 'set')}, {asked}"

    def pin(self, number: int) -> None:
        """Keep a set as it is, whatever the sliders say. Pinned sets come first."""
        genes = self._mine().genes(number)
        choices = self._choices_without(genes[0])
        self._change(choices | {"pinned": [*choices["pinned"], genes]})

    def release(self, number: int) -> None:
        """Let a pinned or reseeded set follow the sliders again."""
        self._change(self._choices_without(self._mine().genes(number)[0]))

    def drop(self, number: int) -> None:
        """Pass over a set and its pattern, so that another takes its place."""
        seed = self._mine().genes(number)[0]
        choices = self._choices_without(seed)
        self._change(choices | {"dropped": [*choices["dropped"], seed]})

    def reseed(self, gene: Hashable) -> None:
        """Grow a set from this gene. It replaces the set that the gene is in, if there is one."""
        gene, found = self._scores.gene_id(gene), self._mine()
        sets = (found.genes(number) for number in found.sets.index)
        choices = self._choices_without(next((s[0] for s in sets if gene in s), gene))
        self._change(choices | {"seeds": [*choices["seeds"], gene]})

    def table(self) -> pd.DataFrame:
        """A row for each gene on screen, as in `found.table`."""
        return self._mine().table.copy()

    def picture(self) -> "Image":
        return draw_sets(
            self._scores,
            self._mine(),
            tracks=self._scores.samples.loc[:, self.tracks],
            shared_order=self.shared_order,
            palette=self.palette,
        )

    def code(self) -> str:
        fit, settings = self._fit_name, self._arguments({})
        lines = [
            "import poe_nb as poe",
            "",
            "found = poe.mine(",
            f"    {fit},",
            *(f"    {name}={literal(value)}," for name, value in settings.items()),
            ")",
            *([f"chosen = {literal(self.genes)}  # for poe.profiles"] if self.genes else []),
            *([f"shown = poe.gene_fit({fit}, {literal(self.gene)})"] if self.show_gene else []),
            "poe.draw_sets(",
            f"    {fit},",
            "    found,",
            f"    tracks={fit}.samples[{literal(self.tracks)}],",
            f"    shared_order={self.shared_order},",
            f"    palette={self.palette!r},",
            ")",
        ]
        return "\n".join(lines)

    def _spreadsheet(self) -> pd.DataFrame:
        return self.table().set_index("set")

    # Mining

    def _arguments(self, changes: dict[str, Any]) -> dict[str, Any]:
        """What to pass to `poe.mine` for the traits, with these changes."""
        settings = {name: getattr(self, name) for name in _SETTINGS} | changes
        settings["genes"] = settings.pop("among")
        return {
            name: _plain(value) for name, value in settings.items() if name in _SLIDERS or value
        }

    def _mine(self, **changes: Any) -> GeneSets:
        """Checking a change and showing it ask the same question, so the last answer is kept."""
        with LOCK:
            arguments = self._arguments(changes)
            if self._last is None or self._last[0] != arguments:
                self._last = arguments, self._miner.mine(**arguments)
            return self._last[1]

    def _change(self, changes: dict[str, Any]) -> None:
        """Set several traits as one move: all of them, or none if they cannot be mined."""
        with LOCK:
            self._mine(**changes)
            with self.hold_sync(), self.hold_trait_notifications():
                for name, value in changes.items():
                    setattr(self, name, value)

    def _choices_without(self, seed: Hashable) -> dict[str, Any]:
        pinned = self._mine().settings.get("pinned", [])
        return {
            "pinned": [genes for genes in pinned if genes[0] != seed],
            "seeds": [gene for gene in self.seeds if gene != seed],
            "dropped": [gene for gene in self.dropped if gene != seed],
        }

    def _first_gene(self) -> Hashable:
        found = self._mine()
        return found.genes(1)[0] if len(found.sets) else super()._first_gene()

    @traitlets.validate(*_SETTINGS)
    def _check_setting(self, proposal: Any) -> Any:
        name, value = proposal.trait.name, proposal.value
        found = self._mine(**{name: value})
        return list(found.settings.get(name, [])) if name in _CHOICES else value

    @traitlets.validate("genes")
    def _check_chosen(self, proposal: Any) -> list[Hashable]:
        return self._find_genes(proposal.value)

    # What is on screen

    def _show_sets(self, _change: object = None) -> None:
        if (found := self._mine()) is not self.found:
            self._send_blocks()
            self._lone = self._gene_ids.get_indexer(found.lone.index).tolist()
            self.set_trait("found", found)

    def _send_blocks(self, _change: object = None) -> None:
        self._blocks = blocks_of(self._scores, self._mine(), self.shared_order)

    def _show_map(self, _change: object = None) -> None:
        places = self._miner.map(self.coherence, self.among or None)
        places["gene"] = self._gene_ids.get_indexer(pd.Index(places["gene"]))
        highest = np.nanmax([self._miner.genes[side] for side in ("under", "over")], initial=0)
        self._map = {"places": places.to_dict("list"), "highest": float(highest)}

    def _release(self) -> None:
        self.set_trait("found", None)
        del self._miner, self._last
        super()._release()

    # What the browser may ask

    @answers
    def _move(self, sliders: dict[str, float]) -> None:
        with fits_held():
            self._change({name: sliders[name] for name in _SLIDERS if name in sliders})

    @answers
    def _act_on_set(self, action: str, seed: int) -> None:
        """The set is named by its seed, because its number may have changed since the click."""
        seeds = self._gene_ids.get_indexer(pd.Index(self._mine().sets["seed"])).tolist()
        if seed in seeds:
            act = {"pin": self.pin, "release": self.release, "drop": self.drop}[action]
            act(seeds.index(seed) + 1)

    @answers
    def _grow_from(self, gene: int) -> None:
        self.reseed(self._gene_ids[gene])


def _plain(value: Any) -> Any:
    """Arrays and the like as fresh lists, which compare as a whole and cannot change later."""
    many = is_list_like(value) and not isinstance(value, tuple)
    return [_plain(item) for item in value] if many else value
