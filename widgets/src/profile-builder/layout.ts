import type { Box } from "../shared/surface";
import { TRACK_STEP } from "../shared/tracks";
import type { Panel, Sheet } from "./state";

export const MARGIN = 12;
export const RISK_STEP = 17;
export const CURVES_HEIGHT = 220;
export const LEGEND_STEP = 17;
/** From the last profile down to the first class, in the annotation’s panel. */
export const CLASSES_TOP = 54;
const CELL = 52;
const LEAST_UPRIGHT_CELL = 38;

export interface Layout {
  /** The rows of the list, and of the panel beside it. */
  list: Box;
  panel: Box;
  step: number;
  /** The left edges of the list's columns. */
  states: number;
  counts: number;
  classes: number;
  cell: number;
  turned: boolean;
  height: number;
}

export function layOut(width: number, sheet: Sheet, panel: Panel, tracks: number): Layout {
  const genes = sheet.genes.length;
  const step = sheet.rows.length > 16 ? 17 : 24;
  const name = Math.min(8 * Math.max(...sheet.genes.map(({ length }) => length), 0) + 2, 138);
  const long = name > CELL + 14;
  const room = Math.floor((width * (long ? 0.36 : 0.24)) / Math.max(genes, 1));
  const fitting = Math.min(Math.max(CELL, name), room);
  const turned = fitting < (long ? name : LEAST_UPRIGHT_CELL);
  const cell = turned ? Math.max(Math.min(fitting, 24), 12) : fitting;
  const strips = panel.kind === "samples" ? tracks + panel.tracks.length : 0;
  const top = Math.max(turned ? Math.max(name + 14, 84) : 50, 38 + strips * TRACK_STEP);
  const states = MARGIN + 32 + 6.5 * String(3 ** genes).length;
  const counts = states + genes * cell + 8;
  const classes = counts + (width < 700 ? 64 : 104);
  const letters = Math.max(...sheet.classes.map(({ name }) => name.length), 5);
  const right = classes + (sheet.classes.length ? Math.min(26 + 7 * letters, width * 0.17) : 0);
  const height = sheet.rows.length * step;
  const classRows = panel.kind === "annotation" ? panel.classCounts.length : 0;
  const annotation = classRows ? CLASSES_TOP + classRows * step + MARGIN : 32;
  const below = { samples: 32 + strips * LEGEND_STEP, annotation, survival: 0, message: 0 };
  const curves =
    panel.kind === "survival" ? top + CURVES_HEIGHT + 56 + panel.curves.length * RISK_STEP : 0;
  return {
    list: { x: MARGIN - 4, y: top, width: right - MARGIN + 4, height },
    panel: { x: right + 14, y: top, width: Math.max(width - right - 14 - MARGIN, 40), height },
    ...{ step, states, counts, classes, cell, turned },
    height: Math.max(top + height + Math.max(below[panel.kind], 32), curves, 130),
  };
}
