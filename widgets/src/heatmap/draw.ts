import { type Axis, stretches } from "../shared/axis";
import { drawLabels, drawPosition } from "../shared/labels";
import { Legend, type LegendEntry } from "../shared/legend";
import { Palette } from "../shared/palette";
import type { Box, Surface } from "../shared/surface";
import { brief, counted, whole } from "../shared/text";
import { drawTracks, TRACK_STEP } from "../shared/tracks";
import { type Column, layOut } from "./layout";
import type { Region, View } from "./view";

// An outline would hide anything thinner. The margins still mark it.
const THINNEST_OUTLINED = 6;

export function drawHeatmap(view: View, surface: Surface, bounds: Box, onScreen: boolean): void {
  const { kernel, genes, samples } = view;
  const layout = layOut(view, surface, bounds, onScreen);
  const palette = new Palette(kernel.get("_colours"), kernel.get("palette"), surface.theme.dark);
  const quiet = { colour: surface.theme.muted, align: "center" } as const;
  if (onScreen) view.layout = layout;

  layout.columns.forEach((column, index) => {
    const { panel, matrix } = view.panels[index];
    const { title, labels } = column;
    if (title.height) surface.text(panel.title, title.x, title.y + 7, { bold: true });
    view.sampleTree?.draw(surface, column.tree);
    drawTracks(surface, column.tracks, samples, kernel.get("_tracks"));
    matrix.draw(surface, column.matrix, genes, samples, palette);
    drawOutlines(view, surface, column, onScreen);
    if (
      !drawLabels(surface, labels, samples, kernel.get("_names").samples, view.selected.samples)
    ) {
      surface.text(extent(samples, "sample"), labels.x + labels.width / 2, labels.y + 13, quiet);
    }
    if (onScreen) drawPosition(surface, { ...labels, y: bounds.height - 5, height: 2 }, samples);
  });

  const { geneLabels: margin } = layout;
  view.geneTree?.draw(surface, layout.geneTree);
  if (!drawLabels(surface, margin, genes, kernel.get("_names").genes, view.selected.genes)) {
    const middle = margin.y + margin.height / 2;
    surface.text(extent(genes, "gene"), margin.x + 13, middle, { ...quiet, turned: true });
  }
  if (onScreen) drawPosition(surface, { ...margin, x: 4, width: 2 }, genes);
  const { tracks } = layout.columns[0];
  kernel
    .get("_tracks")
    .slice(0, Math.floor(tracks.height / TRACK_STEP))
    .forEach(({ name }, row) => {
      const style = { colour: surface.theme.muted, room: margin.width - 6 };
      surface.text(name, margin.x + 6, tracks.y + row * TRACK_STEP + 6, style);
    });
  const entries = drawLegend(view, surface, layout.legend, palette);
  if (onScreen) view.legendEntries = entries;
}

function extent(axis: Axis, noun: string): string {
  const [first, end] = axis.visible;
  const all = counted(axis.count, noun);
  return axis.window ? `${whole(first + 1)}–${whole(end)} of ${all}` : all;
}

function drawOutlines(view: View, surface: Surface, { matrix }: Column, onScreen: boolean): void {
  const { ink, paper, rule } = surface.theme;
  const boxOf = ({ genes, samples }: Region, least: number) => {
    const rows = genes ? view.genes.band(matrix, ...genes, least) : matrix;
    return samples ? view.samples.band(rows, ...samples, least) : rows;
  };
  const { x, y, width, height } = matrix;
  surface.outline({ x: x - 0.5, y: y - 0.5, width: width + 1, height: height + 1 }, rule);
  surface.clipped(matrix, () => {
    for (const key of ["genes", "samples"] as const) {
      const boxes = stretches(view.selected[key])
        .filter(([from, to]) => to > view[key].start && from < view[key].stop)
        .map((span) => boxOf({ [key]: span }, 0))
        .filter((box) => Math.min(box.width, box.height) >= THINNEST_OUTLINED);
      // Mid-grey shows on every palette, where a coloured line would read as a value.
      for (const box of boxes) surface.outline(box, "#808080");
    }
    if (!onScreen || !view.highlight) return;
    surface.outline(boxOf(view.highlight, 4), paper, 2.5);
    surface.outline(boxOf(view.highlight, 4), ink);
  });
}

function drawLegend(view: View, surface: Surface, box: Box, palette: Palette): LegendEntry[] {
  const legend = new Legend(surface, box);
  for (const { panel } of view.panels) {
    const ticks = [[`−${brief(panel.limit)}`, "0", `+${brief(panel.limit)}`]];
    if (panel.scale === "poe") ticks.push(["under", "normal", "over"]);
    legend.bar(panel.title, palette.stops, ...ticks);
  }
  if (view.panels.some(({ matrix }) => matrix.hasMissing)) legend.key("missing", palette.missing);
  legend.tracks(view.kernel.get("_tracks"));
  return legend.entries;
}
