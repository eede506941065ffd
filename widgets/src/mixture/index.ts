import { format } from "d3-format";
import { GeneChart, rugHeight } from "../gene/chart";
import { densityField } from "../gene/density-field";
import { calls, sampleFacts, trackFacts, unpack } from "../gene/fit";
import { follow } from "../gene/gestures";
import { drawKey } from "../gene/key";
import { button } from "../shared/controls";
import { displayMenu } from "../shared/display";
import { h } from "../shared/dom";
import { Figure } from "../shared/figure";
import { Legend } from "../shared/legend";
import { geneSearch } from "../shared/search";
import { defineWidget } from "../shared/shell";
import { type Box, contains, type Surface } from "../shared/surface";
import { Tooltip } from "../shared/tooltip";
import { drawProbabilities } from "./probabilities";
import { sliders } from "./sliders";
import type { State } from "./state";

const [MARGIN, KEY, TITLE, CURVES, HEIGHT] = [14, 132, 42, 76, 410];
const LABEL = "A gene under the sliders’ mixture. Left and right arrows move through the samples.";
const score = format(",.1f");

const HELP: [string, string][] = [
  ["Drag a slider, or ← →", "Change one parameter"],
  ["Point at a sample, or ← → in the figure", "Read its value and its POE"],
  ["Log-likelihood", "How well the mixture explains the values; higher is better"],
  ["Stripes, rings, arrows", "Censored: the true value lies beyond"],
];

export default defineWidget<State>("mixture", (shell) => {
  const { kernel } = shell;
  let fit = unpack(kernel.get("_gene_fit"));
  let chart: GeneChart | undefined;
  let cursor: number | undefined;

  const draw = (surface: Surface, { width, height }: Box, onScreen: boolean) => {
    const { dark, muted } = surface.theme;
    const stops = kernel.get("_colours").palettes[kernel.get("palette")][dark ? "dark" : "light"];
    const [tracks, selected] = [kernel.get("_tracks"), kernel.get("selected_samples")];
    const [room, y] = [width - KEY - 4 * MARGIN, TITLE + CURVES + MARGIN];
    const [name, title] = [kernel.get("_names").genes[fit.gene], { bold: true, size: 14, room }];
    const indent = surface.measure(name, title) + 8;
    surface.text(name, MARGIN, 20, title);
    if (indent < room)
      surface.text(fit.description, MARGIN + indent, 21, { colour: muted, room: room - indent });

    const look = { tracks, stops, selected, densityScale: kernel.get("density_scale") };
    const box = { x: MARGIN, y, width: room, height: height - y - MARGIN / 2 };
    chart = new GeneChart(fit, { ...look, compact: false }, box);
    chart.draw(surface);
    drawProbabilities(surface, { ...chart.area, y: TITLE, height: CURVES }, MARGIN, fit, stops);
    if (onScreen && cursor !== undefined) chart.mark(surface, cursor);

    const side = { x: width - KEY - MARGIN, y: MARGIN, width: KEY, height: height - MARGIN };
    const used = drawKey(surface, side, fit, stops);
    new Legend(surface, { ...side, y: side.y + used, height: side.height - used }).tracks(tracks);
  };
  const figure = new Figure(LABEL, draw, kernel.closed);
  const tooltip = new Tooltip(figure.element);

  const point = (sample?: number) => {
    cursor = sample;
    figure.redraw();
    if (sample === undefined || !chart) return tooltip.hide();
    const facts = [sampleFacts(fit, sample), trackFacts(kernel.get("_tracks"), sample)];
    tooltip.show(...chart.pointOf(sample), kernel.get("_names").samples[sample], "", facts);
  };
  follow(figure, {
    hover: (at) =>
      point(at && chart && contains(chart.area, ...at) ? chart.sampleAt(...at) : undefined),
    click() {},
    drag() {},
    drop() {},
    key({ key }) {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) point(fit.ascending[fit.ascending.indexOf(cursor ?? -1) + step] ?? cursor);
      return Boolean(step);
    },
  });

  const [scores, called] = [h("span.poe-note"), h("span.poe-quiet.poe-note")];
  kernel.watch(["_gene_fit", "_tracks"], () => {
    const { tried, fitted } = kernel.get("_scoreboard");
    fit = unpack(kernel.get("_gene_fit"));
    figure.height = HEIGHT + rugHeight({ tracks: kernel.get("_tracks"), compact: false });
    scores.textContent = `Log-likelihood ${score(tried)}; the fit’s is ${score(fitted)}`;
    called.textContent = `Called ${calls(fit)}`;
    point();
  });
  kernel.watch(["palette", "density_scale", "selected_samples"], () => figure.redraw());

  const search = geneSearch(kernel.get("_names"), (gene) => shell.act("_choose", gene));
  const reset = button("Fitted values", () => shell.act("reset"), {
    icon: "replay",
    title: "Put the sliders where the fit has them",
  });
  shell.toolbar.append(
    ...[search.element, reset, h("div.poe-spacer"), displayMenu(kernel, densityField(kernel))],
    ...shell.standardMenus(figure, HELP),
  );
  shell.body.append(sliders(shell), figure.element);
  shell.footer.append(scores, h("div.poe-spacer"), called);
});
