import { max } from "d3-array";
import { Axis, stretches } from "../shared/axis";
import { Matrix } from "../shared/matrix";
import { Palette, ramp } from "../shared/palette";
import type { Box, Surface } from "../shared/surface";
import { counted, whole } from "../shared/text";
import { drawTracks, TRACK_STEP, type Track } from "../shared/tracks";
import { CLASSES_TOP, type Layout, LEGEND_STEP } from "./layout";
import type { AnnotationPanel, SamplesPanel, Shades, Sheet } from "./state";

const TITLE_Y = 18;

function shades(surface: Surface, panel: { shades: Shades }): string[] {
  return panel.shades[surface.theme.dark ? "dark" : "light"];
}

function drawKey(
  surface: Surface,
  box: Box,
  panel: { shades: Shades },
  low: string,
  high: string,
): void {
  const quiet = { colour: surface.theme.muted, size: 10, align: "end" } as const;
  const [right, y] = [box.x + box.width, box.y + box.height + 16];
  const left = right - surface.measure(high, quiet) - 65;
  const colourAt = ramp(shades(surface, panel));
  for (let x = 0; x < 60; x += 2) {
    surface.rect({ x: left + x, y: y - 4, width: 2, height: 8 }, colourAt(x / 58));
  }
  surface.text(low, left - 5, y, quiet);
  surface.text(high, right, y, quiet);
}

/** Profiles × samples, under the annotation tracks. */
export function drawSamples(
  surface: Surface,
  { panel: box, step }: Layout,
  panel: SamplesPanel,
  tracks: Track[],
  selected: number[],
): void {
  const { accent, muted, paper } = surface.theme;
  const quiet = { colour: muted, size: 10 };
  const [rows, samples] = [new Axis(true), new Axis(false)];
  rows.arrange(Array.from({ length: panel.rows }, (_, row) => row));
  samples.arrange(panel.order);
  rows.window = samples.window = null;
  const levels = Int8Array.from({ length: panel.rows * panel.columns }, (_, at) => {
    const column = at % panel.columns;
    return panel.levels.getInt8(at - column + panel.order[column]);
  });
  const stops = shades(surface, panel);
  const both = [stops[0], stops[0], ...stops];
  const colours = { palettes: { own: { light: both, dark: both } }, missing: stops[0] };
  const matrix = new Matrix({ ...panel, levels: new DataView(levels.buffer) });
  matrix.draw(surface, box, rows, samples, new Palette(colours, "own", false));
  for (let row = 0; row <= panel.rows; row++) {
    surface.rect({ ...box, y: box.y + row * step - 1, height: 2 }, paper);
  }
  const title = "Each sample’s probability of each profile";
  surface.text(title, box.x, TITLE_Y, { bold: true, room: box.width });
  const height = tracks.length * TRACK_STEP;
  drawTracks(surface, { ...box, y: box.y - height - 2, height }, samples, tracks);
  const bottom = box.y + box.height;
  for (const [from, to] of stretches(samples.placesOf(selected))) {
    surface.rect(samples.band({ ...box, y: bottom + 1, height: 3 }, from, to, 2), accent);
  }
  if (box.width > 220) surface.text(counted(panel.columns, "sample"), box.x, bottom + 16, quiet);
  drawKey(surface, box, panel, "0", "1");
  tracks.forEach((track, line) => {
    drawTrackKey(surface, { ...box, y: bottom + 16 + (line + 1) * LEGEND_STEP }, track);
  });
}

function drawTrackKey(surface: Surface, { x: left, y, width }: Box, track: Track): void {
  const name = { size: 10, bold: true, room: 100 };
  surface.text(track.name, left, y, name);
  let x = left + Math.min(surface.measure(track.name, name), name.room) + 10;
  for (const { label, colour } of track.legend) {
    const style = { size: 10, room: 90 };
    const end = x + 12 + Math.min(surface.measure(label, style), style.room);
    if (end > left + width - 10) {
      surface.text("…", x, y, style);
      return;
    }
    surface.rect({ x, y: y - 4, width: 8, height: 8 }, colour);
    surface.text(label, x + 12, y, style);
    x = end + 10;
  }
}

/** Expected counts, shaded by their share of the annotation's group, over the classes' counts. */
export function drawAnnotation(
  surface: Surface,
  layout: Layout,
  panel: AnnotationPanel,
  sheet: Sheet,
): void {
  const { panel: box, step } = layout;
  const { muted, ink, paper } = surface.theme;
  const width = box.width / panel.groups.length;
  const colourAt = ramp(shades(surface, panel));
  const classesTop = box.y + box.height + CLASSES_TOP;
  const roomy = width > 7 * String(Math.round(max(panel.totals) ?? 0)).length + 16;
  surface.text(panel.title, box.x, TITLE_Y, { bold: true, room: box.width });
  panel.groups.forEach((group, column) => {
    const x = box.x + column * width;
    const centred = { align: "center", room: width - 3 } as const;
    const total = panel.totals[column];
    const sized = `${group} (${whole(total)})`;
    const name = surface.measure(sized, { size: 10 }) < centred.room ? sized : group;
    surface.text(name, x + width / 2, box.y - 11, { ...centred, size: 10 });
    const cells = (rows: number[][], top: number, digits: number) => {
      rows.forEach((counts, row) => {
        const [count, y] = [counts[column], top + row * step];
        const share = count / total;
        surface.rect({ x: x + 1, y: y + 1, width: width - 2, height: step - 2 }, colourAt(share));
        const text = count.toFixed(digits);
        const colour = share > 0.62 ? paper : count < 0.5 ? muted : ink;
        if (Number(text)) surface.text(text, x + width / 2, y + step / 2, { ...centred, colour });
      });
    };
    cells(panel.counts, box.y, roomy ? 1 : 0);
    cells(panel.classCounts, classesTop, 0);
  });
  drawKey(surface, box, panel, "Share of the column: 0", "100%");
  if (!panel.classCounts.length) return;
  const title = "Samples by their most probable class";
  surface.text(title, box.x, classesTop - 11, { bold: true, room: box.width });
  sheet.classes.forEach(({ name, colour }, row) => {
    const y = classesTop + (row + 0.5) * step;
    surface.rect({ x: box.x - 16, y: y - 4, width: 8, height: 8 }, colour);
    surface.text(name, box.x - 22, y, { align: "end", room: box.x - 34 });
  });
}

export function drawMessage(surface: Surface, box: Box, message: string): void {
  const style = { colour: surface.theme.muted, align: "center", size: 12 } as const;
  const lines = [""];
  for (const word of message.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (surface.measure(longer, style) < box.width - 40) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  lines.forEach((line, index) => {
    const y = box.y + box.height / 2 + (index - (lines.length - 1) / 2) * 18;
    surface.text(line, box.x + box.width / 2, y, style);
  });
}
