import { max, sum } from "d3-array";
import { faded } from "../gene/chart";
import { legendHeight } from "../gene/key";
import { GenePanel } from "../gene/panel";
import type { Window } from "../shared/axis";
import { Figure } from "../shared/figure";
import type { Kernel } from "../shared/kernel";
import { Legend, type LegendEntry } from "../shared/legend";
import { Palette } from "../shared/palette";
import { Selection } from "../shared/selection";
import type { Box, Surface } from "../shared/surface";
import type { Track } from "../shared/tracks";
import { Block } from "./block";
import { GeneMap } from "./map";
import type { Settings } from "./sliders";
import type { State } from "./state";

const MARGIN = 12;
const MAP = 214;
const GENE = 216;
const GENE_NAME = 34;
const GENE_BUTTONS = 28;
const RULE = 17;
const COLOUR_BAR = 72;
const LABEL =
  "Gene sets. Arrow keys move through genes and samples, Enter chooses for the profile.";

/** A gene's row, a sample's column or both, or a stretch of columns that is being dragged over. */
export interface Cursor {
  block: Block;
  row?: number;
  places?: Window;
}

/** One view of a mining plot: the sets on the left; the map, the gene and the legend on the right. */
export class View {
  readonly figure: Figure;
  readonly selection: Selection;
  readonly gene: GenePanel;
  blocks: Block[] = [];
  cursor?: Cursor;
  /** The sample that is pointed at in the gene's fit. */
  marked?: number;
  /** Where things were last drawn. */
  map?: GeneMap;
  geneButtons?: Box;
  legendEntries: LegendEntry[] = [];
  onDrawn = () => {};
  private height = 0;
  private held = false;

  constructor(
    readonly kernel: Kernel<State>,
    readonly settings: Settings,
  ) {
    this.selection = new Selection(kernel);
    this.gene = new GenePanel(kernel, true);
    this.figure = new Figure(LABEL, (...given) => this.draw(...given), kernel.closed);
    const redraw = () => this.figure.redraw();
    kernel.watch(["_blocks"], () => {
      this.blocks = kernel.get("_blocks").map((set, index) => new Block(set, index + 1));
      this.cursor = undefined;
    });
    kernel.watch(["_blocks", "_tracks", "show_gene", "shared_order"], () => this.resize());
    kernel.watch(["_map", "_gene_fit", "gene", "genes", "palette", "density_scale"], redraw);
    kernel.watch(["under", "over", "selected_genes", "selected_samples"], redraw);
  }

  /** A page that shrank during a drag could scroll, and take the slider from under the pointer. */
  hold(held: boolean): void {
    if (held === this.held) return;
    this.held = held;
    this.resize();
  }

  /** Add a gene to those for the profile, or take it away. */
  choose(gene: number): void {
    const genes = this.kernel.get("genes");
    const others = genes.filter((other) => other !== gene);
    this.kernel.set({ genes: others.length < genes.length ? others : [...genes, gene] });
  }

  private tracksOf(block: Block): Track[] {
    return block.number > 1 && this.kernel.get("shared_order") ? [] : this.kernel.get("_tracks");
  }

  /** Without its fit the gene keeps its name and its buttons. */
  private geneHeight(): number {
    return this.kernel.get("show_gene") ? GENE : GENE_NAME;
  }

  private resize(): void {
    const sets = sum(this.blocks, (block) => block.height(this.tracksOf(block)));
    const gene = this.geneHeight() + GENE_BUTTONS + RULE;
    const side = MAP + RULE + gene + legendColumns(this.kernel.get("_tracks")).height;
    this.height = Math.max(Math.max(sets, side) + MARGIN, this.held ? this.height : 0);
    this.figure.height = this.height;
    this.figure.redraw();
  }

