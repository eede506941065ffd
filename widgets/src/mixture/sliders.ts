import { tickStep } from "d3-array";
import { format } from "d3-format";
import { decimal } from "../gene/fit";
import type { Shell } from "../shared/shell";
import { SliderBank } from "../shared/sliders";
import type { Mixture, State } from "./state";

type Name = keyof Mixture;

const PI_STEP = 0.005;
const MOST_PI = 0.95;
const share = format(".1%");

const SLIDERS: [name: Name, label: string, meaning: string][] = [
  ["pi_under", "π⁻ share", "The share of samples that are under-expressed"],
  ["kappa_under", "κ⁻ reach", "How far below μ the under-expressed values spread"],
  ["mu", "μ level", "The centre of the normal class"],
  ["sigma", "σ noise", "The standard deviation of the normal class"],
  ["pi_over", "π⁺ share", "The share of samples that are over-expressed"],
  ["kappa_over", "κ⁺ reach", "How far above μ the over-expressed values spread"],
];

/** The six sliders. */
export function sliders(shell: Shell<State>): HTMLElement {
  const { kernel } = shell;
  const bank = new SliderBank<Name>(
    (name) => kernel.get(name),
    (wanted) => shell.attempt(kernel.ask("_move", wanted)),
  );
  for (const slider of SLIDERS) {
    const [name] = slider;
    const isShare = name.startsWith("pi");
    const read = (value: number) => {
      const fitted = kernel.get("_scoreboard").parameters;
      const [min, max, step] = rangeOf(name, kernel.get("_gene_fit").limits, fitted);
      return { min, max, step, text: (isShare ? share : decimal)(value) };
    };
    bank.add(slider, read, (value) => {
      // One share pushes the other, so that the normal class keeps some.
      const other = name === "pi_over" ? "pi_under" : "pi_over";
      const pushed = isShare && { [other]: Math.min(bank.get(other), MOST_PI + PI_STEP - value) };
      bank.move({ [name]: value, ...pushed });
    });
  }
  kernel.watch(["_gene_fit"], () => bank.show());
  return bank.element;
}

/** The least value, the greatest and the step, which is round whatever the gene's unit. */
function rangeOf(name: Name, [low, high]: [number, number], fitted: Mixture): number[] {
  if (name.startsWith("pi")) return [PI_STEP, MOST_PI, PI_STEP];
  const width = name === "sigma" ? (high - low) / 4 : high - low;
  const step = tickStep(0, width, 200);
  if (name === "mu") return [+(Math.floor(low / step) * step).toPrecision(12), high, step];
  return [step, Math.max(width, fitted[name]), step];
}
