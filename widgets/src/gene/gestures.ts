import type { Figure } from "../shared/figure";

const LEAST_DRAG = 4;

export type Point = [x: number, y: number];

export interface Gestures {
  /** No point once the pointer has left. */
  hover(point?: Point): void;
  click(point: Point, event: PointerEvent): void;
  drag(from: Point, to: Point): void;
  /** No event if the browser cancelled the drag. */
  drop(from: Point, to: Point, event?: PointerEvent): void;
  /** Whether the key meant something. */
  key(event: KeyboardEvent): boolean;
}

/** Turn a figure's pointer and key events into gestures. */
export function follow(figure: Figure, on: Gestures): void {
  const { canvas } = figure;
  let pressed: Point | undefined;
  let dragging = false;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    [pressed, dragging] = [figure.point(event), false];
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const point = figure.point(event);
    if (!pressed) return on.hover(point);
    dragging ||= Math.hypot(point[0] - pressed[0], point[1] - pressed[1]) >= LEAST_DRAG;
    if (dragging) on.drag(pressed, point);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed && dragging) on.drop(pressed, figure.point(event), event);
    else if (pressed) on.click(pressed, event);
    pressed = undefined;
  });
  canvas.addEventListener("pointercancel", () => {
    if (pressed) on.drop(pressed, pressed);
    pressed = undefined;
  });
  for (const name of ["pointerleave", "blur"]) canvas.addEventListener(name, () => on.hover());
  canvas.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && on.key(event)) event.preventDefault();
  });
}
