import { sum } from "d3-array";
import { displayMenu, selectionNote } from "../shared/display";
import { h } from "../shared/dom";
import { Figure } from "../shared/figure";
import { Legend, type LegendEntry } from "../shared/legend";
import { geneSearch } from "../shared/search";
import { adds, Selection } from "../shared/selection";
import { defineWidget } from "../shared/shell";
import { type Box, contains, type Surface } from "../shared/surface";
import { Tooltip } from "../shared/tooltip";
import { samplesWith } from "../shared/tracks";
import { faded, rugHeight } from "./chart";
import { densityField } from "./density-field";
import { calls, type FocusedState } from "./fit";
import { follow, type Point } from "./gestures";
import { drawKey, legendHeight } from "./key";
import { GenePanel } from "./panel";

const MARGIN = 14;
const KEY = 132;
const HEIGHT = 380;
const KEY_HEIGHT = 205;
const TALLEST_FOR_LEGEND = 580;
const LABEL = "A gene’s fit. Left and right arrows move through the samples, Enter selects.";

const HELP: [string, string][] = [
  ["Drag", "Select the samples in a range of values"],
  ["Click", "Select a sample, or a group in the legend"],
  ["Ctrl or ⌘ + click", "Add to the selection, or take away"],
  ["← →, Home, End", "Move through the samples"],
  ["Enter", "Add or remove that sample"],
  ["/", "Find a gene"],
  ["Esc", "Clear the selection"],
  ["Stripes, rings, arrows", "Censored: the true value lies beyond"],
];

export default defineWidget<FocusedState>("gene", (shell) => {
  const { kernel } = shell;
  const panel = new GenePanel(kernel, false);
  const selection = new Selection(kernel);
  let entries: LegendEntry[] = [];
  let cursor: number | undefined;
  let brush: [number, number] | undefined;

  const draw = (surface: Surface, { width, height }: Box, onScreen: boolean) => {
    const inner = { y: MARGIN, height: height - 1.5 * MARGIN };
    panel.draw(surface, { ...inner, x: MARGIN, width: width - KEY - 4 * MARGIN });
    const side = { ...inner, x: width - KEY - MARGIN, width: KEY };
    const used = drawKey(surface, side, panel.fit, panel.stops(surface));
    const legend = new Legend(surface, { ...side, y: side.y + used, height: side.height - used });
    legend.tracks(kernel.get("_tracks"));
    entries = legend.entries;
    if (!onScreen || !panel.chart) return;
    if (cursor !== undefined) panel.chart.mark(surface, cursor);
    if (!brush) return;
    const { area } = panel.chart;
    const band = { ...area, x: Math.min(...brush), width: Math.abs(brush[1] - brush[0]) };
    surface.clipped(area, () => surface.rect(band, faded(surface.theme.accent, 0.15)));
  };
  const figure = new Figure(LABEL, draw, kernel.closed);
  const tooltip = new Tooltip(figure.element);
  const search = geneSearch(kernel.get("_names"), (gene) => kernel.set({ gene }));
  const summary = h("span.poe-quiet.poe-note");

  const point = (sample?: number) => {
    cursor = sample;
    if (sample === undefined) tooltip.hide();
    else panel.describe(tooltip, sample);
    figure.redraw();
  };
  const sampleAt = (at?: Point) =>
    at && panel.chart && contains(panel.chart.area, ...at)
      ? panel.chart.sampleAt(...at)
      : undefined;
  const entryAt = (at?: Point) => at && entries.find(({ box }) => contains(box, ...at));

  follow(figure, {
    hover(at) {
      figure.canvas.style.cursor = entryAt(at) ? "pointer" : "";
      point(sampleAt(at));
    },
    click(at, event) {
      const [entry, sample] = [entryAt(at), sampleAt(at)];
      if (entry) selection.pick({ samples: samplesWith(entry.track, entry.label) }, adds(event));
      else if (sample !== undefined) selection.pick({ samples: [sample] }, adds(event));
    },
    drag(from, to) {
      if (sampleAt(from) !== undefined) brush = [from[0], to[0]];
      point();
    },
    drop(_from, _to, event) {
      if (brush && event)
        selection.pick({ samples: panel.chart?.samplesBetween(...brush) }, adds(event));
      brush = undefined;
      point();
    },
    key({ key }) {
      const order = panel.fit.ascending;
      const [place, last] = [order.indexOf(cursor ?? -1), order.length - 1];
      const next = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: last }[key];
      if (next !== undefined) point(order[Math.max(0, Math.min(next, last))]);
      else if (key === "Enter" && cursor !== undefined) selection.pick({ samples: [cursor] }, true);
      else if (key === "Escape") selection.clear();
      else if (key === "/") search.input.focus();
      else return false;
      return true;
    },
  });

  kernel.watch(["_gene_fit", "_tracks"], () => {
    const tracks = kernel.get("_tracks");
    const legend = Math.min(KEY_HEIGHT + sum(tracks, legendHeight), TALLEST_FOR_LEGEND);
    figure.height = Math.max(HEIGHT + rugHeight({ tracks, compact: false }), legend);
    summary.textContent = `Called ${calls(panel.fit)}`;
    point();
  });
  kernel.watch(["palette", "density_scale", "selected_samples"], () => figure.redraw());
  shell.toolbar.append(
    ...[search.element, h("div.poe-spacer"), displayMenu(kernel, densityField(kernel))],
    ...shell.standardMenus(figure, HELP),
  );
  shell.body.append(figure.element);
  const hint = "Drag to select samples";
  shell.footer.append(selectionNote(kernel, selection, hint), h("div.poe-spacer"), summary);
});
