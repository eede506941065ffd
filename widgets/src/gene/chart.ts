import { least, max, range } from "d3-array";
import { lab, rgb } from "d3-color";
import { scaleLinear, scalePow } from "d3-scale";
import type { Box, Surface } from "../shared/surface";
import type { Track } from "../shared/tracks";
import type { Fit } from "./fit";

const MOST_LANES = 13;
const AXIS = 34;
const GAP = 16;

export interface Look {
  tracks: Track[];
  /** The palette, from under to over. */
  stops: string[];
  densityScale: string;
  selected: number[];
  /** Small enough for a side panel: no titles, and one rug. */
  compact: boolean;
}

/** One row of the rug. */
interface Lane {
  label: string;
  height: number;
  colours?: string[];
  holds?: (sample: number) => boolean;
}

/** A gene's densities, POE curve and rug, one above another on a shared axis of values. */
export class GeneChart {
  /** The three panels together, without their axes. */
  readonly area: Box;
  private readonly x;
  private readonly poeY;
  private readonly density: Box;
  private readonly poe: Box;
  private readonly lanes: (Lane & { y: number })[];

  constructor(
    private readonly fit: Fit,
    private readonly look: Look,
    box: Box,
  ) {
    const [left, gap] = look.compact ? [24, GAP / 2] : [92, GAP];
    const rug = lanesOf(look);
    const height = box.height - (look.compact ? 18 : AXIS);
    const plots = height - rugHeight(look) - 2 * gap;
    this.area = { x: box.x + left, y: box.y, width: box.width - left, height };
    this.density = { ...this.area, height: Math.round(0.64 * plots) };
    this.poe = { ...this.area, y: box.y + this.density.height + gap, height: 0.36 * plots };
    let y = Math.round(this.poe.y + this.poe.height + gap);
    this.lanes = rug.map((lane) => {
      y += lane.height;
      return { ...lane, y: y - lane.height };
    });
    this.x = scaleLinear(fit.limits, [this.area.x, box.x + box.width]);
    this.poeY = scaleLinear([1, -1], [this.poe.y + 4, this.poe.y + this.poe.height - 4]);
  }

  /** The sample nearest to a point. In a lane of one group, only that group counts. */
  sampleAt(x: number, y: number): number | undefined {
    return least(this.samplesAt(y), (sample) => Math.abs(this.pointOf(sample)[0] - x));
  }

  samplesBetween(from: number, to: number): number[] {
    const across = (sample: number) => this.pointOf(sample)[0];
    return this.fit.ascending.filter(
      (sample) => (across(sample) - from) * (across(sample) - to) <= 0,
    );
  }

  pointOf(sample: number): [number, number] {
    return [this.x(this.fit.samples.value[sample]), this.poeY(this.fit.samples.poe[sample])];
  }

  draw(surface: Surface): void {
    const { area } = this;
    if (!this.fit.ascending.length) {
      const style = { colour: surface.theme.muted, align: "center" } as const;
      surface.text("This gene has no values", area.x + area.width / 2, area.y + 60, style);
      return;
    }
    this.drawAxis(surface);
    this.drawDensities(surface);
    this.drawPoe(surface);
    this.drawRug(surface);
  }

  /** Point out one sample in all the panels. */
  mark(surface: Surface, sample: number): void {
    const [x, y] = this.pointOf(sample);
    surface.stroke(`M${x},${this.area.y}v${this.area.height}`, faded(surface.theme.ink, 0.35));
    surface.stroke(circle(x, y, 5), surface.theme.ink, 1.5);
  }

  private samplesAt(y: number): number[] {
    const lane = this.lanes.find((lane) => y >= lane.y && y < lane.y + lane.height);
    return this.fit.ascending.filter(lane?.holds ?? (() => true));
  }

  private drawAxis(surface: Surface): void {
    const { area, x } = this;
    const bottom = Math.round(area.y + area.height);
    const style = { colour: surface.theme.muted, size: 10, align: "center" } as const;
    const count = Math.max(area.width / 70, 4);
    for (const tick of x.ticks(count)) {
      surface.rect({ x: x(tick), y: bottom, width: 1, height: 4 }, surface.theme.rule);
      surface.text(x.tickFormat(count)(tick), x(tick), bottom + 11, style);
    }
    surface.rect({ ...area, y: bottom, height: 1 }, surface.theme.rule);
    if (this.look.compact) return;
    const title = `Log expression${this.fit.parameters ? ", less the sample effect" : ""}`;
    surface.text(title, area.x + area.width / 2, bottom + 27, { ...style, size: 11 });
  }

