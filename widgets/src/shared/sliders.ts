import { h } from "./dom";
import { latestOnly } from "./kernel";
import "./sliders.css";

/** How a slider stands now. */
export interface Reading {
  min: number;
  max: number;
  step: number;
  text: string;
}

/** A row of sliders over numbers that Python holds. During a drag they are ahead of Python. */
export class SliderBank<Name extends string> {
  readonly element = h("div.poe-sliders");
  private ahead: Partial<Record<Name, number>> = {};
  private readonly shows: (() => void)[] = [];

  // One request at a time, so that a fast drag builds no queue.
  private readonly send = latestOnly(async (wanted: Partial<Record<Name, number>>) => {
    await this.tell(wanted);
    if (this.ahead === wanted) this.ahead = {};
    this.show();
  });

  constructor(
    private readonly settled: (name: Name) => number,
    private readonly tell: (wanted: Partial<Record<Name, number>>) => Promise<void>,
  ) {}

  get(name: Name): number {
    return this.ahead[name] ?? this.settled(name);
  }

  move(changes: Partial<Record<Name, number>>): void {
    this.ahead = { ...this.ahead, ...changes };
    this.show();
    this.send(this.ahead);
  }

  show(): void {
    for (const show of this.shows) show();
  }

  add(
    [name, label, meaning]: [name: Name, label: string, meaning: string],
    read: (value: number) => Reading,
    dragged: (value: number) => void,
  ): void {
    const input = h("input", { type: "range", "aria-label": label });
    const output = h("span", { "aria-hidden": "true" });
    input.addEventListener("input", () => dragged(input.valueAsNumber));
    this.shows.push(() => {
      const value = this.get(name);
      const { min, max, step, text } = read(value);
      Object.assign(input, { min, max, step, value });
      input.style.setProperty("--poe-filled", `${(100 * (value - min)) / (max - min)}%`);
      input.ariaValueText = text;
      if (output.textContent !== text) output.textContent = text;
    });
    this.element.append(
      h("label", { title: meaning }, h("span.poe-quiet", {}, label), output, input),
    );
  }
}
