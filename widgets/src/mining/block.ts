import { range } from "d3-array";
import { format } from "d3-format";
import { circle, faded } from "../gene/chart";
import { calls, decimal } from "../gene/fit";
import { Axis, stretches } from "../shared/axis";
import { unpacked } from "../shared/kernel";
import { Matrix } from "../shared/matrix";
import { FULL, MISSING_LEVEL, type Palette } from "../shared/palette";
import { type Box, contains, type Surface } from "../shared/surface";
import { drawTracks, TRACK_STEP, type Track } from "../shared/tracks";
import type { PackedBlock } from "./state";

export const HEAD = 24;
export const TICK_BOX = 18;
const ROW = 13;
const BUTTONS = 140;
const FOOT = 10;
const LEAST_NAMES = 104;
const COLUMN = 40;
const INDENT = 6;
const ORIGINS = { pinned: " · pinned", seeds: " · your seed", found: "" };

/** With thousands of samples there is no room for a decimal. */
const score = (value: number) => format(Math.abs(value) < 1000 ? ".1f" : ".0f")(value);

export const MEASURES = [
  { label: "Score", short: "score", text: score },
  { label: "Coherence", short: "coher.", text: decimal },
  { label: "Agreement", short: "agree.", text: decimal },
];

/** What all the blocks are drawn with. */
export interface Scene {
  names: string[];
  palette: Palette;
  focus: number;
  chosen: number[];
  selectedGenes: number[];
  selectedSamples: number[];
  /** An export has no ticks, and marks no selection. */
  onScreen: boolean;
}

/** One set: a heading, the annotations, and a row of POE for each gene. */
export class Block {
  readonly rows = new Axis(true);
  readonly samples = new Axis(false);
  readonly matrix: Matrix;
  /** The rest is set by `place`. */
  box!: Box;
  cells!: Box;
  strips!: Box;
  tracks: Track[] = [];
  private names = LEAST_NAMES;

  constructor(
    readonly set: PackedBlock,
    readonly number: number,
  ) {
    this.matrix = new Matrix(set.matrix);
    this.rows.arrange(set.genes);
    this.samples.arrange(unpacked(set.order));
    this.rows.window = this.samples.window = null;
  }

  height(tracks: Track[]): number {
    return HEAD + stripsHeight(tracks) + ROW * this.rows.count + FOOT;
  }

  /** `longest` is the width of the longest gene name in any block. */
  place(x: number, y: number, width: number, tracks: Track[], longest: number): void {
    this.names = Math.max(LEAST_NAMES, Math.min(Math.ceil(longest) + TICK_BOX + 4, width * 0.3));
    const across = {
      x: x + this.names,
      width: width - this.names - INDENT - COLUMN * (width < 440 ? 1 : 3),
    };
    this.tracks = tracks;
    this.box = { x, y, width, height: this.height(tracks) };
    this.strips = { ...across, y: y + HEAD, height: tracks.length * TRACK_STEP };
    this.cells = { ...across, y: y + HEAD + stripsHeight(tracks), height: ROW * this.rows.count };
  }

  rowAt(x: number, y: number): number | undefined {
    const rows = { ...this.box, y: this.cells.y, height: this.cells.height };
    return contains(rows, x, y) ? this.rows.placeAt(this.cells, x, y) : undefined;
  }

  /** To the precision of the colours. Undefined where the value is missing. */
  poe(row: number, place: number): number | undefined {
    const level = this.set.matrix.levels.getInt8(row * this.samples.count + place);
    return level === MISSING_LEVEL ? undefined : level / FULL;
  }

  rowBox(row: number): Box {
    return { ...this.box, y: this.cells.y + row * ROW, height: ROW };
  }

  draw(surface: Surface, scene: Scene): void {
    const { box, cells, set } = this;
    const { accent, muted, rule } = surface.theme;
    const quiet = { colour: muted, size: 10 };
    surface.text(`Set ${this.number}`, box.x, box.y + 10, { bold: true, size: 12 });
    const heading = { colour: muted, room: box.width - this.names - BUTTONS };
    surface.text(calls(set) + ORIGINS[set.origin], cells.x, box.y + 10, heading);
    drawTracks(surface, this.strips, this.samples, this.tracks);
    this.tracks.forEach(({ name }, row) => {
      const style = { ...quiet, align: "end", room: this.names - 6 } as const;
      surface.text(name, cells.x - 6, this.strips.y + row * TRACK_STEP + 6, style);
    });
    this.columns().forEach((right, column) => {
      surface.text(MEASURES[column].short, right, cells.y - 7, { ...quiet, align: "end" });
    });
    for (const row of range(set.genes.length)) this.drawRow(surface, scene, row);
    this.matrix.draw(surface, cells, this.rows, this.samples, scene.palette);
    const { x, y, width, height } = cells;
    surface.outline({ x: x - 0.5, y: y - 0.5, width: width + 1, height: height + 1 }, rule);
    if (!scene.onScreen) return;
    for (const span of stretches(this.samples.placesOf(scene.selectedSamples))) {
      surface.rect(
        this.samples.band({ ...cells, y: y + height + 2, height: 3 }, ...span, 2),
        accent,
      );
    }
  }

  /** The right edge of each column of numbers that there is room for. */
  private columns(): number[] {
    const { box, cells } = this;
    return range(cells.x + cells.width + INDENT + COLUMN, box.x + box.width + 1, COLUMN);
  }

  private drawRow(surface: Surface, scene: Scene, row: number): void {
    const { accent, ink, muted } = surface.theme;
    const [gene, line] = [this.set.genes[row], this.rowBox(row)];
    const y = line.y + ROW / 2;
    if (scene.onScreen) this.drawMarks(surface, scene, gene, line);
    const colour = scene.onScreen && scene.selectedGenes.includes(gene) ? accent : ink;
    const name = { colour, bold: row === 0, room: this.names - TICK_BOX - 4 };
    surface.text(scene.names[gene], line.x + TICK_BOX, y + 0.5, name);
    this.columns().forEach((right, column) => {
      const style = { colour: muted, size: 10, align: "end" } as const;
      surface.text(this.measure(row, column), right, y + 0.5, style);
    });
  }

  private drawMarks(surface: Surface, scene: Scene, gene: number, line: Box): void {
    const { accent, muted, paper } = surface.theme;
    const [x, y] = [line.x + 6, line.y + ROW / 2];
    if (gene === scene.focus) {
      surface.rect({ ...line, x: line.x - 3, width: line.width + 7 }, faded(accent, 0.16));
    }
    if (scene.chosen.includes(gene)) {
      surface.fill(circle(x, y, 5.5), accent);
      surface.stroke(`M${x - 2.6},${y}l1.9,2l3.3,-3.9`, paper, 1.4);
    } else surface.stroke(circle(x, y, 4.2), faded(muted, 0.5));
  }

  measure(row: number, column: number): string {
    const value = this.set.measures[row][column];
    return value === null ? "–" : MEASURES[column].text(value);
  }
}

/** Without annotations there is still a line for the headings of the numbers. */
function stripsHeight(tracks: Track[]): number {
  return Math.max(tracks.length * TRACK_STEP + 1, 10);
}
