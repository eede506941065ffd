import { greatest, max } from "d3-array";
import { labelsFit } from "../shared/labels";
import { roomForLegend } from "../shared/legend";
import type { Box, Surface } from "../shared/surface";
import { TRACK_STEP } from "../shared/tracks";
import type { View } from "./view";

const MARGIN = 12;
const GAP = 10;
const SMALLEST_MATRIX = 60;
const WIDEST_MARGIN = 280;

/** One scale's matrix, with what stands above and below it. */
export interface Column {
  title: Box;
  tree: Box;
  tracks: Box;
  matrix: Box;
  labels: Box;
}

export interface Layout {
  columns: Column[];
  geneTree: Box;
  geneLabels: Box;
  legend: Box;
}

/** On screen a cut name has its tooltip. An export must have room for all of it. */
function marginsOf(view: View, surface: Surface, onScreen: boolean) {
  const narrow = view.figure.element.clientWidth < 700;
  const tracks = onScreen ? [] : view.kernel.get("_tracks");
  const names = tracks.map(({ name }) => name);
  const keys = tracks.flatMap(({ legend }) => legend.map(({ label }) => label));
  const room = (texts: string[], extra: number, bold = false) => {
    const widest = max(texts, (text) => surface.measure(text, { bold })) ?? 0;
    return Math.min(Math.ceil(widest) + extra, WIDEST_MARGIN);
  };
  return {
    treeWidth: view.geneTree ? (narrow ? 32 : 56) : 0,
    labelsWidth: Math.max(narrow ? 68 : 88, room(names, 9)),
    legendWidth: Math.max(narrow ? 116 : 140, room(names, 1, true), room(keys, 50)),
  };
}

/** The screen's bounds, grown to hold the whole legend and the annotations' names. */
export function exportBounds(view: View, surface: Surface, screen: Box): Box {
  const [shown, whole] = [true, false].map((onScreen) => {
    const { labelsWidth, legendWidth } = marginsOf(view, surface, onScreen);
    return labelsWidth + legendWidth;
  });
  const bars = view.panels.length + Number(view.panels.some(({ matrix }) => matrix.hasMissing));
  const legend = MARGIN + 4 + roomForLegend(bars, view.kernel.get("_tracks"));
  return {
    ...screen,
    width: screen.width + whole - shown,
    height: Math.max(screen.height, legend),
  };
}

export function layOut(
  view: View,
  surface: Surface,
  { width, height }: Box,
  onScreen: boolean,
): Layout {
  const { treeWidth, labelsWidth, legendWidth } = marginsOf(view, surface, onScreen);
  const left = MARGIN + treeWidth + (treeWidth && 2);
  const right = width - MARGIN - legendWidth - GAP - labelsWidth;
  const count = view.panels.length;
  const each = Math.floor((right - left + GAP) / count) - GAP;

  const titleHeight = count > 1 ? 18 : 0;
  const treeHeight = view.sampleTree ? 40 : 0;
  const tracksTop = MARGIN + titleHeight + treeHeight + (treeHeight && 2);
  const labelsHeight = labelsFit(view.samples, each)
    ? roomForSampleNames(view, surface, height)
    : 22;
  const bottom = height - labelsHeight - 6;
  const tracksHeight = Math.min(
    view.kernel.get("_tracks").length * TRACK_STEP,
    Math.max(bottom - tracksTop - SMALLEST_MATRIX, 0),
  );
  const top = tracksTop + tracksHeight + (tracksHeight && 2);

  const columns = view.panels.map((_, index) => {
    const row = (y: number, height: number) => {
      return { x: left + index * (each + GAP), y, width: each, height };
    };
    return {
      title: row(MARGIN, titleHeight),
      tree: row(MARGIN + titleHeight, treeHeight),
      tracks: row(tracksTop, tracksHeight),
      matrix: row(top, bottom - top),
      labels: row(bottom + 2, labelsHeight),
    };
  });
  const beside = (x: number, width: number) => ({ x, y: top, width, height: bottom - top });
  return {
    columns,
    geneTree: beside(MARGIN, treeWidth),
    geneLabels: beside(right + 2, labelsWidth - 2),
    legend: {
      x: width - MARGIN - legendWidth,
      y: MARGIN,
      width: legendWidth,
      height: height - MARGIN - 4,
    },
  };
}

function roomForSampleNames(view: View, surface: Surface, height: number): number {
  // Measured on the longest of all names, so that the matrix keeps its height during a pan.
  const longest = greatest(view.kernel.get("_names").samples, (name: string) => name.length) ?? "";
  return Math.min(
    Math.ceil(surface.measure(longest, { bold: true })) + 16,
    Math.round(height / 5),
    110,
  );
}
