import { ascending, least, range } from "d3-array";
import { format } from "d3-format";
import { Figure } from "../shared/figure";
import type { Kernel } from "../shared/kernel";
import type { LegendEntry } from "../shared/legend";
import { adds, Selection } from "../shared/selection";
import { type Box, contains, type Surface } from "../shared/surface";
import { Tooltip } from "../shared/tooltip";
import { samplesWith } from "../shared/tracks";
import { circle, type Dot, draw } from "./draw";
import { layOut } from "./layout";
import type { State } from "./state";

const REACH = 8;
const LEAST_DRAG = 4;

/** The figure, and a cursor on one sample that the pointer or the keys move. */
export class View {
  readonly figure: Figure;
  readonly selection: Selection;
  private readonly tooltip: Tooltip;
  private dots: Dot[] = [];
  private keys: LegendEntry[] = [];
  private cursor?: number;
  private press?: [number, number];
  private dragged?: Box;

  constructor(private readonly kernel: Kernel<State>) {
    const label = "One gene and all samples, before and after combining. Arrows visit the samples.";
    this.figure = new Figure(label, (...given) => this.paint(...given), kernel.closed);
    this.selection = new Selection(kernel);
    this.tooltip = new Tooltip(this.figure.element);
    this.figure.height = layOut(0, kernel.get("_studies").names.length).height;
    kernel.watch(["_gene_panel", "_mixing_panel", "_tracks", "selected_samples"], () => {
      this.tooltip.hide();
      this.figure.redraw();
    });
    const { canvas } = this.figure;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      this.press = this.figure.point(event);
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => this.move(...this.figure.point(event)));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointerleave", () => this.visit());
    canvas.addEventListener("blur", () => this.visit());
    canvas.addEventListener("keydown", (event) => this.key(event));
  }

  private paint(surface: Surface, bounds: Box, onScreen: boolean): void {
    // Closing the widget empties its traits before its views go.
    if (!this.kernel.get("_gene_panel").strips) return;
    const layout = layOut(bounds.width, this.kernel.get("_studies").names.length);
    ({ dots: this.dots, keys: this.keys } = draw(surface, layout, this.kernel));
    if (!onScreen) return;
    for (const { sample, x, y } of this.dots) {
      if (sample === this.cursor) surface.stroke(circle(x, y, 5), surface.theme.ink, 1.5);
    }
    if (this.dragged) surface.outline(this.dragged, surface.theme.accent);
  }

  private nearest(x: number, y: number): Dot | undefined {
    const distance = (dot: Dot) => Math.hypot(dot.x - x, dot.y - y);
    const dot = least(this.dots, distance);
    return dot && distance(dot) <= REACH ? dot : undefined;
  }

  private move(x: number, y: number): void {
    const [fromX, fromY] = this.press ?? [x, y];
    const [width, height] = [Math.abs(x - fromX), Math.abs(y - fromY)];
    if (this.dragged || width + height >= LEAST_DRAG) {
      this.dragged = { x: Math.min(x, fromX), y: Math.min(y, fromY), width, height };
    }
    const onKey = this.keys.some(({ box }) => contains(box, x, y));
    this.figure.canvas.style.cursor = onKey ? "pointer" : "";
    this.visit(this.dragged ? undefined : this.nearest(x, y));
  }

  private release(event: PointerEvent): void {
    if (!this.press) return;
    const [{ dragged }, [x, y]] = [this, this.press];
    const key = this.keys.find(({ box }) => contains(box, x, y));
    const dots = dragged
      ? this.dots.filter((dot) => contains(dragged, dot.x, dot.y))
      : [this.nearest(x, y) ?? []].flat();
    const samples =
      key && !dragged ? samplesWith(key.track, key.label) : dots.map(({ sample }) => sample);
    this.press = this.dragged = undefined;
    this.selection.pick({ samples: [...new Set(samples)] }, adds(event));
    this.figure.redraw();
  }

  private key(event: KeyboardEvent): void {
    const { names, ofSample } = this.kernel.get("_studies");
    const { values } = this.kernel.get("_gene_panel").strips[0];
    const study = this.cursor === undefined ? 0 : ofSample[this.cursor];
    const row = (wanted: number) =>
      range(values.length)
        .filter((sample) => ofSample[sample] === wanted)
        .sort((a, b) => ascending(values[a] ?? Infinity, values[b] ?? Infinity));
    const go = (down: number, along: number) => {
      const samples = row((study + down + names.length) % names.length);
      const place = row(study).indexOf(this.cursor ?? -1) + along;
      const sample = samples[Math.max(0, Math.min(place, samples.length - 1))];
      this.visit(this.dots.find((dot) => dot.sample === sample));
    };
    const actions: Record<string, () => void> = {
      ArrowLeft: () => go(0, -1),
      ArrowRight: () => go(0, 1),
      ArrowUp: () => go(-1, 0),
      ArrowDown: () => go(1, 0),
      Enter: () => this.selection.pick({ samples: [this.cursor ?? []].flat() }, true),
      s: () => this.selection.pick({ samples: row(study) }, true),
      Escape: () => this.selection.pick({ samples: [] }),
    };
    if (!(event.key in actions) || adds(event)) return;
    event.preventDefault();
    actions[event.key]();
  }

  private visit(dot?: Dot): void {
    if (dot?.sample !== this.cursor || this.dragged) this.figure.redraw();
    this.cursor = dot?.sample;
    if (!dot) {
      this.tooltip.hide();
      return;
    }
    const { sample, x, y } = dot;
    const { label, strips } = this.kernel.get("_gene_panel");
    const values = strips.map(({ scale, values }) => {
      const value = values[sample];
      const title = this.kernel.get("_studies").titles[scale];
      return { label: title, value: value === null ? "missing" : format(".2f")(value) };
    });
    const annotations = this.kernel.get("_tracks").map(({ name, labels, colours }) => ({
      label: name,
      value: labels[sample],
      colour: colours[sample],
    }));
    this.tooltip.show(x, y, this.kernel.get("_names").samples[sample], label, [
      values,
      annotations,
    ]);
  }
}