  private draw(surface: Surface, bounds: Box, onScreen: boolean): void {
    const { kernel } = this;
    const palette = new Palette(kernel.get("_colours"), kernel.get("palette"), surface.theme.dark);
    const side = Math.round(Math.min(Math.max(0.28 * bounds.width, 200), 300));
    const divider = bounds.width - side - 2 * MARGIN;
    this.drawSets(surface, divider - 2 * MARGIN, palette, onScreen);
    surface.rect({ ...bounds, x: divider, width: 1 }, surface.theme.rule);

    let y = MARGIN - 2;
    const section = (height: number): Box => {
      y += height + RULE;
      const rule = { x: divider, y: y - MARGIN + 1, width: side + 2 * MARGIN, height: 1 };
      surface.rect(rule, surface.theme.rule);
      return { x: divider + MARGIN, y: y - height - RULE, width: side, height };
    };
    this.map = new GeneMap(kernel.get("_map").places, section(MAP), this.settings.reach);
    const wanted = { under: kernel.get("under"), over: kernel.get("over") };
    this.map.draw(surface, wanted, kernel.get("_blocks"));
    const box = section(this.geneHeight() + GENE_BUTTONS);
    this.gene.draw(surface, { ...box, height: this.geneHeight() }, kernel.get("show_gene"));
    this.geneButtons = { ...box, y: box.y + this.geneHeight() + 2, height: GENE_BUTTONS };
    this.drawLegend(
      surface,
      { x: divider + MARGIN, y, width: side, height: bounds.height - y },
      palette,
    );
    if (!onScreen) return;
    this.drawCursor(surface);
    this.onDrawn();
  }

  private drawSets(surface: Surface, width: number, palette: Palette, onScreen: boolean): void {
    const { kernel } = this;
    const scene = {
      names: kernel.get("_names").genes,
      palette,
      focus: kernel.get("gene"),
      chosen: kernel.get("genes"),
      selectedGenes: this.selection.genes,
      selectedSamples: this.selection.samples,
      onScreen,
    };
    const genes = this.blocks.flatMap(({ set }) => set.genes);
    const longest = max(genes, (gene) => surface.measure(scene.names[gene], { bold: true })) ?? 0;
    let y = MARGIN - 4;
    for (const block of this.blocks) {
      block.place(MARGIN, y, width, this.tracksOf(block), longest);
      block.draw(surface, scene);
      y += block.box.height;
    }
    if (this.blocks.length) return;
    const middle = { align: "center", room: width } as const;
    surface.text("No sets", MARGIN + width / 2, 100, { ...middle, bold: true, size: 13 });
    const advice = "No gene is left at this coherence. Lower it.";
    surface.text(advice, MARGIN + width / 2, 120, { ...middle, colour: surface.theme.muted });
  }

  private drawLegend(surface: Surface, box: Box, palette: Palette): void {
    const width = Math.floor(box.width / 2) - 9;
    const [left, right] = [box.x, box.x + box.width - width].map(
      (x) => new Legend(surface, { ...box, x, width }),
    );
    left.bar("POE", palette.stops, ["−1", "0", "+1"], ["under", "", "over"]);
    if (this.blocks.some(({ matrix }) => matrix.hasMissing)) left.key("missing", palette.missing);
    const { columns } = legendColumns(this.kernel.get("_tracks"));
    left.tracks(columns[0]);
    right.tracks(columns[1]);
    this.legendEntries = [...left.entries, ...right.entries];
  }

  private drawCursor(surface: Surface): void {
    if (this.marked !== undefined) this.gene.chart?.mark(surface, this.marked);
    if (!this.cursor) return;
    const { block, row, places } = this.cursor;
    const { cells, strips } = block;
    const colour = faded(surface.theme.ink, 0.75);
    if (row !== undefined) surface.outline(block.rows.band(cells, row, row + 1), colour);
    const columns = { ...strips, height: cells.y + cells.height - strips.y };
    if (places) surface.outline(block.samples.band(columns, ...places, 3), colour);
  }
}

/** The annotations in two columns of about one height. The colour bar heads the first. */
function legendColumns(tracks: Track[]) {
  const columns: Track[][] = [[], []];
  const heights = [COLOUR_BAR + 16, 0];
  for (const track of tracks) {
    const shorter = heights[1] <= heights[0] ? 1 : 0;
    columns[shorter].push(track);
    heights[shorter] += legendHeight(track);
  }
  return { columns, height: Math.max(...heights) };
}