  private drawDensities(surface: Surface): void {
    const { density: box, look, x } = this;
    const { histogram: bins, curves } = this.fit;
    const { ink, muted, rule } = surface.theme;
    const bottom = box.y + box.height;
    const highest = max([...bins.density, ...curves.mixture]) ?? 1;
    const exponent = look.densityScale === "sqrt" ? 0.5 : 1;
    const y = scalePow([0, highest], [bottom, box.y + 2]).exponent(exponent);
    if (!look.compact) {
      const even = y.ticks(4);
      const ticks = exponent === 1 ? even : [0, even[1] / 10, ...even.slice(1)];
      for (const tick of ticks) this.gridLine(surface, y(tick), String(+tick.toPrecision(2)));
      surface.text("Density", box.x - 92, box.y + 6, { bold: true });
      if (exponent < 1)
        surface.text("square root", box.x - 92, box.y + 20, { colour: muted, size: 10 });
    } else surface.rect({ ...box, y: bottom, height: 1 }, rule);

    bins.density.forEach((density, bin) => {
      if (!density) return;
      const [left, right] = [x(bins.left[bin]), x(bins.right[bin])];
      const bar = { x: left, width: Math.max(right - left - 1, 1) };
      const measured = y(density * (1 - bins.censored[bin] / bins.count[bin]));
      surface.rect({ ...bar, y: measured, height: bottom - measured }, BAR);
      drawCensored(surface, { ...bar, y: y(density), height: measured - y(density) });
    });

    const colours = { under: look.stops[0], over: look.stops[look.stops.length - 1], normal: ink };
    surface.clipped({ ...box, y: box.y - 2, height: box.height + 3 }, () => {
      for (const name of ["normal", "under", "over"] as const) {
        const heights = curves[name];
        const floor = (max(heights) ?? 0) * 1e-4;
        // Each is drawn only where it rises from the axis, or it would hide the others.
        const raised = range(heights.length).filter((at) =>
          [-1, 0, 1].some((step) => heights[at + step] > floor),
        );
        const path = line(raised.map((at) => [x(curves.value[at]), y(heights[at])]));
        surface.fill(path, faded(colours[name], name === "normal" ? 0.05 : 0.22));
        surface.stroke(path, colours[name], look.compact ? 1.25 : 1.6);
      }
    });
  }

  private drawPoe(surface: Surface): void {
    const { poe: box, look, x, poeY } = this;
    const { curves } = this.fit;
    for (const [level, label] of [
      [1, "+1"],
      [0, "0"],
      [-1, "−1"],
    ] as const) {
      this.gridLine(surface, poeY(level), label);
    }
    if (!look.compact) surface.text("POE", box.x - 92, poeY(1), { bold: true });
    const path = line(Array.from(curves.poe, (poe, at) => [x(curves.value[at]), poeY(poe)]));
    surface.clipped(box, () => surface.stroke(path, surface.theme.muted, 1.25));
    const radius = look.compact ? 2 : 3;
    const spot = (sample: number) => {
      const [across, down] = this.pointOf(sample).map((at) => Math.round(at * surface.density));
      return across * 2 ** 16 + down;
    };
    this.each(surface, this.fit.ascending, spot, look.tracks[0]?.colours, (sample, colour) => {
      const dot = circle(...this.pointOf(sample), radius);
      if (this.fit.samples.censored[sample]) surface.stroke(dot, colour);
      else surface.fill(dot, colour);
    });
  }

