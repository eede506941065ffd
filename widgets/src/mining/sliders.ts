import { format } from "d3-format";
import { decimal } from "../gene/fit";
import { h } from "../shared/dom";
import { latestOnly } from "../shared/kernel";
import type { Shell } from "../shared/shell";
import type { Sliders, State } from "./state";

type Name = keyof Sliders;

const share = format(".1~%");

const SLIDERS: [name: Name, label: string, meaning: string][] = [
  ["under", "Under", "The share of samples in which a seed should be under-expressed"],
  ["over", "Over", "The share of samples in which a seed should be over-expressed"],
  ["sets", "Sets", "How many sets to find"],
  ["size", "Genes a set", "The most genes in a set"],
  ["coherence", "Coherence", "How certain a gene’s own calls must be"],
  ["agreement", "Agreement", "How well a gene must agree with its set’s seed (kappa)"],
];

/** The settings as the user has them, which during a drag is ahead of Python. */
export class Settings {
  readonly element = h("div.poe-sliders");
  /** The largest proportion on the sliders and on the map. */
  readonly reach: number;
  private ahead: Partial<Sliders> = {};
  private readonly shows: (() => void)[] = [];
  private readonly send: (wanted: Partial<Sliders>) => Promise<void>;

  constructor(private readonly shell: Shell<State>) {
    const { kernel } = shell;
    this.reach = Math.max(Math.ceil(kernel.get("_map").highest * 10) / 10, 0.5);
    // One request at a time, so that a fast drag builds no queue.
    this.send = latestOnly(async (wanted) => {
      await shell.attempt(kernel.ask("_move", wanted));
      if (this.ahead === wanted) this.ahead = {};
      this.show();
    });
    this.element.append(...SLIDERS.map((slider) => this.slider(...slider)));
    kernel.watch(
      SLIDERS.map(([name]) => name),
      () => this.show(),
    );
  }

  private get(name: Name): number {
    return this.ahead[name] ?? this.shell.kernel.get(name);
  }

  move(changes: Partial<Sliders>): void {
    this.ahead = { ...this.ahead, ...changes };
    // The two proportions cannot add up to more than all the samples, so one pushes the other.
    const [moved, other]: Name[] = "over" in changes ? ["over", "under"] : ["under", "over"];
    const room = Math.floor(100 * (1 - this.get(moved)) + 1e-9) / 100;
    if (this.get(moved) + this.get(other) > 1) this.ahead[other] = room;
    this.show();
    this.send(this.ahead);
  }

  private show(): void {
    for (const show of this.shows) show();
  }

  private slider(name: Name, label: string, meaning: string): HTMLElement {
    const counts = name === "sets" || name === "size";
    const proportion = name === "under" || name === "over";
    const [min, step] = counts ? [1, 1] : [0, 0.01];
    const text = counts ? String : proportion ? share : decimal;
    let max = proportion ? this.reach : name === "sets" ? 10 : name === "size" ? 25 : 1;
    const input = h("input", { type: "range", min, step, "aria-label": label });
    const output = h("span", { "aria-hidden": "true" });
    input.addEventListener("input", () => this.move({ [name]: input.valueAsNumber }));
    this.shows.push(() => {
      const value = this.get(name);
      max = Math.max(max, value);
      input.max = String(max);
      input.valueAsNumber = value;
      input.style.setProperty("--poe-filled", `${(100 * (value - min)) / (max - min)}%`);
      output.textContent = input.ariaValueText = text(value);
    });
    return h("label", { title: meaning }, h("span.poe-quiet", {}, label), output, input);
  }
}
