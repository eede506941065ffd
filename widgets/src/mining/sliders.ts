import { format } from "d3-format";
import { decimal } from "../gene/fit";
import type { Shell } from "../shared/shell";
import { type Reading, SliderBank } from "../shared/sliders";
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

/** The settings as the user has them, by the sliders or by the map. */
export class Settings {
  readonly element: HTMLElement;
  /** The largest proportion on the sliders and on the map. */
  readonly reach: number;
  private readonly bank: SliderBank<Name>;

  constructor(shell: Shell<State>) {
    const { kernel } = shell;
    this.reach = Math.max(Math.ceil(kernel.get("_map").highest * 10) / 10, 0.5);
    this.bank = new SliderBank(
      (name) => kernel.get(name),
      (wanted) => shell.attempt(kernel.ask("_move", wanted)),
    );
    this.element = this.bank.element;
    for (const slider of SLIDERS) {
      const [name] = slider;
      this.bank.add(slider, this.reader(name), (value) => this.move({ [name]: value }));
    }
    kernel.watch(
      SLIDERS.map(([name]) => name),
      () => this.bank.show(),
    );
  }

  move(changes: Partial<Sliders>): void {
    const wanted = (name: Name) => changes[name] ?? this.bank.get(name);
    // The two proportions cannot add up to more than all the samples, so one pushes the other.
    const [moved, other]: Name[] = "over" in changes ? ["over", "under"] : ["under", "over"];
    const room = Math.floor(100 * (1 - wanted(moved)) + 1e-9) / 100;
    this.bank.move(wanted(moved) + wanted(other) > 1 ? { ...changes, [other]: room } : changes);
  }

  private reader(name: Name): (value: number) => Reading {
    const counts = name === "sets" || name === "size";
    const proportion = name === "under" || name === "over";
    const [min, step] = counts ? [1, 1] : [0, 0.01];
    const text = counts ? String : proportion ? share : decimal;
    let max = proportion ? this.reach : name === "sets" ? 10 : name === "size" ? 25 : 1;
    return (value) => {
      max = Math.max(max, value);
      return { min, max, step, text: text(value) };
    };
  }
}