  private drawRug(surface: Surface): void {
    const { ascending, samples } = this.fit;
    const spot = (sample: number) => Math.floor(this.x(samples.value[sample]) * surface.density);
    for (const { label, y, height, colours, holds } of this.lanes) {
      surface.rect({ ...this.area, y: y + 1, height: height - 2 }, "#80808012");
      const style = { align: "end", room: 84, size: 10, colour: surface.theme.muted } as const;
      if (!this.look.compact) surface.text(label, this.area.x - 6, y + height / 2, style);
      this.each(
        surface,
        holds ? ascending.filter(holds) : ascending,
        spot,
        colours,
        (sample, colour) => {
          // A censored value is an arrowhead, pointing to where the true value lies.
          const bend = 3 * this.fit.samples.censored[sample];
          const [x, half] = [(spot(sample) + 0.5) / surface.density, height / 2 - 2];
          surface.stroke(`M${x},${y + 2}l${bend},${half}l${-bend},${half}`, colour, 1.25);
        },
      );
    }
  }

  /**
   * Visit the samples in their colours. Beside a selection the others fade, and lie beneath.
   * Of marks of one shape on one `spot` only the top one is visited, since it hides the rest.
   */
  private each(
    surface: Surface,
    samples: number[],
    spot: (sample: number) => number,
    colours: string[] | undefined,
    visit: (sample: number, colour: string) => void,
  ): void {
    const { dark, muted } = surface.theme;
    const selected = new Set(this.look.selected);
    for (const chosen of [false, true]) {
      const opacity = chosen ? 1 : selected.size ? 0.16 : 0.85;
      const top = new Map<number, number>();
      for (const sample of samples) {
        if (selected.has(sample) !== chosen) continue;
        top.set(3 * spot(sample) + this.fit.samples.censored[sample], sample);
      }
      const shades = new Map<string, string>();
      for (const sample of top.values()) {
        const own = colours?.[sample] ?? muted;
        const shade = shades.get(own) ?? faded(legible(own, dark), opacity);
        shades.set(own, shade);
        visit(sample, shade);
      }
    }
  }

  private gridLine(surface: Surface, y: number, label: string): void {
    const style = { align: "end", size: 10, colour: surface.theme.muted } as const;
    surface.rect({ ...this.area, y, height: 1 }, "#80808028");
    surface.text(label, this.area.x - 6, y, style);
  }
}

export const BAR = "#80808066";

/** Stripes, which stand for values that are only known to lie beyond a limit. */
export function drawCensored(surface: Surface, box: Box): void {
  if (box.height < 0.5) return;
  surface.rect(box, "#80808020");
  const stripes = range(box.y, box.y + box.height + box.width, 4).map(
    (y) => `M${box.x},${y}l${box.width},${-box.width}`,
  );
  surface.clipped(box, () => surface.stroke(stripes.join(""), "#80808088", 0.8));
}

export function rugHeight(look: Pick<Look, "tracks" | "compact">): number {
  return lanesOf(look).reduce((sum, lane) => sum + lane.height, 0);
}

/** The first annotation gets a lane for each group, since in one lane they would cover each other. */
function lanesOf({ tracks, compact }: Pick<Look, "tracks" | "compact">): Lane[] {
  const whole = tracks.map(({ name, colours }) => ({ label: name, height: 16, colours }));
  if (!tracks.length) return [{ label: "samples", height: 16 }];
  if (compact) return whole.slice(0, 1);
  const [{ numeric, legend, labels, colours }] = tracks;
  if (numeric || legend.length > MOST_LANES) return whole;
  const groups = legend.map(({ label }) => {
    return { label, height: 14, colours, holds: (sample: number) => labels[sample] === label };
  });
  return [...groups, ...whole.slice(1)];
}

/** A thin yellow mark is lost on white, and a thin maroon one on black. */
function legible(colour: string, dark: boolean): string {
  const { l, a, b } = lab(colour);
  return lab(dark ? Math.max(l, 45) : Math.min(l, 80), a, b).formatRgb();
}

export function faded(colour: string, opacity: number): string {
  return rgb(colour).copy({ opacity }).formatRgb();
}

export function circle(x: number, y: number, radius: number): string {
  const half = `a${radius},${radius} 0 1 0`;
  return `M${(x - radius).toFixed(1)},${y.toFixed(1)}${half} ${2 * radius},0${half} ${-2 * radius},0`;
}

function line(points: number[][]): string {
  return points.map(([x, y], at) => `${at ? "L" : "M"}${x.toFixed(1)},${y.toFixed(1)}`).join("");
}
