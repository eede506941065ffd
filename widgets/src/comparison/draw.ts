import { bin, extent, max, range } from "d3-array";
import { format } from "d3-format";
import { scaleLinear } from "d3-scale";
import type { Kernel } from "../shared/kernel";
import { Legend } from "../shared/legend";
import type { Box, Surface } from "../shared/surface";
import { counted } from "../shared/text";
import type { Layout } from "./layout";
import type { State } from "./state";

export interface Dot {
  sample: number;
  x: number;
  y: number;
}

export const percent = format(".0%");
const tick = format("~g");
const WASH = "#8080800f";
const CAUTION = "#c77700";
/** In a denser cloud small squares show more, and are drawn many times faster. */
const MOST_ROUND = 6000;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Everything but the cursor. Returns what can be pointed at. */
export function draw(surface: Surface, layout: Layout, kernel: Kernel<State>) {
  const { label, note } = kernel.get("_gene_panel");
  const { kept, threshold } = kernel.get("_mixing_panel");
  const heading = (y: number, title: string, rest: string) => {
    const style = { bold: true, size: 13, room: 220 };
    const x = layout.left + Math.min(surface.measure(title, style), style.room) + 10;
    const room = layout.legend.x + layout.legend.width - x;
    surface.text(title, layout.left, y, style);
    surface.text(rest, x, y + 0.5, { colour: surface.theme.muted, size: 12, room });
  };
  heading(layout.headings[0], label, note);
  const over = `over ${counted(kept, "gene")} at ${format(".2f")(threshold)} or more`;
  heading(layout.headings[1], "Mixing of the samples", `${over}; alike samples lie close`);

  const dots = [0, 1].flatMap((side) => [
    ...strip(surface, layout.strips[side], kernel, side),
    ...map(surface, layout.maps[side], kernel, side),
  ]);
  paintDots(surface, dots, kernel);
  const legend = new Legend(surface, layout.legend);
  legend.tracks(kernel.get("_tracks").slice(0, 1));
  shares(surface, layout.shares, kernel);
  histogram(surface, layout.histogram, kernel);
  return { dots, keys: legend.entries };
}

export function circle(x: number, y: number, radius: number): string {
  const half = `a${radius},${radius} 0 1 0`;
  return `M${(x - radius).toFixed(1)},${y.toFixed(1)}${half} ${2 * radius},0${half} ${-2 * radius},0z`;
}

function caption(surface: Surface, box: Box, text: string): void {
  surface.text(text, box.x, box.y - 12, { bold: true, room: box.width });
}

function panel(surface: Surface, box: Box, kernel: Kernel<State>, scale: string): void {
  const when = scale === "combined" ? "After" : "Before";
  caption(surface, box, `${when}: ${kernel.get("_studies").titles[scale]}`);
  surface.rect(box, WASH);
}

function fitted(values: (number | null)[], from: number, to: number) {
  const [low = 0, high = 0] = extent(values, (value) => value);
  return scaleLinear([low, high], [from, to]);
}

function strip(surface: Surface, box: Box, kernel: Kernel<State>, side: number): Dot[] {
  const { scale, values } = kernel.get("_gene_panel").strips[side];
  const { names, heights, differs } = kernel.get("_studies");
  const { muted, rule, paper } = surface.theme;
  const isPoe = scale === "separate" || scale === "combined";
  const x = fitted(isPoe ? [-1, 1] : values, box.x + 10, box.x + box.width - 10);
  const row = box.height / names.length;
  panel(surface, box, kernel, scale);
  for (const value of x.ticks(isPoe ? 4 : box.width / 70)) {
    const at = Math.round(x(value)) + 0.5;
    surface.stroke(`M${at},${box.y + box.height}v4`, rule);
    if (isPoe && value === 0) surface.stroke(`M${at},${box.y}v${box.height}`, rule);
    const style = { align: "center", size: 10, colour: muted } as const;
    surface.text(tick(value), at, box.y + box.height + 12, style);
  }
  names.forEach((name, study) => {
    const top = box.y + study * row;
    if (study) surface.rect({ ...box, y: top - 1, height: 2 }, paper);
    const style = { size: 10, colour: muted, room: box.width / 2 - 10 };
    surface.text(name, box.x + 6, top + 9, style);
    if (side || !differs[study]) return;
    const after = box.x + 14 + Math.min(surface.measure(name, style), style.room);
    surface.text("case mix differs", after, top + 9, {
      ...style,
      colour: CAUTION,
      room: box.x + box.width - after,
    });
  });
  // The top of each row is left to the study's name.
  const y = (height: number) => box.y + row * (Math.floor(height) + 0.24 + 0.8 * (height % 1));
  return values.flatMap((value, sample) =>
    value === null ? [] : [{ sample, x: x(value), y: y(heights[sample]) }],
  );
}

