import type { Box } from "../shared/surface";

const MARGIN = 14;
const GAP = 18;
const STUDY_ROW = 50;
const MAP = 230;

export interface Layout {
  /** The middle of each section's heading. */
  headings: [number, number];
  left: number;
  strips: Box[];
  maps: Box[];
  legend: Box;
  shares: Box;
  histogram: Box;
  height: number;
}

/** Before and after in two columns, the gene above the maps, and a narrow column of keys. */
export function layOut(width: number, studies: number): Layout {
  const side = width < 700 ? 130 : 190;
  const panel = (width - 2 * MARGIN - side - 2 * GAP - 6) / 2;
  const pair = (y: number, height: number) =>
    [0, 1].map((column) => ({ x: MARGIN + column * (panel + GAP), y, width: panel, height }));
  const strips = pair(56, Math.max(STUDY_ROW * studies, 130));
  const second = strips[0].y + strips[0].height + 46;
  const maps = pair(second + 36, MAP);
  const column = { x: width - MARGIN - side, width: side };
  return {
    headings: [20, second],
    left: MARGIN,
    strips,
    maps,
    legend: { ...column, y: 37, height: strips[0].height + 48 },
    shares: { ...column, y: maps[0].y, height: 128 },
    histogram: { ...column, y: maps[0].y + MAP - 76, height: 60 },
    height: maps[0].y + MAP + MARGIN,
  };
}
