import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { Box } from "./surface";

export type Window = [start: number, stop: number];

/**
 * Genes down the page or samples across it, in screen order, and the part that is in view.
 * An item is a position in the study. A place is a position on the axis.
 */
export class Axis {
  start = 0;
  stop = 0;
  order: ArrayLike<number> = [];
  private lookup?: Map<number, number>;

  constructor(readonly vertical: boolean) {}

  get count(): number {
    return this.order.length;
  }

  get span(): number {
    return this.stop - this.start;
  }

  /** The whole places that are at least partly in view. */
  get visible(): Window {
    return [Math.floor(this.start), Math.ceil(this.stop)];
  }

  /** Null when everything is in view. */
  get window(): Window | null {
    return this.span < this.count ? [this.start, this.stop] : null;
  }

  set window(window: Window | null) {
    const [start, stop] = window ?? [0, this.count];
    const span = Math.min(Math.max(stop - start, 1), this.count);
    this.start = Math.max(0, Math.min(start, this.count - span));
    this.stop = Math.min(this.start + span, this.count);
  }

  arrange(order: ArrayLike<number>): void {
    this.order = order;
    this.lookup = undefined;
  }

  /** Made when first needed, since most axes are only drawn. */
  private get places(): Map<number, number> {
    this.lookup ??= new Map(Array.from(this.order, (item, place) => [item, place]));
    return this.lookup;
  }

  placeOf(item: number): number | undefined {
    return this.places.get(item);
  }

  /** The places of those of these items that are on the axis, in ascending order. */
  placesOf(items: number[]): number[] {
    // A typed array sorts thousands several times faster.
    const places = Int32Array.from(items, (item) => this.places.get(item) ?? -1).sort();
    return Array.from(places.subarray(places.lastIndexOf(-1) + 1));
  }

  /** The items from one place to another, both included, in either direction. */
  between(one: number, other: number): number[] {
    const first = Math.min(one, other);
    return Array.from({ length: Math.abs(other - one) + 1 }, (_, step) => this.order[first + step]);
  }

  /** From places to pixels along the box. */
  scale(box: Box): ScaleLinear<number, number> {
    const [from, length] = this.extent(box);
    return scaleLinear([this.start, this.stop], [from, from + length]);
  }

  private extent(box: Box): [from: number, length: number] {
    return this.vertical ? [box.y, box.height] : [box.x, box.width];
  }

  /** The place in view that is nearest to a point. */
  placeAt(box: Box, x: number, y: number): number {
    const place = Math.floor(this.scale(box).invert(this.vertical ? y : x));
    const [first, end] = this.visible;
    return Math.max(first, Math.min(place, end - 1));
  }

  /** The part of the box from one place up to another, at least `least` pixels thick. */
  band(box: Box, start: number, stop: number, least = 0): Box {
    // Not by `scale`, which is slow to make thousands of times a frame.
    const [edge, whole] = this.extent(box);
    const step = whole / this.span;
    const length = Math.max((stop - start) * step, least);
    const from = edge + ((start + stop) / 2 - this.start) * step - length / 2;
    return this.vertical ? { ...box, y: from, height: length } : { ...box, x: from, width: length };
  }

  zoom(factor: number, fixed = (this.start + this.stop) / 2): void {
    const shrink = Math.max(1 / factor, Math.min(2 / this.span, 1));
    this.window = [fixed + (this.start - fixed) * shrink, fixed + (this.stop - fixed) * shrink];
  }

  pan(places: number): void {
    if (this.window) this.window = [this.start + places, this.stop + places];
  }

  /** Pan no further than it takes to bring a place into view. */
  reveal(place: number): void {
    this.pan(Math.min(place - this.start, 0) + Math.max(place + 1 - this.stop, 0));
  }

  /** Zoom to these places, with neighbours if they are fewer than `least`. */
  frame(first: number, last: number, least: number): void {
    const margin = Math.max(Math.ceil((least - (last + 1 - first)) / 2), 0);
    this.window = [first - margin, last + 1 + margin];
  }
}

/** Ascending places, as stretches of neighbours. */
export function stretches(places: number[]): Window[] {
  const found: Window[] = [];
  for (const place of places) {
    const last = found.at(-1);
    if (last?.[1] === place) last[1]++;
    else found.push([place, place + 1]);
  }
  return found;
}
