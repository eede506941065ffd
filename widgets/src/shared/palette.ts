import { rgb } from "d3-color";
import { scaleLinear } from "d3-scale";

export const FULL = 127;
export const MISSING_LEVEL = -128;

/** Python's `colours.py`. */
export interface Colours {
  palettes: Record<string, { light: string[]; dark: string[] }>;
  missing: string;
}

/** The colour at each fraction of the way along evenly spaced stops. */
export function ramp(stops: string[]): (fraction: number) => string {
  const places = stops.map((_, index) => index / (stops.length - 1));
  return scaleLinear<string>(places, stops);
}

/** The colours of the 256 levels of a `Matrix`. */
export class Palette {
  readonly stops: string[];
  readonly missing: string;
  /** RGBA pixels, indexed by level + 128. */
  readonly pixels: Uint32Array;

  constructor(colours: Colours, name: string, dark: boolean) {
    this.stops = colours.palettes[name][dark ? "dark" : "light"];
    this.missing = colours.missing;
    const key = String([this.stops, this.missing]);
    this.pixels = knownPixels.get(key) ?? pixelsOf(this.stops, this.missing);
    knownPixels.set(key, this.pixels);
  }
}

const knownPixels = new Map<string, Uint32Array>();

function pixelsOf(stops: string[], missing: string): Uint32Array {
  const colourAt = ramp(stops);
  const bytes = new Uint8ClampedArray(256 * 4);
  for (let index = 0; index < 256; index++) {
    const { r, g, b } = rgb(index ? colourAt((index - 1) / (2 * FULL)) : missing);
    bytes.set([r, g, b, 255], index * 4);
  }
  return new Uint32Array(bytes.buffer);
}
