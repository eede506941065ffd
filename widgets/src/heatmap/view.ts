import { Axis, type Window } from "../shared/axis";
import { Dendrogram } from "../shared/dendrogram";
import { Figure } from "../shared/figure";
import { aligned, type Kernel, unpacked } from "../shared/kernel";
import type { LegendEntry } from "../shared/legend";
import { Matrix } from "../shared/matrix";
import { Selection } from "../shared/selection";
import { drawHeatmap } from "./draw";
import { exportBounds, type Layout } from "./layout";
import { inOrder } from "./order";
import type { PackedAxis, Panel, State } from "./state";

const SYNC_DELAY_MS = 80;
const FEWEST_FRAMED = 25;
const LABEL = "Heatmap. Arrow keys move the cursor, Enter selects, plus and minus zoom.";

/** Places on the two axes. An axis that is left out is covered from end to end. */
export interface Region {
  genes?: Window;
  samples?: Window;
}

/** One view of a heatmap: Python's traits in the form in which they are drawn. */
export class View {
  readonly genes = new Axis(true);
  readonly samples = new Axis(false);
  readonly selection: Selection;
  readonly figure: Figure;
  geneTree?: Dendrogram;
  sampleTree?: Dendrogram;
  panels: { panel: Panel; matrix: Matrix }[] = [];
  /** The selection as ascending places. */
  selected = { genes: [] as number[], samples: [] as number[] };
  /** What a click would select, or a drag has covered so far. */
  highlight?: Region;
  /** Where things were last drawn. */
  layout?: Layout;
  legendEntries: LegendEntry[] = [];
  /** Called when the view has zoomed or panned. */
  onMoved = () => {};
  private syncTimer?: number;

  constructor(readonly kernel: Kernel<State>) {
    this.selection = new Selection(kernel);
    this.figure = new Figure(LABEL, (...given) => drawHeatmap(this, ...given), kernel.closed);
    this.figure.exportBounds = (...given) => exportBounds(this, ...given);
    const watch: Kernel<State>["watch"] = (keys, react) =>
      kernel.watch(keys, () => {
        react();
        this.figure.redraw();
      });
    watch(["_axes"], () => {
      this.geneTree = arrange(this.genes, kernel.get("_axes").genes);
      this.sampleTree = arrange(this.samples, kernel.get("_axes").samples);
      this.panels = [];
    });
    kernel.watch(["_axes", "gene_window", "sample_window"], () => {
      const edges = () =>
        String([this.genes, this.samples].map(({ start, stop }) => [start, stop]));
      const before = edges();
      this.genes.window = kernel.get("gene_window");
      this.samples.window = kernel.get("sample_window");
      // After this view's own zoom or pan there is nothing new to draw.
      if (edges() !== before) this.figure.redraw();
      this.onMoved();
    });
    watch(["_axes", "selected_genes", "selected_samples"], () => {
      this.selected = {
        genes: this.genes.placesOf(this.selection.genes),
        samples: this.samples.placesOf(this.selection.samples),
      };
    });
    watch(["_axes", "_panel", "_beside_panel"], () => this.takePanels());
    watch(["height", "palette", "_tracks"], () => {
      this.figure.height = kernel.get("height");
    });
    kernel.closed.addEventListener("abort", () => clearTimeout(this.syncTimer));
  }

  /** Redraw after a zoom or a pan, and tell Python once the gesture rests. */
  moved(): void {
    this.figure.redraw();
    this.onMoved();
    clearTimeout(this.syncTimer);
    const sync = () =>
      this.kernel.set({ gene_window: this.genes.window, sample_window: this.samples.window });
    this.syncTimer = setTimeout(sync, SYNC_DELAY_MS);
  }

  /** Zoom about the selection if it is in view, or else about the middle. */
  zoom(axis: Axis, factor: number): void {
    const places = axis.vertical ? this.selected.genes : this.selected.samples;
    const inView = places.filter((place) => place >= axis.start && place < axis.stop);
    axis.zoom(factor, inView.length ? inView[inView.length >> 1] + 0.5 : undefined);
    this.moved();
  }

  showAll(): void {
    this.genes.window = this.samples.window = null;
    this.moved();
  }

  zoomToSelection(axes = [this.genes, this.samples]): void {
    for (const axis of axes) {
      const places = axis.vertical ? this.selected.genes : this.selected.samples;
      if (places.length) axis.frame(places[0], places[places.length - 1], FEWEST_FRAMED);
    }
    this.moved();
  }

  select({ genes, samples }: Region, toggle: boolean): void {
    const items = (axis: Axis, span?: Window) => span && axis.between(span[0], span[1] - 1);
    const picked = { genes: items(this.genes, genes), samples: items(this.samples, samples) };
    this.selection.pick(picked, toggle);
  }

  setHighlight(region?: Region): void {
    if (JSON.stringify(region) === JSON.stringify(this.highlight)) return;
    this.highlight = region;
    this.figure.redraw();
  }

  private takePanels(): void {
    const { kernel } = this;
    const fresh = (panel: Panel) => ({
      panel,
      matrix: new Matrix(inOrder(panel, kernel.get("_axes"))),
    });
    this.panels = [kernel.get("_beside_panel"), kernel.get("_panel")]
      .filter((panel): panel is Panel => "levels" in panel)
      .map((panel) => this.panels.find((old) => old.panel === panel) ?? fresh(panel));
  }
}

/** The window between two places, both included. */
export function spanning(one: number, other: number): Window {
  return [Math.min(one, other), Math.max(one, other) + 1];
}

function arrange(axis: Axis, { order, merges }: PackedAxis): Dendrogram | undefined {
  axis.arrange(unpacked(order));
  return merges.byteLength ? new Dendrogram(axis, new Float32Array(aligned(merges))) : undefined;
}
