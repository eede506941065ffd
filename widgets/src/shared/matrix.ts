import type { Axis } from "./axis";
import { h } from "./dom";
import { FULL, MISSING_LEVEL, type Palette } from "./palette";
import type { Box, Surface } from "./surface";

/** Python's `raster.packed`: one signed byte a cell, in screen order. */
export interface Packed {
  levels: DataView;
  rows: number;
  columns: number;
  /** The places that the rows cover, where these are not simply 0 to `rows`. */
  start?: number;
  stop?: number;
}

/** The cells, or pools of them that are `tall` rows by `wide` columns. */
interface Grid {
  levels: Int8Array;
  rows: number;
  columns: number;
  tall: number;
  wide: number;
}

const scratch = h("canvas");

/** By a level's byte: its signed square in units of `MANY`, plus 1. One sum then also counts. */
const MANY = 2 ** 20;
const WORTH = Float64Array.from({ length: 256 }, (_, byte) => {
  const level = (byte << 24) >> 24;
  return level === MISSING_LEVEL ? 0 : level * Math.abs(level) * MANY + 1;
});

/**
 * Paints a matrix at any zoom. Cells that share a pixel are pooled by their signed root mean
 * square, as in Python's `raster.pooled`, which keeps small blocks of strong calls visible.
 */
export class Matrix {
  readonly hasMissing: boolean;
  /** The cells, then coarser grids, so that a frame's cost follows its pixels. */
  private readonly grids: Grid[];
  private readonly start: number;
  private readonly placesPerRow: number;
  /** Pointing and selecting redraw the figure, but do not move it. */
  private last?: { view: string; levels: Int8Array };

  constructor({ levels: bytes, rows, columns, start = 0, stop = rows }: Packed) {
    const levels = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.grids = [{ levels, rows, columns, tall: 1, wide: 1 }];
    this.hasMissing = levels.includes(MISSING_LEVEL);
    this.start = start;
    this.placesPerRow = (stop - start) / rows;
  }

  draw(surface: Surface, box: Box, genes: Axis, samples: Axis, palette: Palette): void {
    const [height, width] = [box.height * surface.density, box.width * surface.density];
    const grid = this.gridFor(genes.span / this.placesPerRow, samples.span, height, width);
    const placesPerRow = this.placesPerRow * grid.tall;
    const [top, bottom] = [genes.start, genes.stop].map((at) => (at - this.start) / placesPerRow);
    const down = bins(top, bottom, grid.rows, height);
    const across = bins(samples.start / grid.wide, samples.stop / grid.wide, grid.columns, width);
    if (down.edges.length < 2 || across.edges.length < 2) return;

    const view = String([genes.start, genes.stop, samples.start, samples.stop, height, width]);
    if (this.last?.view !== view) {
      this.last = { view, levels: pool(grid, down.edges, across.edges) };
    }
    const { levels } = this.last;
    const picture = new ImageData(across.edges.length - 1, down.edges.length - 1);
    const pixels = new Uint32Array(picture.data.buffer);
    for (let at = 0; at < pixels.length; at++) pixels[at] = palette.pixels[levels[at] + 128];
    scratch.width = picture.width;
    scratch.height = picture.height;
    scratch.getContext("2d")?.putImageData(picture, 0, 0);

    const [first, last] = [down.from, down.to].map((row) => this.start + row * placesPerRow);
    const rows = genes.band(box, first, last);
    const covered = samples.band(rows, across.from * grid.wide, across.to * grid.wide);
    surface.clipped(box, () => surface.image(scratch, covered));
  }

  /** A grid with two to four pools a pixel each way, for a view of this many rows and columns. */
  private gridFor(rows: number, columns: number, height: number, width: number): Grid {
    const [cells] = this.grids;
    // Pooling the whole matrix does not pay for a small part of it.
    if (4 * rows * columns < cells.levels.length) return cells;
    const size = (perPixel: number) => 2 ** Math.max(0, Math.floor(Math.log2(perPixel / 2)));
    const [tall, wide] = [size(rows / height), size(columns / width)];
    const known = this.grids.find((grid) => grid.tall === tall && grid.wide === wide);
    if (known) return known;
    const down = bins(0, cells.rows, cells.rows, cells.rows / tall).edges;
    const across = bins(0, cells.columns, cells.columns, cells.columns / wide).edges;
    const levels = pool(cells, down, across);
    const grid = { levels, rows: down.length - 1, columns: across.length - 1, tall, wide };
    this.grids.push(grid);
    return grid;
  }
}

/** Bins of at least one cell and one pixel. Tied to the data, they do not shimmer in a pan. */
function bins(start: number, stop: number, cells: number, pixels: number) {
  const size = Math.max(1, (stop - start) / pixels);
  const first = Math.floor(Math.max(start, 0) / size);
  const last = Math.ceil(Math.min(stop, cells) / size - 1e-6);
  const edges = Int32Array.from({ length: Math.max(last - first + 1, 0) }, (_, bin) =>
    Math.min(Math.floor((first + bin) * size + 1e-6), cells),
  );
  return { edges, from: first * size, to: last * size };
}

function pool({ levels, columns }: Grid, down: Int32Array, across: Int32Array): Int8Array {
  const bytes = new Uint8Array(levels.buffer, levels.byteOffset, levels.length);
  const pooled = new Int8Array((down.length - 1) * (across.length - 1));
  const left = across[0];
  const sums = new Float64Array(across[across.length - 1] - left);
  let at = 0;
  for (let y = 1; y < down.length; y++) {
    sums.fill(0);
    for (let row = down[y - 1]; row < down[y]; row++) {
      const first = row * columns + left;
      for (let x = 0; x < sums.length; x++) sums[x] += WORTH[bytes[first + x]];
    }
    for (let x = 1; x < across.length; x++) {
      let sum = 0;
      for (let column = across[x - 1]; column < across[x]; column++) sum += sums[column - left];
      const total = Math.floor(sum / MANY);
      const present = sum - total * MANY;
      const size = Math.min(Math.sqrt(Math.abs(total) / present) + 0.5, FULL) | 0;
      pooled[at++] = present ? (total < 0 ? -size : size) : MISSING_LEVEL;
    }
  }
  return pooled;
}
