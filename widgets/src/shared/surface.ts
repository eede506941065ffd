import { h, svg } from "./dom";
import type { Theme } from "./theme";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function contains(box: Box, x: number, y: number): boolean {
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

export interface TextStyle {
  colour?: string;
  align?: "start" | "center" | "end";
  size?: number;
  bold?: boolean;
  /** Runs down the page. */
  turned?: boolean;
  /** Longer text is cut, with an ellipsis: a single word in its middle, a phrase at its end. */
  room?: number;
}

const ruler = h("canvas").getContext("2d") as CanvasRenderingContext2D;

/** What figures are drawn on, so that the screen, PNG and SVG share one drawing routine. */
export abstract class Surface {
  /** @param density Device pixels for each CSS pixel. */
  constructor(
    readonly theme: Theme,
    readonly density: number,
  ) {}

  abstract rect(box: Box, colour: string): void;
  /** Stroke SVG path data. */
  abstract stroke(path: string, colour: string, width?: number): void;
  /** Fill SVG path data. */
  abstract fill(path: string, colour: string): void;
  /** Stretch a picture over the box, without smoothing. */
  abstract image(source: HTMLCanvasElement, box: Box): void;
  abstract clipped(box: Box, draw: () => void): void;
  protected abstract write(text: string, x: number, y: number, style: TextStyle): void;

  /** One line of text, centred on y. */
  text(text: string, x: number, y: number, style: TextStyle = {}): void {
    // XML cannot hold control characters.
    let shown = text.replace(/\p{Cc}/gu, " ");
    const room = style.room ?? Infinity;
    if (room < Infinity && this.measure(shown, style) > room) {
      const letters = [...shown];
      // Ids differ at their ends, where a phrase says most at its start.
      const endShare = shown.includes(" ") ? 0 : 0.6;
      let kept = Math.min(letters.length, 120);
      do {
        const end = Math.round(--kept * endShare);
        shown = [...letters.slice(0, kept - end), "…", ...letters.slice(letters.length - end)].join(
          "",
        );
      } while (kept > 0 && this.measure(shown, style) > room);
    }
    this.write(shown, x, y, style);
  }

  measure(text: string, style: TextStyle = {}): number {
    ruler.font = this.font(style);
    return ruler.measureText(text).width;
  }

  outline({ x, y, width, height }: Box, colour: string, lineWidth = 1): void {
    this.stroke(`M${x},${y}h${width}v${height}h${-width}z`, colour, lineWidth);
  }

  protected font({ size = 11, bold }: TextStyle): string {
    return `${bold ? 600 : 400} ${size}px ${this.theme.font}`;
  }
}

export class CanvasSurface extends Surface {
  private readonly pen: CanvasRenderingContext2D;

  constructor(canvas: HTMLCanvasElement, { width, height }: Box, theme: Theme, density: number) {
    super(theme, density);
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== across) canvas.width = across;
    if (canvas.height !== down) canvas.height = down;
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.pen.setTransform(density, 0, 0, density, 0, 0);
    this.pen.imageSmoothingEnabled = false;
    this.pen.textBaseline = "middle";
  }

  rect({ x, y, width, height }: Box, colour: string): void {
    // Edges on whole device pixels, or neighbours would show seams.
    const snap = (value: number) => Math.round(value * this.density) / this.density;
    this.pen.fillStyle = colour;
    this.pen.fillRect(snap(x), snap(y), snap(x + width) - snap(x), snap(y + height) - snap(y));
  }

  stroke(path: string, colour: string, width = 1): void {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = width;
    this.pen.stroke(new Path2D(path));
  }

  fill(path: string, colour: string): void {
    this.pen.fillStyle = colour;
    this.pen.fill(new Path2D(path));
  }

  image(source: HTMLCanvasElement, { x, y, width, height }: Box): void {
    this.pen.drawImage(source, x, y, width, height);
  }

  clipped({ x, y, width, height }: Box, draw: () => void): void {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(x, y, width, height);
    this.pen.clip();
    draw();
    this.pen.restore();
  }

  protected write(text: string, x: number, y: number, style: TextStyle): void {
    this.pen.font = this.font(style);
    this.pen.fillStyle = style.colour ?? this.theme.ink;
    this.pen.textAlign = style.align ?? "start";
    if (style.turned) {
      this.pen.save();
      this.pen.translate(x, y);
      this.pen.rotate(Math.PI / 2);
      this.pen.fillText(text, 0, 0);
      this.pen.restore();
    } else this.pen.fillText(text, x, y);
  }
}

export class SvgSurface extends Surface {
  private readonly root: SVGElement;
  private parent: SVGElement;
  private clips = 0;

  constructor({ width, height }: Box, theme: Theme, density: number) {
    super(theme, density);
    const viewBox = `0 0 ${width} ${height}`;
    this.root = this.parent = svg("svg", { width, height, viewBox, "font-family": theme.font });
  }

  toString(): string {
    return new XMLSerializer().serializeToString(this.root);
  }

  rect(box: Box, fill: string): void {
    this.parent.append(svg("rect", { ...box, fill, "shape-rendering": "crispEdges" }));
  }

  stroke(d: string, stroke: string, width = 1): void {
    this.parent.append(svg("path", { d, stroke, "stroke-width": width, fill: "none" }));
  }

  fill(d: string, fill: string): void {
    this.parent.append(svg("path", { d, fill }));
  }

  image(source: HTMLCanvasElement, box: Box): void {
    const crisp = { "image-rendering": "optimizeSpeed", style: "image-rendering:pixelated" };
    const href = source.toDataURL();
    this.parent.append(svg("image", { ...box, ...crisp, href, preserveAspectRatio: "none" }));
  }

  clipped(box: Box, draw: () => void): void {
    const [outer, id] = [this.parent, `clip${this.clips++}`];
    const clip = svg("clipPath", { id });
    clip.append(svg("rect", { ...box }));
    this.parent = svg("g", { "clip-path": `url(#${id})` });
    outer.append(clip, this.parent);
    draw();
    this.parent = outer;
  }

  protected write(text: string, x: number, y: number, style: TextStyle): void {
    const element = svg("text", {
      transform: `translate(${x},${y})${style.turned ? " rotate(90)" : ""}`,
      dy: "0.35em",
      fill: style.colour ?? this.theme.ink,
      "font-size": style.size ?? 11,
      "font-weight": style.bold ? 600 : undefined,
      "text-anchor": style.align === "center" ? "middle" : style.align,
    });
    element.textContent = text;
    this.parent.append(element);
  }
}
