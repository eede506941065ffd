import { sum } from "d3-array";
import { format } from "d3-format";
import type { Box, Surface } from "../shared/surface";
import { brief, whole } from "../shared/text";
import type { Track } from "../shared/tracks";
import { BAR, drawCensored } from "./chart";
import type { Fit } from "./fit";

const LINE = 16;
const share = format(".1%");

/** Room for a track's legend, with no more entries than there are colours. */
export function legendHeight({ numeric, legend }: Track): number {
  return 32 + LINE * (numeric ? 2 : Math.min(legend.length, 13));
}

/** The key to the curves and bars, with the parameters. Returns the height that it took. */
export function drawKey(surface: Surface, box: Box, fit: Fit, stops: string[]): number {
  const { ink, muted } = surface.theme;
  let y = box.y + 7;
  const row = (label: string, value: string, swatch?: (box: Box) => void) => {
    swatch?.({ x: box.x, y: y - 5, width: 10, height: 10 });
    surface.text(label, box.x + 15, y, swatch ? {} : { colour: muted, size: 10 });
    surface.text(value, box.x + box.width, y, { colour: muted, size: 10, align: "end" });
    y += swatch ? LINE - 2 : LINE + 1;
  };
  const title = (text: string) => {
    surface.text(text, box.x, y, { bold: true });
    y += LINE + 1;
  };
  const stroke = (colour: string) => (at: Box) =>
    surface.rect({ ...at, y: at.y + 4, height: 2 }, colour);

  const gene = fit.parameters;
  title(gene ? "Mixture" : "No fitted mixture");
  if (gene) {
    row("over", `π⁺ ${share(gene.pi_over)}`, stroke(stops[stops.length - 1]));
    row(`κ⁺ ${brief(gene.kappa_over)}`, "");
    row("normal", `π⁰ ${share(1 - gene.pi_under - gene.pi_over)}`, stroke(ink));
    row(`μ ${brief(gene.mu)}, σ ${brief(gene.sigma)}`, "");
    row("under", `π⁻ ${share(gene.pi_under)}`, stroke(stops[0]));
    row(`κ⁻ ${brief(gene.kappa_under)}`, "");
  }
  y += 8;
  title("Samples");
  const censored = sum(fit.histogram.censored);
  const counts: [string, number, (at: Box) => void][] = [
    ["measured", fit.ascending.length - censored, (at) => surface.rect(at, BAR)],
    ["censored", censored, (at) => drawCensored(surface, at)],
    ["missing", fit.samples.value.length - fit.ascending.length, () => {}],
  ];
  for (const [label, count, swatch] of counts.filter(([, count]) => count)) {
    row(label, whole(count), swatch);
    y += 2;
  }
  return y + 5 - box.y;
}
