import { adds } from "../shared/selection";
import { type Box, contains } from "../shared/surface";
import { samplesWith, TRACK_STEP } from "../shared/tracks";
import type { Inspector } from "./inspector";
import { type Region, spanning, type View } from "./view";

const CLICK_SLOP = 4;

/** What lies under the pointer. */
interface Target {
  /** The box that places are measured along. */
  box: Box;
  /** Which axes a drag or the wheel acts on here. */
  axes: ("genes" | "samples")[];
  /** What a click selects, where that is more than the pointer's own place. */
  branch?: Region;
  group?: number[];
}

interface Drag {
  target: Target;
  from: [number, number];
  /** Where the drag began, as fractional places. */
  gripped: { genes: number; samples: number };
  pans: boolean;
  moved: boolean;
}

/** Hovering, clicking, dragging and the wheel. */
export function followPointer(view: View, inspector: Inspector): void {
  const { canvas } = view.figure;
  let drag: Drag | undefined;

  const under = (box: Box, x: number, y: number) => ({
    genes: view.genes.scale(box).invert(y),
    samples: view.samples.scale(box).invert(x),
  });
  const swept = ({ box, axes }: Target, from: [number, number], to = from): Region =>
    Object.fromEntries(
      axes.map((key) => [
        key,
        spanning(view[key].placeAt(box, ...from), view[key].placeAt(box, ...to)),
      ]),
    );
  const rest = () => {
    inspector.hide();
    view.setHighlight();
  };

  const hover = (x: number, y: number) => {
    const target = targetAt(view, x, y);
    canvas.style.cursor = !target ? "" : target.axes.length === 2 ? "crosshair" : "pointer";
    if (!target?.axes.length) return rest();
    const region = swept(target, [x, y]);
    view.setHighlight(target.branch ?? region);
    if (target.branch) inspector.hide();
    else inspector.show(x, y, region.genes?.[0], region.samples?.[0]);
  };

  canvas.addEventListener("pointerdown", (event) => {
    const from = view.figure.point(event);
    const target = targetAt(view, ...from);
    if (event.button !== 0 || !target) return;
    canvas.setPointerCapture(event.pointerId);
    const zoomed = Boolean(view.genes.window ?? view.samples.window);
    const pans = target.axes.length === 2 && zoomed && !event.shiftKey && !adds(event);
    drag = { target, from, gripped: under(target.box, ...from), pans, moved: false };
  });

  canvas.addEventListener("pointermove", (event) => {
    const [x, y] = view.figure.point(event);
    if (!drag) return hover(x, y);
    drag.moved ||= Math.hypot(x - drag.from[0], y - drag.from[1]) > CLICK_SLOP;
    if (!drag.moved || !drag.target.axes.length) return;
    inspector.hide();
    if (!drag.pans) return view.setHighlight(swept(drag.target, drag.from, [x, y]));
    const now = under(drag.target.box, x, y);
    for (const key of drag.target.axes) view[key].pan(drag.gripped[key] - now[key]);
    canvas.style.cursor = "grabbing";
    view.setHighlight();
    view.moved();
  });

  canvas.addEventListener("pointerup", (event) => {
    if (!drag) return;
    const { target, from, moved, pans } = drag;
    const to = view.figure.point(event);
    drag = undefined;
    if (!moved && target.group) view.selection.pick({ samples: target.group }, adds(event));
    else if (!moved) view.select(target.branch ?? swept(target, from), adds(event));
    else if (!pans) view.select(swept(target, from, to), adds(event));
    hover(...to);
  });

  canvas.addEventListener("pointercancel", () => {
    drag = undefined;
  });
  canvas.addEventListener("pointerleave", rest);
  canvas.addEventListener("dblclick", () => view.showAll());
  // The notebook would take Shift-click as a selection of cells, and keep the focus.
  canvas.addEventListener("mousedown", (event) => {
    event.preventDefault();
    canvas.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
  });

  const zoomByWheel = (event: WheelEvent) => {
    const [x, y] = view.figure.point(event);
    const target = targetAt(view, x, y);
    // Until the figure is clicked, the wheel scrolls the notebook. A pinch comes with ctrlKey.
    if (!target?.axes.length || !(adds(event) || canvas.matches(":focus"))) return;
    event.preventDefault();
    const key = event.shiftKey && target.axes.length === 2 ? "samples" : target.axes[0];
    const pixels = (event.deltaY || event.deltaX) * (event.deltaMode ? 25 : 1);
    const doublings = Math.max(-0.6, Math.min(-pixels * (event.ctrlKey ? 0.02 : 0.005), 0.6));
    view[key].zoom(2 ** doublings, under(target.box, x, y)[key]);
    rest();
    view.moved();
  };
  canvas.addEventListener("wheel", zoomByWheel, { passive: false });
}

function targetAt(view: View, x: number, y: number): Target | undefined {
  if (!view.layout) return undefined;
  const { columns, geneTree, geneLabels } = view.layout;
  const over = (box: Box) => contains(box, x, y);
  for (const { matrix, labels, tracks, tree } of columns) {
    if (over(matrix)) return { box: matrix, axes: ["genes", "samples"] };
    if (over(labels)) return { box: labels, axes: ["samples"] };
    if (over(tree)) {
      const branch = { samples: view.sampleTree?.branchAt(tree, x, y) };
      return { box: tree, axes: ["samples"], branch };
    }
    if (over(tracks)) {
      const track = view.kernel.get("_tracks")[Math.floor((y - tracks.y) / TRACK_STEP)];
      const label = track.labels[view.samples.order[view.samples.placeAt(tracks, x, y)]];
      return { box: tracks, axes: ["samples"], group: samplesWith(track, label) };
    }
  }
  if (over(geneLabels)) return { box: geneLabels, axes: ["genes"] };
  if (over(geneTree)) {
    const branch = { genes: view.geneTree?.branchAt(geneTree, x, y) };
    return { box: geneTree, axes: ["genes"], branch };
  }
  const entry = view.legendEntries.find(({ box }) => over(box));
  return entry && { box: entry.box, axes: [], group: samplesWith(entry.track, entry.label) };
}
