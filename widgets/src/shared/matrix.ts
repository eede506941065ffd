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

interface Grid {
  levels: Int8Array;
  rows: number;
}

const scratch = h("canvas");

/**
 * Paints a matrix at any zoom. Cells that share a pixel are pooled by their signed root mean
 * square, as in Python's `raster.pooled`, which keeps small blocks of strong calls visible.
 */
export class Matrix {
  readonly hasMissing: boolean;
  /** Each has half the rows of the one before, so that a frame's cost follows its pixels. */
  private readonly pyramid: Grid[];
  private readonly columns: number;
  private readonly start: number;
  private readonly placesPerRow: number;

  constructor({ levels: bytes, rows, columns, start = 0, stop = rows }: Packed) {
    const levels = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.pyramid = [{ levels, rows }];
    this.hasMissing = levels.includes(MISSING_LEVEL);
    this.columns = columns;
    this.start = start;
    this.placesPerRow = (stop - start) / rows;
  }

  draw(surface: Surface, box: Box, genes: Axis, samples: Axis, palette: Palette): void {
    const rowsPerPixel = genes.span / this.placesPerRow / (box.height * surface.density);
    const depth = Math.max(0, Math.floor(Math.log2(rowsPerPixel / 2)));
    const grid = this.halved(depth);
    const placesPerRow = this.placesPerRow * 2 ** depth;
    const [top, bottom] = [genes.start, genes.stop].map((at) => (at - this.start) / placesPerRow);
    const down = bins(top, bottom, grid.rows, box.height * surface.density);
    const across = bins(samples.start, samples.stop, this.columns, box.width * surface.density);
    if (down.edges.length < 2 || across.edges.length < 2) return;

    const levels = pool(grid.levels, this.columns, down.edges, across.edges);
    const picture = new ImageData(across.edges.length - 1, down.edges.length - 1);
    const pixels = new Uint32Array(picture.data.buffer);
    for (let at = 0; at < pixels.length; at++) pixels[at] = palette.pixels[levels[at] + 128];
    scratch.width = picture.width;
    scratch.height = picture.height;
    scratch.getContext("2d")?.putImageData(picture, 0, 0);

    const [first, last] = [down.from, down.to].map((row) => this.start + row * placesPerRow);
    const covered = samples.band(genes.band(box, first, last), across.from, across.to);
    surface.clipped(box, () => surface.image(scratch, covered));
  }

  private halved(times: number): Grid {
    while (this.pyramid.length <= times) {
      const { levels, rows } = this.pyramid[this.pyramid.length - 1];
      const pairs = bins(0, rows, rows, rows / 2).edges;
      const each = bins(0, this.columns, this.columns, this.columns).edges;
      this.pyramid.push({
        levels: pool(levels, this.columns, pairs, each),
        rows: pairs.length - 1,
      });
    }
    return this.pyramid[times];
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

function pool(levels: Int8Array, columns: number, down: Int32Array, across: Int32Array): Int8Array {
  const pooled = new Int8Array((down.length - 1) * (across.length - 1));
  let at = 0;
  for (let y = 1; y < down.length; y++) {
    for (let x = 1; x < across.length; x++) {
      let total = 0;
      let present = 0;
      for (let row = down[y - 1]; row < down[y]; row++) {
        const end = row * columns + across[x];
        for (let cell = row * columns + across[x - 1]; cell < end; cell++) {
          const level = levels[cell];
          if (level === MISSING_LEVEL) continue;
          total += level * Math.abs(level);
          present++;
        }
      }
      const size = Math.min(Math.sqrt(Math.abs(total) / present) + 0.5, FULL) | 0;
      pooled[at++] = present ? (total < 0 ? -size : size) : MISSING_LEVEL;
    }
  }
  return pooled;
}
