import type { Packed } from "../shared/matrix";
import type { LabelledState } from "../shared/state";
import type { Track } from "../shared/tracks";

export interface Row {
  profile: number;
  label: string;
  states: number[];
  samples: number;
  expected: number;
  class?: string;
}

/** One page of profiles. Empty where there are no genes. */
export interface Sheet {
  genes: string[];
  positions: number[];
  /** For each gene, the numbers of samples in which it is under and over. */
  called: [number, number][];
  rows: Row[];
  start: number;
  page: number;
  listed: number;
  /** Each sample's most probable profile. */
  best: number[];
  classes: { name: string; colour: string; samples: number; merged: boolean }[];
}

export type Shades = Record<"light" | "dark", string[]>;

export interface SamplesPanel extends Packed {
  kind: "samples";
  order: number[];
  /** The classes, if there are any. They go above the annotations. */
  tracks: Track[];
  shades: Shades;
}

export interface AnnotationPanel {
  kind: "annotation";
  title: string;
  groups: string[];
  totals: number[];
  counts: number[][];
  /** Samples by their most probable class, in the order of the sheet’s classes. */
  classCounts: number[][];
  shades: Shades;
}

export interface Curve {
  name: string;
  colour: string;
  time: number[];
  survival: number[];
  censored: number[];
  atRisk: number[];
}

export interface SurvivalPanel {
  kind: "survival";
  title: string;
  note: string;
  time: string;
  marks: number[];
  last: number;
  curves: Curve[];
}

export type Panel =
  SamplesPanel | AnnotationPanel | SurvivalPanel | { kind: "message"; text: string };

export type Role = "annotation" | "time" | "event";

export interface State extends LabelledState {
  selected_profiles: number[];
  listing: string;
  page: number;
  view: string;
  by: string;
  _sheet: Partial<Sheet>;
  _panel: Panel;
  _notice: string;
  _offers: Record<Role, { options: number[]; chosen: number }>;
}

const EMPTY = { genes: [], positions: [], called: [], rows: [], best: [], classes: [] };

export function sheetOf(kernel: { get(key: "_sheet"): Partial<Sheet> }): Sheet {
  return { ...EMPTY, start: 0, page: 0, listed: 0, ...kernel.get("_sheet") };
}
