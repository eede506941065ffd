import { max, rollup } from "d3-array";
import type { Surface } from "../shared/surface";
import { whole } from "../shared/text";
import { type Layout, MARGIN } from "./layout";
import type { Sheet } from "./state";

const STATES = ["under", "normal", "over"];

export interface Marks {
  profiles: Set<number>;
  samples: number[];
  /** The palette's stops. */
  stops: string[];
  /** Tick boxes are controls, and so are left out of an export. */
  boxes: boolean;
}

export function tinted(colour: string, share: number): string {
  return colour.replace(/rgba?\((\d+), (\d+), (\d+).*/, `rgba($1, $2, $3, ${share})`);
}

/** The profiles, a row each: number, the genes' states, a bar of samples, and class. */
export function drawList(surface: Surface, layout: Layout, sheet: Sheet, marks: Marks): void {
  const { accent, muted, rule, paper } = surface.theme;
  const { list, step, cell, counts, classes } = layout;
  const quiet = { colour: muted, size: 10 };
  const right = list.x + list.width;
  const head = list.y - 11;
  surface.text("Profile", MARGIN, head, quiet);
  surface.text("Samples", counts + 4, head, quiet);
  if (sheet.classes.length) surface.text("Class", classes + 8, head, quiet);
  sheet.genes.forEach((gene, column) => {
    const x = layout.states + (column + 0.5) * cell - 1;
    const style = { bold: true, size: 10 };
    if (!layout.turned) surface.text(gene, x, head, { ...style, align: "center", room: cell - 3 });
    else
      surface.text(gene, x, list.y - 5, {
        ...style,
        turned: true,
        align: "end",
        room: list.y - 14,
      });
  });

  const state = (value: number, x: number, y: number, width: number, height: number) => {
    const fill = [marks.stops[0], tinted(muted, 0.13), marks.stops[4]][value + 1];
    surface.rect({ x, y: y - height / 2, width, height }, fill);
    const [middle, tip] = [x + width / 2, 1.75 * value];
    if (value) surface.stroke(`M${middle - 3},${y + tip}l3,${-2 * tip}l3,${2 * tip}`, paper, 1.5);
  };
  const most = max(sheet.rows, (row) => row.samples) || 1;
  const selected = rollup(
    marks.samples,
    (own) => own.length,
    (sample) => sheet.best[sample],
  );
  sheet.rows.forEach((row, index) => {
    const y = list.y + (index + 0.5) * step;
    const chosen = marks.profiles.has(row.profile);
    if (chosen) surface.rect({ ...list, y: y - step / 2, height: step }, tinted(accent, 0.14));
    const box = { x: MARGIN + 0.5, y: Math.round(y) - 5.5, width: 11, height: 11 };
    if (marks.boxes && chosen) {
      surface.rect(box, accent);
      surface.stroke(`M${box.x + 2.5},${y}l2.3,2.5l4,-5`, paper, 1.5);
    } else if (marks.boxes) surface.outline(box, tinted(muted, 0.55));
    surface.text(String(row.profile), layout.states - 8, y, { ...quiet, align: "end" });
    row.states.forEach((value, column) => {
      state(value, layout.states + column * cell, y, cell - 2, step - (step > 20 ? 4 : 2));
    });
    const colour = row.samples ? undefined : muted;
    surface.text(whole(row.samples), counts + 24, y, { align: "end", colour });
    const bar = (samples: number, fill: string) => {
      const width = samples && Math.max((samples / most) * (classes - counts - 32), 1.5);
      surface.rect({ x: counts + 30, y: y - 4, width, height: 8 }, fill);
    };
    bar(row.samples, tinted(muted, 0.4));
    bar(selected.get(row.profile) ?? 0, accent);
    const owner = sheet.classes.find(({ name }) => name === row.class);
    if (!owner) return;
    surface.rect({ x: classes + 8, y: y - 4, width: 8, height: 8 }, owner.colour);
    const style = { room: right - classes - 22, colour: owner.merged ? undefined : muted };
    surface.text(owner.name, classes + 21, y, style);
  });

  const bottom = list.y + list.height;
  surface.rect({ ...list, y: list.y - 2, height: 1 }, rule);
  STATES.forEach((word, index) => {
    const x = MARGIN + [0, 56, 118][index];
    state(index - 1, x, bottom + 16, 13, 11);
    surface.text(word, x + 17, bottom + 16, quiet);
  });
}
