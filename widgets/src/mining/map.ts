import { least, max, range, sort } from "d3-array";
import { scaleSqrt } from "d3-scale";
import { circle, faded } from "../gene/chart";
import { percent } from "../gene/fit";
import type { Box, Surface } from "../shared/surface";
import type { Places } from "./state";

const TICKS = [0, 0.05, 0.15, 0.3, 0.5, 1];
const NEAR = 8;
const INSET = 9;

type Proportions = { under: number; over: number };

/** Where the genes lie. Most are near zero, so both axes take the square root. */
export class GeneMap {
  readonly area: Box;
  private readonly x;
  private readonly y;

  constructor(
    private readonly places: Places,
    private readonly box: Box,
    private readonly reach: number,
  ) {
    const area = { x: box.x + 34, y: box.y + 28, width: box.width - 34, height: box.height - 54 };
    this.area = area;
    this.x = scaleSqrt([0, reach], [area.x + INSET, area.x + area.width - INSET]).clamp(true);
    this.y = scaleSqrt([0, reach], [area.y + area.height - INSET, area.y + INSET]).clamp(true);
  }

  /** The place with genes that is near this point, if there is one. */
  placeAt(x: number, y: number): number | undefined {
    const { under, over } = this.places;
    const distance = (at: number) => Math.hypot(this.x(over[at]) - x, this.y(under[at]) - y);
    const nearest = least(range(under.length), distance);
    return nearest !== undefined && distance(nearest) < NEAR ? nearest : undefined;
  }

  proportionsAt(x: number, y: number): Proportions {
    const whole = (share: number) => Math.round(100 * share) / 100;
    return { under: whole(this.y.invert(y)), over: whole(this.x.invert(x)) };
  }

  draw(surface: Surface, wanted: Proportions, sets: Proportions[]): void {
    const { area, box, x, y, places } = this;
    const { accent, ink, muted, paper } = surface.theme;
    const quiet = { colour: muted, size: 10 };
    surface.text("Where the genes lie", box.x, box.y + 8, { bold: true, size: 12 });
    surface.rect(area, "#80808012");
    for (const tick of TICKS.filter((tick) => tick <= this.reach)) {
      surface.rect({ ...area, x: x(tick), width: 1 }, "#80808022");
      surface.rect({ ...area, y: y(tick), height: 1 }, "#80808022");
      const label = percent(tick);
      surface.text(label, x(tick), area.y + area.height + 10, { ...quiet, align: "center" });
      surface.text(label, area.x - 5, y(tick), { ...quiet, align: "end" });
    }

    const radius = scaleSqrt([1, Math.max(max(places.genes) ?? 1, 12)], [1.2, 4]);
    const dots = places.genes.map((genes, at) =>
      circle(x(places.over[at]), y(places.under[at]), +radius(genes).toFixed(1)),
    );
    surface.fill(dots.join(""), faded(ink, 0.34));
    surface.text("under", area.x - 5, area.y, { size: 10, align: "end" });
    surface.text("over", area.x + area.width, area.y + area.height + 22, {
      size: 10,
      align: "end",
    });

    const [across, down] = [x(wanted.over), y(wanted.under)];
    const hairs = `M${area.x},${down}h${area.width}M${across},${area.y}v${area.height}`;
    surface.stroke(hairs, faded(accent, 0.55));
    // A set's number stands on a stalk, so that it hides neither its place nor another number.
    const heads: number[][] = [];
    const way = x(max(sets, ({ over }) => over) ?? 0) < area.x + 0.7 * area.width ? 1 : -1;
    for (const index of sort(range(sets.length), (index) => way * sets[index].over)) {
      const foot = [x(sets[index].over), y(sets[index].under)];
      const head = [foot[0], foot[1] + (foot[1] < area.y + 30 ? 15 : -15)];
      while (heads.some(([a, b]) => Math.hypot(a - head[0], b - head[1]) < 15)) head[0] += way;
      heads[index] = head;
      surface.stroke(`M${foot}L${head}`, ink, 0.8);
    }
    heads.forEach(([left, top], index) => {
      surface.fill(circle(left, top, 7.5), paper);
      surface.fill(circle(left, top, 6.5), ink);
      const style = { colour: paper, size: 9, bold: true, align: "center" } as const;
      surface.text(String(index + 1), left, top + 0.5, style);
    });
    surface.stroke(circle(across, down, 4.5), paper, 4);
    surface.stroke(circle(across, down, 4.5), accent, 2);
  }
}
