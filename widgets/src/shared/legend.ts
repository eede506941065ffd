import { range, rollup, sort, sum } from "d3-array";
import { ramp } from "./palette";
import type { Box, Surface } from "./surface";
import { whole } from "./text";
import type { Track } from "./tracks";

const LINE = 16;
const GAP = 12;

export interface LegendEntry {
  box: Box;
  track: Track;
  label: string;
}

const MOST_LINES = 24;
const BAR_HEIGHT = LINE + 1 + 14 + 2 * 12 + GAP;

function linesOf({ numeric, legend }: Track): number {
  return numeric ? 2 : Math.min(legend.length, MOST_LINES);
}

/** Enough for a legend to show so many colour bars or keys, and then these tracks in full. */
export function roomForLegend(bars: number, tracks: Track[]): number {
  return bars * BAR_HEIGHT + sum(tracks, (track) => LINE * (linesOf(track) + 2));
}

/** A column of colour bars and keys, filled from the top for as long as there is room. */
export class Legend {
  /** Where each category was drawn, so that it can be clicked. */
  readonly entries: LegendEntry[] = [];
  private y: number;

  constructor(
    private readonly surface: Surface,
    private readonly box: Box,
  ) {
    this.y = box.y;
  }

  /** Each line of `ticks` is spread evenly below the bar. */
  bar(title: string, stops: string[], ...ticks: string[][]): void {
    const { surface } = this;
    const { x, width } = this.box;
    if (this.linesLeft() < 2 + ticks.length) return;
    this.title(title);
    const colourAt = ramp(stops);
    for (const step of range(0, width, 2)) {
      const slice = { x: x + step, y: this.y + 1, width: Math.min(2, width - step), height: 10 };
      surface.rect(slice, colourAt(step / (width - 2)));
    }
    surface.outline({ x: x + 0.5, y: this.y + 0.5, width: width - 1, height: 11 }, "#80808040");
    this.y += 14;
    for (const line of ticks) {
      line.forEach((tick, index) => {
        const share = index / (line.length - 1);
        const align = share === 0 ? "start" : share === 1 ? "end" : "center";
        const style = { align, size: 10, colour: surface.theme.muted } as const;
        surface.text(tick, x + share * width, this.y + 7, style);
      });
      this.y += 12;
    }
    this.y += GAP;
  }

  /** A lone swatch, such as the colour of missing values. */
  key(label: string, colour: string): void {
    if (this.linesLeft() < 1) return;
    this.swatch(label, colour);
    this.y += GAP;
  }

  tracks(tracks: Track[]): void {
    tracks.forEach((track, index) => {
      const { name, legend } = track;
      if (track.numeric) {
        const labels = legend.map(({ label }) => label);
        const stops = legend.map(({ colour }) => colour);
        this.bar(name, stops, [labels[0], labels[labels.length - 1]]);
        return;
      }
      // Short legends are shown whole, and the longer ones share what is left.
      const rest = tracks.slice(index).map(linesOf);
      const spare = this.linesLeft() - 2 * rest.length + 1;
      let most = Math.max(spare, 3);
      while (most > 3 && sum(rest, (lines) => Math.min(lines, most)) > spare) most--;
      this.categories(track, Math.min(most, this.linesLeft() - 1));
    });
  }

  private categories(track: Track, lines: number): void {
    if (lines < 1) return;
    const { x, width } = this.box;
    this.title(track.name);
    const sizes = rollup(
      track.labels,
      ({ length }) => length,
      (label) => label,
    );
    const size = ({ label }: { label: string }) => sizes.get(label) ?? 0;
    const room = track.legend.length > lines ? lines - 1 : lines;
    const largest = new Set(sort(track.legend, (entry) => -size(entry)).slice(0, room));
    const shown = track.legend.filter((entry) => largest.has(entry));
    for (const { label, colour } of shown) {
      this.entries.push({ box: { x, y: this.y, width, height: LINE }, track, label });
      this.swatch(label, colour, whole(size({ label })));
    }
    if (shown.length < track.legend.length) {
      const more = `${whole(track.legend.length - shown.length)} more`;
      this.surface.text(more, x + 15, this.y + LINE / 2, { colour: this.surface.theme.muted });
      this.y += LINE;
    }
    this.y += GAP;
  }

  private title(text: string): void {
    this.surface.text(text, this.box.x, this.y + 7, { bold: true, room: this.box.width });
    this.y += LINE + 1;
  }

  private swatch(label: string, colour: string, count = ""): void {
    const { surface } = this;
    const { x, width } = this.box;
    const middle = this.y + LINE / 2;
    const quiet = { align: "end", size: 10, colour: surface.theme.muted } as const;
    surface.rect({ x, y: middle - 5, width: 10, height: 10 }, colour);
    surface.text(label, x + 15, middle, { room: width - 19 - surface.measure(count, quiet) });
    surface.text(count, x + width, middle, quiet);
    this.y += LINE;
  }

  private linesLeft(): number {
    return Math.floor((this.box.y + this.box.height - this.y) / LINE);
  }
}
