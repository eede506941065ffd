"""The explorer: which parts there are, and when."""

from typing import TYPE_CHECKING, Any

import ipywidgets
import pandas as pd
import traitlets
from PIL import Image

from poe_nb.analysis.arguments import listed
from poe_nb.fitting.scores import Scores
from poe_nb.study import Study
from poe_nb.widgets.base import LOCK, PoeWidget, shown
from poe_nb.widgets.explorer.header import Header, size_of
from poe_nb.widgets.explorer.links import SHARED, Links
from poe_nb.widgets.explorer.uploads import notes_on
from poe_nb.widgets.export import literal, one_cell, variable_name
from poe_nb.widgets.heatmap import Heatmap
from poe_nb.widgets.labelled import LabelledWidget, Labels
from poe_nb.widgets.lifetime import note_made

if TYPE_CHECKING:
    from poe_nb.fitting.run import Run

_PARTS = ("heatmap", "mining", "gene_view", "builder")
_FIRST_GENES = 3


def _part() -> Any:
    return traitlets.Instance(LabelledWidget, allow_none=True, read_only=True)


class Explorer(ipywidgets.VBox):  # type: ignore[misc]
    """The heatmap, mining plot, gene view and profile builder, linked. See `explore`.

    Attributes:
        fit: The scores on screen, or None until the fit has ended.
        heatmap, mining, gene_view, builder: The parts, each None until it is on screen.
        selected_genes, selected_samples, tracks, palette: Shared by all the parts.
    """

    fit = traitlets.Instance(Scores, allow_none=True, read_only=True)
    heatmap, mining, gene_view, builder = _part(), _part(), _part(), _part()
    selected_genes, selected_samples, tracks = Labels(), Labels(), Labels()
    palette = traitlets.Unicode("blue-red")

    def __init__(self, data: Any = None, *, genes: Any = None, **options: Any) -> None:
        if options and (isinstance(data, Scores) or hasattr(data, "peek")):
            raise TypeError(f"{next(iter(options))!r} is no option here: this is fitted already.")
        if data is None and genes is not None:
            raise TypeError("`genes` needs data: pass a study or a fit as well.")
        self._options, self._genes = options, genes
        self._own_run: Run | None = None
        self._prelude = ""
        self._links = Links(self._follow, self._explain)
        self._header = Header(self.code, self._open if data is None else None)
        super().__init__([self._header], _dom_classes=["poe-workspace"])
        note_made(self)
        if data is not None:
            try:
                self._open(data, variable_name(data, "study"))
            except BaseException:
                self.close()
                raise

    def __repr__(self) -> str:
        return f"Explorer: {self._header.size or 'no study yet'}"

    def code(self) -> str:
        """Python that reproduces every part without the widgets."""
        with LOCK:
            scripts = [part.code() for part in self._parts()]
        return one_cell(self._prelude, *scripts) or "# Open a study first."

    def picture(self) -> Image.Image:
        """A still picture of all the parts, drawn without a browser."""
        with LOCK:
            pictures = [part.picture() for part in (self._header, *self._parts())]
        size = max(own.width for own in pictures), sum(own.height for own in pictures)
        sheet, top = Image.new("RGB", size, "white"), 0
        for own in pictures:
            sheet.paste(own, (0, top))
            top += own.height
        return sheet

    def close(self) -> None:
        """Close every part, and stop the fit if the explorer started it."""
        with LOCK:
            if self.comm is None:
                return
            self._empty()
            self._header.close()
            super().close()
            self.layout.close()

    __del__ = PoeWidget.__del__

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        return {**super()._repr_mimebundle_(**kwargs), **shown(self)}

    @traitlets.validate(*SHARED)
    def _share(self, proposal: Any) -> Any:
        name = proposal.trait.name
        if self.heatmap is None:
            raise ValueError(f"`{name}` needs a study. Open one first.")
        with LOCK:
            part = self.builder or self.heatmap
            setattr(part, name, proposal.value)
            return getattr(part, name)

    def _parts(self) -> list[PoeWidget]:
        parts = (getattr(self, name) for name in _PARTS)
        return [part for part in parts if part is not None and part.comm is not None]

    def _explain(self, refusal: str) -> None:
        """After a click there is no cell to show the error in."""
        self._header.error = refusal

    def _follow(self, name: str, value: Any) -> None:
        if name == "genes":
            self._explain("")
        if name == "gene" and value not in self.selected_genes:
            self.selected_genes = [value]
        if name not in SHARED:
            return
        fresh = set(value) if name == "selected_genes" else set()
        if len(fresh) > 1:
            fresh -= set(self.selected_genes)
        self._mirror(name, value)
        # A block of genes names no gene in particular, so the gene view stays where it is.
        if len(fresh) == 1 and self.gene_view in self._parts():
            self.gene_view.gene = fresh.pop()

    def _mirror(self, name: str, value: Any) -> None:
        """Take a part's value without handing it back to be checked."""
        with self.cross_validation_lock:
            self.set_trait(name, value)

    def _open(self, data: Any, source: str) -> None:
        """Put data on screen. `source` is the code that gives it."""
        run, prelude = None, ""
        if hasattr(data, "peek"):
            prelude = f"fit = {variable_name(data, 'run')}.inspect()"
        elif not isinstance(data, Scores):
            from poe_nb.fitting.fit import fit

            data = run = fit(data, background=True, **self._options)
            # The pace changes nothing but the wait.
            given = {name: value for name, value in self._options.items() if name != "pace"}
            options = "".join(f", {name}={_source(value)}" for name, value in given.items())
            call = f"poe.fit({source}, background=True{options})"
            prelude = f"import poe_nb as poe\n\nrun = {call}\nfit = run.wait()"
        with LOCK:
            self._empty()
            self._own_run, self._prelude = run, prelude
            if self.comm is None:  # Closed while a file was being read.
                self._empty()
                return
            labelled = getattr(data, "study", data)
            if self._genes is not None:
                self._genes = _known(self._genes, labelled)
            self._describe(labelled, from_file=source.startswith("poe.read("))
            self._add("heatmap", Heatmap(data, height=360))
            for name in SHARED:
                self._mirror(name, getattr(self.heatmap, name))
            self.heatmap.observe(self._fill_in_background, "scores")
            if self.heatmap.scores is not None:
                self._fill(self.heatmap.scores)
            self._lay_out()

    def _describe(self, labelled: Study | Scores, from_file: bool) -> None:
        header = self._header
        studies = " + ".join(getattr(labelled, "studies", []))
        with header.hold_sync():
            header.title = getattr(labelled, "name", "") or studies or "Expression study"
            header.size = size_of(labelled)
            header.notes = notes_on(labelled) if from_file and isinstance(labelled, Study) else []

    def _fill_in_background(self, change: Any) -> None:
        if change.new is None:
            return
        self._header.error = ""
        try:
            self._fill(change.new)
        except Exception as error:  # It would end the heatmap's watcher, and no cell would show it.
            self._header.error = f"The fit ended, but cannot be explored. {error}"
        self._lay_out()

    def _fill(self, scores: Scores) -> None:
        """Build the parts that need a fit. One that was resumed keeps its genes and classes."""
        from poe_nb.widgets.gene import GeneView
        from poe_nb.widgets.mining import MiningPlot
        from poe_nb.widgets.profile_builder import ProfileBuilder

        old = self.builder
        genes, merged = (old.genes, old.merged) if old else (self._genes, {})
        self._remove(_PARTS[1:])
        self._add("mining", MiningPlot(scores))
        seeds = self.mining.table().groupby("set")["gene"].first().tolist()
        genes = seeds[:_FIRST_GENES] if genes is None else genes
        self._add("builder", ProfileBuilder(scores, genes, merged=merged))
        if old:
            self.builder._inherit(old._definitions)
        first = [*self.selected_genes, *self.builder.genes, *seeds, scores.genes.index[0]][0]
        self._add("gene_view", GeneView(scores, gene=first))
        for part in (self.builder, self.mining):
            self._links.join(part, ("genes",))
        for part in (self.gene_view, self.mining):
            self._links.join(part, ("gene",))
        self.set_trait("fit", scores)

    def _add(self, name: str, part: LabelledWidget) -> None:
        part.add_class(f"poe-part-{name}")
        part._prelude = self._prelude
        self.set_trait(name, part)
        self._links.join(part)

    def _lay_out(self) -> None:
        self.children = [self._header, *self._parts()]

    def _remove(self, names: tuple[str, ...]) -> None:
        parts = [getattr(self, name) for name in names]
        for name in names:
            self.set_trait(name, None)
        self._lay_out()
        for part in filter(None, parts):
            part.close()

    def _empty(self) -> None:
        if self._own_run is not None:
            self._own_run.stop()
        self._own_run = None
        self._remove(_PARTS)
        self._links = Links(self._follow, self._explain)
        self.set_trait("fit", None)


def _known(genes: Any, labelled: Study | Scores) -> list[Any]:
    """Refuse a wrong name now, and not when the fit ends. The fit picks among a symbol's rows."""
    names = listed(genes)
    for name in names:
        labelled.gene_id(name)
    return names


def _source(value: Any) -> str:
    if isinstance(value, pd.Series) and pd.api.types.is_bool_dtype(value):
        value = value.index[value]
    return literal(value.tolist()) if hasattr(value, "tolist") else repr(value)


def explore(data: Any = None, *, genes: Any = None, **options: Any) -> Explorer:
    """Show the heatmap, mining plot, gene view and profile builder as one linked workspace.

    Args:
        data: A Study, DataFrame or AnnData, which is fitted in the background under the live
            heatmap; or a Fit, a Run or combined studies. With none, the explorer offers the
            shipped studies and a file chooser.
        genes: The profile's first genes. By default, the seeds of the first three mined sets.
        options: Passed to `poe.fit`, such as `seed`, `normals` or `pace`.
    """
    return Explorer(data, genes=genes, **options)
