import { format } from "d3-format";
import { latestOnly } from "../shared/kernel";
import { type Fact, Tooltip } from "../shared/tooltip";
import type { View } from "./view";

type Numbers = Partial<Record<string, number>>;

interface Spot {
  x: number;
  y: number;
  gene?: number;
  sample?: number;
}

const plain: (value: number) => string = format(".2f");
const signed = (value: number) => (Math.abs(value) < 0.005 ? plain(0) : format("+.2f")(value));

/** The tooltip. Names show at once, and a cell's exact numbers follow from Python. */
export class Inspector {
  private readonly tooltip: Tooltip;
  private spot?: Spot;
  private known = { cell: "", numbers: undefined as Numbers | undefined };

  private readonly fetch = latestOnly(async ({ gene, sample }: Spot) => {
    // Without a kernel the names alone are still of use.
    const numbers = await this.view.kernel.ask<Numbers>("_cell", gene, sample).catch(() => {});
    this.known = { cell: `${gene} ${sample}`, numbers: numbers ?? undefined };
    this.render();
  });

  constructor(private readonly view: View) {
    this.tooltip = new Tooltip(view.figure.element);
    view.kernel.watch(["_panel"], () => this.refresh());
  }

  /** Describe a gene, a sample or a cell, given by place. */
  show(x: number, y: number, genePlace?: number, samplePlace?: number): void {
    const { genes, samples } = this.view;
    const gene = genePlace === undefined ? undefined : genes.order[genePlace];
    const sample = samplePlace === undefined ? undefined : samples.order[samplePlace];
    const same = this.spot?.gene === gene && this.spot?.sample === sample;
    this.spot = { x, y, gene, sample };
    this.render();
    if (!same) this.refresh();
  }

  hide(): void {
    this.spot = undefined;
    this.tooltip.hide();
  }

  private refresh(): void {
    if (this.spot?.gene !== undefined && this.spot.sample !== undefined) this.fetch(this.spot);
  }

  private render(): void {
    if (!this.spot) return;
    const { x, y, gene, sample } = this.spot;
    const names = this.view.kernel.get("_names");
    const annotations = this.view.kernel
      .get("_tracks")
      .flatMap(({ name, labels, colours }): Fact[] =>
        sample === undefined
          ? []
          : [{ label: name, value: labels[sample], colour: colours[sample] }],
      );
    if (gene === undefined) {
      this.tooltip.show(x, y, names.samples[sample ?? 0], "", [annotations]);
      return;
    }
    const groups =
      sample === undefined
        ? []
        : [[{ label: "sample", value: names.samples[sample] }, ...annotations], ...this.numbers()];
    const id = names.geneIds[gene];
    this.tooltip.show(x, y, names.genes[gene], id === names.genes[gene] ? "" : id, groups);
  }

  private numbers(): Fact[][] {
    const { cell, numbers } = this.known;
    if (!numbers) return [];
    // Until the reply comes, the last cell's rows stay as blanks so that the card does not flicker.
    const current = cell === `${this.spot?.gene} ${this.spot?.sample}`;
    const fact = (label: string, value: number | undefined, text = plain): Fact[] =>
      value === undefined ? [] : [{ label, value: current ? text(value) : "…" }];
    if (numbers.value === undefined)
      return [[{ label: "value", value: current ? "missing" : "…" }]];
    const { value, centred, denoised, under, normal, over } = numbers;
    const poe = over === undefined ? undefined : over - (under ?? 0);
    return [
      [...fact("value", value), ...fact("centred", centred, signed), ...fact("denoised", denoised)],
      [
        ...fact("POE", poe, signed),
        ...fact("P(under)", under),
        ...fact("P(normal)", normal),
        ...fact("P(over)", over),
      ],
    ];
  }
}
