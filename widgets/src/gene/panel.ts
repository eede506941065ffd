import type { Kernel } from "../shared/kernel";
import type { Box, Surface } from "../shared/surface";
import type { Tooltip } from "../shared/tooltip";
import { GeneChart } from "./chart";
import { type Fit, type FocusedState, sampleFacts, trackFacts, unpack } from "./fit";

type Line = Pick<Kernel<FocusedState>, "get" | "watch">;

/** The gene in focus, under its name: the whole of a gene view, and a corner of a mining plot. */
export class GenePanel {
  fit!: Fit;
  /** As it was last drawn. */
  chart?: GeneChart;

  constructor(
    private readonly kernel: Line,
    private readonly compact: boolean,
  ) {
    kernel.watch(["_gene_fit"], () => {
      this.fit = unpack(kernel.get("_gene_fit"));
    });
  }

  /** The palette's colours in the surface's theme. */
  stops({ theme }: Surface): string[] {
    const palette = this.kernel.get("_colours").palettes[this.kernel.get("palette")];
    return theme.dark ? palette.dark : palette.light;
  }

  draw(surface: Surface, box: Box, withChart = true): void {
    const { kernel, fit, compact } = this;
    const { genes, geneIds } = kernel.get("_names");
    const [name, id] = [genes[fit.gene], geneIds[fit.gene]];
    const title = { bold: true, size: compact ? 12 : 14, room: box.width * 0.6 };
    const indent = Math.min(surface.measure(name, title), title.room) + 8;
    const quiet = { colour: surface.theme.muted, room: box.width };
    surface.text(name, box.x, box.y + 8, title);
    if (id !== name)
      surface.text(id, box.x + indent, box.y + 8.5, { ...quiet, room: box.width - indent });
    surface.text(fit.description, box.x, box.y + (compact ? 23 : 26), quiet);

    this.chart = undefined;
    if (!withChart) return;
    const head = (fit.description ? 36 : 22) + (compact ? 0 : 10);
    const look = {
      tracks: kernel.get("_tracks"),
      stops: this.stops(surface),
      densityScale: kernel.get("density_scale"),
      selected: kernel.get("selected_samples"),
      compact,
    };
    this.chart = new GeneChart(fit, look, { ...box, y: box.y + head, height: box.height - head });
    this.chart.draw(surface);
  }

  describe(tooltip: Tooltip, sample: number): void {
    if (!this.chart) return;
    const facts = [sampleFacts(this.fit, sample), trackFacts(this.kernel.get("_tracks"), sample)];
    const name = this.kernel.get("_names").samples[sample];
    tooltip.show(...this.chart.pointOf(sample), name, "", facts);
  }
}
