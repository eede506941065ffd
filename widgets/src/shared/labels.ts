import { type Axis, stretches } from "./axis";
import type { Box, Surface } from "./surface";
import { tellingPart } from "./telling";

const LEAST_STEP = 10;
const CALLOUT_STEP = 13;
const MARK = 3;
/** A digit's width, in font sizes. */
const LETTER = 0.68;

export function labelsFit(axis: Axis, length: number): boolean {
  return length / axis.span >= LEAST_STEP;
}

/**
 * The margin right of the genes or below the samples: a mark for each selected item, and every
 * name if there is room, or else the names of a few selected genes.
 * @param selected Places, in ascending order.
 * @returns Whether any name was written.
 */
export function drawLabels(
  surface: Surface,
  box: Box,
  axis: Axis,
  names: string[],
  selected: number[],
): boolean {
  const { vertical } = axis;
  const { accent, ink } = surface.theme;
  const along = axis.scale(box);
  const [first, end] = axis.visible;
  const marked = selected.filter((place) => place >= first && place < end);
  const strip = vertical ? { ...box, width: MARK } : { ...box, height: MARK };
  surface.clipped(strip, () => {
    for (const [from, to] of stretches(marked)) surface.rect(axis.band(strip, from, to, 2), accent);
  });

  const write = (place: number, at: number, indent: number, chosen: boolean) => {
    const [x, y] = vertical ? [box.x + indent, at] : [at, box.y + indent];
    const room = (vertical ? box.width : box.height) - indent;
    const size = along(1) - along(0) < 12 && labelsFit(axis, length) ? 10 : 11;
    const style = { room, size, turned: !vertical, bold: chosen, colour: chosen ? accent : ink };
    const name = names[axis.order[place]];
    const isCut = !vertical && surface.measure(name, style) > room;
    const letters = Math.max(Math.floor(room / (LETTER * size)) - 2, 3);
    surface.text(isCut ? tellingPart(names, letters)(name) : name, x, y, style);
  };
  const length = vertical ? box.height : box.width;
  if (labelsFit(axis, length)) {
    const chosen = new Set(marked);
    for (let place = Math.round(axis.start); place < Math.round(axis.stop); place++) {
      write(place, along(place + 0.5), MARK + 3, chosen.has(place));
    }
    return true;
  }
  if (!vertical || !marked.length || marked.length * CALLOUT_STEP > length) return false;
  const wanted = marked.map((place) => along(place + 0.5));
  spread(wanted, box.y + 5, box.y + box.height - 5).forEach((y, index) => {
    surface.stroke(`M${box.x + MARK},${wanted[index]}L${box.x + 12},${y}`, accent, 0.8);
    write(marked[index], y, 15, true);
  });
  return true;
}

/** Ascending pixels, pushed apart until lines of text there no longer overlap. */
function spread(wanted: number[], low: number, high: number): number[] {
  const given = [...wanted];
  for (let at = 0; at < given.length; at++) {
    given[at] = Math.max(given[at], at ? given[at - 1] + CALLOUT_STEP : low);
  }
  for (let at = given.length - 1; at >= 0; at--) {
    given[at] = Math.min(given[at], at + 1 < given.length ? given[at + 1] - CALLOUT_STEP : high);
  }
  return given;
}

/** A scroll bar along the box, which says where on a zoomed axis the view is. */
export function drawPosition(surface: Surface, box: Box, axis: Axis): void {
  if (!axis.window) return;
  const inView = (place: number) => axis.start + (place / axis.count) * axis.span;
  surface.rect(box, surface.theme.rule);
  surface.clipped(box, () =>
    surface.rect(axis.band(box, inView(axis.start), inView(axis.stop), 12), surface.theme.muted),
  );
}
