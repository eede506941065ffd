import { scaleLinear } from "d3-scale";
import { faded } from "../gene/chart";
import type { Fit } from "../gene/fit";
import type { Box, Surface } from "../shared/surface";

/** p⁻ and p⁺ along the gene's values. `left` is where the panel's title goes. */
export function drawProbabilities(
  surface: Surface,
  box: Box,
  left: number,
  fit: Fit,
  stops: string[],
): void {
  const curves = fit.curves as Record<string, Float32Array>;
  const x = scaleLinear(fit.limits, [box.x, box.x + box.width]);
  const y = scaleLinear([box.y + box.height - 2, box.y + 2]);
  const quiet = { align: "end", size: 10, colour: surface.theme.muted } as const;
  surface.text("Probability", left, y(1), { bold: true });
  for (const level of [0, 0.5, 1]) {
    surface.rect({ ...box, y: y(level), height: 1 }, "#80808028");
    surface.text(String(level), box.x - 6, y(level), quiet);
  }
  const sides = [
    ["p⁻", curves.p_under, stops[0], box.x + 6, "start"],
    ["p⁺", curves.p_over, stops[stops.length - 1], box.x + box.width - 6, "end"],
  ] as const;
  for (const [label, heights, colour, at, align] of sides) {
    // Each stays on its own side of μ, where the other is zero.
    const points = [...heights.keys()]
      .filter((point) => heights[point] > 0)
      .map((point) => `${x(curves.value[point]).toFixed(1)},${y(heights[point]).toFixed(1)}`);
    if (!points.length) continue;
    const [from, to] = [points[0], points[points.length - 1]].map(Number.parseFloat);
    const path = `M${points.join("L")}`;
    surface.clipped(box, () => {
      surface.fill(`${path}L${to},${y(0)}H${from}z`, faded(colour, 0.1));
      surface.stroke(path, colour, 1.6);
    });
    surface.text(label, at, y(0.75), { colour, align, bold: true, size: 13 });
  }
}
