import { h } from "./dom";
import { type Box, CanvasSurface, type Surface, SvgSurface } from "./surface";
import { PRINT, type Theme, watchTheme } from "./theme";

const EXPORT_DENSITY = 3;

/** `onScreen` is false for an export, which should leave out cursors and the like. */
export type Draw = (surface: Surface, bounds: Box, onScreen: boolean) => void;

/** A focusable canvas as wide as its container, redrawn at most once a frame. */
export class Figure {
  readonly canvas: HTMLCanvasElement;
  readonly element: HTMLElement;
  private readonly theme: () => Theme;
  private frame = 0;
  private painted?: Box;
  /** An export may be larger than the screen. The surface is for measuring text. */
  exportBounds = (_ruler: Surface, screen: Box) => screen;

  constructor(
    label: string,
    private readonly draw: Draw,
    private readonly closed: AbortSignal,
  ) {
    this.canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": label });
    this.element = h("div.poe-figure", {}, this.canvas);
    this.theme = watchTheme(this.element, () => this.redraw(), closed);
    const resizes = new ResizeObserver(() => {
      // A figure that set its own height has just been drawn at it.
      const { width, height } = this.bounds(true);
      if (width !== this.painted?.width || height !== this.painted.height) this.paint();
    });
    resizes.observe(this.element);
    closed.addEventListener("abort", () => {
      resizes.disconnect();
      cancelAnimationFrame(this.frame);
      this.canvas.width = 0;
    });
  }

  set height(pixels: number) {
    this.element.style.height = `${pixels}px`;
  }

  redraw(): void {
    if (!this.closed.aborted) this.frame ||= requestAnimationFrame(() => this.paint());
  }

  /** Where a pointer is, in the figure's own pixels. */
  point(event: MouseEvent): [number, number] {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  png(): Promise<Blob> {
    const canvas = h("canvas");
    this.render(
      new CanvasSurface(canvas, this.bounds(false), this.printTheme(), EXPORT_DENSITY),
      false,
    );
    return new Promise((resolve, reject) =>
      canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("Too large for a PNG.")))),
    );
  }

  svg(): Blob {
    const surface = new SvgSurface(this.bounds(false), this.printTheme(), EXPORT_DENSITY);
    this.render(surface, false);
    return new Blob([surface.toString()], { type: "image/svg+xml" });
  }

  private printTheme(): Theme {
    return { ...this.theme(), ...PRINT };
  }

  private bounds(onScreen: boolean): Box {
    const screen = {
      x: 0,
      y: 0,
      width: this.element.clientWidth,
      height: this.element.clientHeight,
    };
    return onScreen ? screen : this.exportBounds(new SvgSurface(screen, this.theme(), 1), screen);
  }

  private paint(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const bounds = this.bounds(true);
    this.painted = bounds;
    if (!bounds.width || !bounds.height) return;
    this.render(new CanvasSurface(this.canvas, bounds, this.theme(), devicePixelRatio), true);
    this.canvas.dataset.painted = "";
  }

  private render(surface: Surface, onScreen: boolean): void {
    const bounds = this.bounds(onScreen);
    surface.rect(bounds, surface.theme.paper);
    this.draw(surface, bounds, onScreen);
  }
}
