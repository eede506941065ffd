import { range } from "d3-array";
import { ramp } from "./palette";
import type { Box, Surface } from "./surface";
import { whole } from "./text";
import { samplesWith, type Track } from "./tracks";

const LINE = 16;
const GAP = 12;

export interface LegendEntry {
  box: Box;
  track: Track;
  label: string;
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
      const later = tracks.slice(index + 1).map((next) => Math.min(next.legend.length, 3) + 2);
      const spare = this.linesLeft() - 1 - later.reduce((sum, lines) => sum + lines, 0);
      this.categories(track, Math.min(Math.max(spare, 3), this.linesLeft() - 1));
    });
  }

  private categories(track: Track, lines: number): void {
    if (lines < 1) return;
    const { x, width } = this.box;
    this.title(track.name);
    const shown = track.legend.length > lines ? track.legend.slice(0, lines - 1) : track.legend;
    for (const { label, colour } of shown) {
      this.entries.push({ box: { x, y: this.y, width, height: LINE }, track, label });
      this.swatch(label, colour, whole(samplesWith(track, label).length));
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
