import { tickStep } from "d3-array";
import { format } from "d3-format";
import { decimal } from "../gene/fit";
import { h } from "../shared/dom";
import { latestOnly } from "../shared/kernel";
import type { Shell } from "../shared/shell";
import type { Mixture, State } from "./state";
import "../mining/mining.css";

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

/** The six sliders. During a drag they are ahead of Python. */
export function sliders(shell: Shell<State>): HTMLElement {
  const { kernel } = shell;
  let ahead: Partial<Mixture> = {};
  const current = (name: Name) => ahead[name] ?? kernel.get(name);
  const show = () => {
    for (const row of rows) row.show();
  };
  const send = latestOnly(async (wanted: Partial<Mixture>) => {
    await shell.attempt(kernel.ask("_move", wanted));
    if (ahead === wanted) ahead = {};
    show();
  });

  const move = (name: Name, value: number) => {
    ahead = { ...ahead, [name]: value };
    if (name.startsWith("pi")) {
      // One share pushes the other, so that the normal class keeps some.
      const other = name === "pi_over" ? "pi_under" : "pi_over";
      ahead[other] = Math.min(current(other), MOST_PI + PI_STEP - value);
    }
    show();
    send(ahead);
  };

  const rows = SLIDERS.map(([name, label, meaning]) => {
    const input = h("input", { type: "range", "aria-label": label });
    const output = h("span", { "aria-hidden": "true" });
    input.addEventListener("input", () => move(name, input.valueAsNumber));
    return {
      element: h("label", { title: meaning }, h("span.poe-quiet", {}, label), output, input),
      show() {
        const fitted = kernel.get("_scoreboard").parameters;
        const [min, max, step] = rangeOf(name, kernel.get("_gene_fit").limits, fitted);
        const value = current(name);
        Object.assign(input, { min, max, step, value });
        input.style.setProperty("--poe-filled", `${(100 * (value - min)) / (max - min)}%`);
        output.textContent = input.ariaValueText = (name.startsWith("pi") ? share : decimal)(value);
      },
    };
  });
  kernel.watch(["_gene_fit"], show);
  return h("div.poe-sliders", {}, ...rows.map(({ element }) => element));
}

/** The least value, the greatest and the step, which is round whatever the gene's unit. */
function rangeOf(name: Name, [low, high]: [number, number], fitted: Mixture): number[] {
  if (name.startsWith("pi")) return [PI_STEP, MOST_PI, PI_STEP];
  const width = name === "sigma" ? (high - low) / 4 : high - low;
  const step = tickStep(0, width, 200);
  if (name === "mu") return [+(Math.floor(low / step) * step).toPrecision(12), high, step];
  return [step, Math.max(width, fitted[name]), step];
}
