import { max } from "d3-array";
import { format } from "d3-format";
import { scaleLinear } from "d3-scale";
import type { Box, Surface } from "../shared/surface";
import { whole } from "../shared/text";
import { CURVES_HEIGHT, RISK_STEP } from "./layout";
import type { SurvivalPanel } from "./state";

/** Kaplan–Meier curves with a tick for each censored time, over the numbers at risk. */
export function drawSurvival(surface: Surface, box: Box, panel: SurvivalPanel): void {
  const { muted, rule } = surface.theme;
  const quiet = { colour: muted, size: 10 };
  const longest = max(panel.curves, ({ name }) => surface.measure(name)) ?? 0;
  const indent = Math.max(Math.min(longest + 34, box.width * 0.38), 64);
  const [left, right, bottom] = [box.x + indent, box.x + box.width - 10, box.y + CURVES_HEIGHT];
  const x = scaleLinear([0, panel.last], [left, right]);
  const y = scaleLinear([0, 1], [bottom, box.y]);
  surface.text(panel.title, left, 18, { bold: true, room: right - left });
  surface.text(panel.note, left, 33, { ...quiet, room: right - left + 10 });
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    surface.rect({ x: left, y: y(share), width: right - left, height: 1 }, share ? rule : muted);
    surface.text(`${share * 100}%`, left - 6, y(share), { ...quiet, align: "end" });
  }
  for (const mark of panel.marks) {
    surface.rect({ x: x(mark), y: bottom, width: 1, height: 4 }, muted);
    surface.text(format(",~g")(mark), x(mark), bottom + 13, { ...quiet, align: "center" });
  }
  const centred = { ...quiet, align: "center", room: right - left } as const;
  surface.text(panel.time, (left + right) / 2, bottom + 28, centred);
  surface.text("At risk", box.x, bottom + 34, { bold: true, size: 10 });

  panel.curves.forEach(({ name, colour, time, survival, censored, atRisk }, index) => {
    const steps = time.map((at, step) => `H${x(at)}V${y(survival[step])}`);
    surface.stroke(`M${left},${y(1)}${steps.join("")}`, colour, 1.8);
    const ticks = time.map((at, step) =>
      censored[step] ? `M${x(at)},${y(survival[step]) - 3.5}v7` : "",
    );
    surface.stroke(ticks.join(""), colour);
    const line = bottom + 34 + (index + 1) * RISK_STEP;
    surface.rect({ x: box.x, y: line - 1.5, width: 11, height: 3 }, colour);
    surface.text(name, box.x + 16, line, { room: indent - 29 });
    panel.marks.forEach((mark, column) => {
      const style = { align: "center", colour: atRisk[column] ? undefined : muted } as const;
      surface.text(whole(atRisk[column]), x(mark), line, style);
    });
  });
}
