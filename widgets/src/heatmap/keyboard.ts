import type { Axis } from "../shared/axis";
import { adds } from "../shared/selection";
import type { Inspector } from "./inspector";
import { spanning, type View } from "./view";

/** A cursor on the cells, and keys for all that the pointer can do to them. */
export function followKeys(view: View, inspector: Inspector, search: HTMLElement): void {
  const { genes, samples } = view;
  const { canvas } = view.figure;
  const cursor = { genes: -1, samples: -1 };
  let anchor = { ...cursor };

  const region = (from = cursor) => ({
    genes: spanning(from.genes, cursor.genes),
    samples: spanning(from.samples, cursor.samples),
  });

  /** A cursor that is out of view starts again, on the selection if that is in view. */
  const settle = (): boolean => {
    let moved = false;
    for (const key of ["genes", "samples"] as const) {
      const [first, end] = view[key].visible;
      const inView = (place: number) => place >= first && place < end;
      if (inView(cursor[key])) continue;
      cursor[key] = anchor[key] = view.selected[key].find(inView) ?? first;
      moved = true;
    }
    return moved;
  };

  const showCursor = () => {
    const box = view.layout?.columns.at(-1)?.matrix;
    if (!box) return;
    view.setHighlight(region());
    const [x, y] = [samples.scale(box)(cursor.samples + 1), genes.scale(box)(cursor.genes + 1)];
    inspector.show(x, y, cursor.genes, cursor.samples);
  };

  const move = (key: "genes" | "samples", places: number, extend: boolean) => {
    if (!settle() || Math.abs(places) > 1) {
      cursor[key] = Math.max(0, Math.min(cursor[key] + places, view[key].count - 1));
    }
    view[key].reveal(cursor[key]);
    view.moved();
    if (extend) view.select(region(anchor), false);
    else anchor = { ...cursor };
    showCursor();
  };

  const zoom = (axis: Axis, factor: number) => {
    settle();
    axis.zoom(factor, (axis.vertical ? cursor.genes : cursor.samples) + 0.5);
    view.moved();
    showCursor();
  };

  const select = (keys: ("genes" | "samples")[], toggle: boolean) => {
    settle();
    view.select(Object.fromEntries(keys.map((key) => [key, region()[key]])), toggle);
    showCursor();
  };

  const hideCursor = () => {
    inspector.hide();
    view.setHighlight();
  };

  const actions: Record<string, (shift: boolean) => void> = {
    ArrowUp: (shift) => move("genes", -1, shift),
    ArrowDown: (shift) => move("genes", 1, shift),
    ArrowLeft: (shift) => move("samples", -1, shift),
    ArrowRight: (shift) => move("samples", 1, shift),
    PageUp: (shift) => move("genes", -Math.ceil(genes.span), shift),
    PageDown: (shift) => move("genes", Math.ceil(genes.span), shift),
    Home: (shift) => move("samples", -samples.count, shift),
    End: (shift) => move("samples", samples.count, shift),
    Enter: () => select(["genes", "samples"], false),
    g: () => select(["genes"], true),
    s: () => select(["samples"], true),
    "+": () => zoom(genes, 2),
    "=": () => zoom(genes, 2),
    "-": () => zoom(genes, 0.5),
    "]": () => zoom(samples, 2),
    "[": () => zoom(samples, 0.5),
    "0": () => {
      view.showAll();
      hideCursor();
    },
    "/": () => search.focus(),
    Escape: () => {
      view.selection.clear();
      hideCursor();
    },
  };

  canvas.addEventListener("keydown", (event) => {
    // Windows reports AltGr, which many keyboards need for brackets, as Ctrl and Alt.
    if (!Object.hasOwn(actions, event.key) || (adds(event) && !event.altKey)) return;
    event.preventDefault();
    actions[event.key](event.shiftKey);
  });
  canvas.addEventListener("blur", hideCursor);
  canvas.addEventListener("focus", () => {
    // The cursor resumes from whatever was last found or clicked.
    cursor.genes = cursor.samples = -1;
    anchor = { ...cursor };
  });
}