function map(surface: Surface, box: Box, kernel: Kernel<State>, side: number): Dot[] {
  const points = kernel.get("_mixing_panel").maps[side];
  const x = fitted(points.x, box.x + 10, box.x + box.width - 10);
  const y = fitted(points.y, box.y + box.height - 10, box.y + 10);
  panel(surface, box, kernel, points.scale);
  return points.x.map((value, sample) => ({ sample, x: x(value), y: y(points.y[sample]) }));
}

function paintDots(surface: Surface, dots: Dot[], kernel: Kernel<State>): void {
  const colours = kernel.get("_tracks")[0]?.colours;
  const { missing } = kernel.get("_colours");
  const selected = new Set(kernel.get("selected_samples"));
  // In their own order, the last study's dots would hide the others'.
  const depth = ({ sample }: Dot) => ((sample * GOLDEN * 7) % 1) + Number(selected.has(sample));
  const depths = Float32Array.from(dots, depth);
  for (const at of Uint32Array.from(dots.keys()).sort((a, b) => depths[a] - depths[b])) {
    const { sample, x, y } = dots[at];
    const opacity = !selected.size ? "d0" : selected.has(sample) ? "ff" : "30";
    const colour = (colours?.[sample] ?? missing) + opacity;
    if (dots.length <= MOST_ROUND) surface.stroke(circle(x, y, 1.2), colour, 2.4);
    else surface.rect({ x: x - 1, y: y - 1, width: 2, height: 2 }, colour);
  }
}

function shares(surface: Surface, box: Box, kernel: Kernel<State>): void {
  const { shares, maps } = kernel.get("_mixing_panel");
  const { ink, muted, rule, accent } = surface.theme;
  const titles = Object.entries(kernel.get("_studies").titles);
  const step = (box.height - 16) / titles.length;
  const chance = Math.round(box.x + shares.perfect * box.width) + 0.5;
  caption(surface, box, box.width < 160 ? "Own neighbours" : "Neighbours from own study");
  titles.forEach(([scale, title], row) => {
    const y = box.y + row * step;
    const colour = maps.some((shown) => shown.scale === scale) ? ink : muted;
    const bar = { x: box.x, y: y + 15, width: box.width, height: 5 };
    surface.text(title, box.x, y + 6, { colour, room: box.width - 32 });
    surface.text(percent(shares[scale]), box.x + box.width, y + 6, { colour, align: "end" });
    surface.rect(bar, rule);
    const filled = { ...bar, width: shares[scale] * box.width };
    surface.rect(filled, scale === "combined" ? accent : kernel.get("_colours").missing);
    surface.stroke(`M${chance},${bar.y - 2}v9`, ink);
  });
  const at = Math.max(box.x + 42, Math.min(chance, box.x + box.width - 42));
  const style = { align: "center", size: 10, colour: muted } as const;
  surface.text(`${percent(shares.perfect)} by chance`, at, box.y + box.height - 14, style);
}

function histogram(surface: Surface, box: Box, kernel: Kernel<State>): void {
  const { correlations } = kernel.get("_studies");
  const { threshold } = kernel.get("_mixing_panel");
  const { muted, rule, accent, ink } = surface.theme;
  const known = correlations.filter((value) => value !== null);
  const x = fitted(known, box.x, box.x + box.width).clamp(true);
  const [low, high] = x.domain();
  const edges = range(1, 36).map((edge) => low + ((high - low) * edge) / 36);
  const bins = bin().domain([low, high]).thresholds(edges)(known);
  const [tallest, base] = [max(bins, ({ length }) => length) || 1, box.y + box.height];
  const bars = (colour: string) => {
    for (const { x0 = 0, x1 = 0, length } of bins) {
      const height = length && Math.max(1, (length / tallest) * (box.height - 12));
      surface.rect({ x: x(x0), y: base - height, width: x(x1) - x(x0), height }, colour);
    }
  };
  const cut = x(threshold);
  caption(surface, box, box.width < 160 ? "Reproducibility" : "Reproducibility of the genes");
  bars(rule);
  surface.clipped({ ...box, x: cut, width: box.x + box.width - cut }, () => bars(accent));
  for (const value of x.ticks(3)) {
    const style = { align: "center", size: 10, colour: muted } as const;
    surface.text(tick(value), x(value), base + 11, style);
  }
  const own = correlations[kernel.get("_gene_panel").position];
  if (own === null) return;
  surface.stroke(`M${x(own)},${box.y}V${base}`, ink);
  const right = x(own) > box.x + box.width - 56;
  const style = { align: right ? "end" : "start", size: 10 } as const;
  surface.text("this gene", x(own) + (right ? -4 : 4), box.y + 4, style);
}
