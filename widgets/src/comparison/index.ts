import { descending, range } from "d3-array";
import { format } from "d3-format";
import { button, dropdown, type Option, segments } from "../shared/controls";
import { fill, h } from "../shared/dom";
import { latestOnly } from "../shared/kernel";
import { geneSearch } from "../shared/search";
import { defineWidget, type Shell } from "../shared/shell";
import { counted, whole } from "../shared/text";
import type { State } from "./state";
import { View } from "./view";
import "./comparison.css";

const BEFORE: Option[] = [
  ["original", "Original"],
  ["z_score", "Z-scores"],
  ["separate", "Separate POE"],
];

const HELP: [string, string][] = [
  ["Slider", "Keep the genes whose integrative correlation reaches this"],
  ["Click, or drag", "Select samples, or a group in the legend"],
  ["Ctrl or ⌘ + click", "Add to the selection, or take away"],
  ["Arrows", "Move the cursor along a study, or to another"],
  ["Enter, S", "Add or remove its sample, its study"],
  ["Page Up, Page Down", "The next more, or less, reproducible gene"],
  ["/", "Find a gene"],
  ["Esc", "Clear the selection"],
];

export default defineWidget<State>("comparison", (shell) => {
  const { kernel } = shell;
  const view = new View(kernel);
  const search = geneSearch(kernel.get("_names"), (gene) => shell.act("_choose", gene));
  const before = segments("Scale before combining", BEFORE, (before) => kernel.set({ before }));
  kernel.watch(["before"], () =>
    before.show(
      kernel.get("before"),
      BEFORE.map(([scale]) => scale),
    ),
  );
  shell.toolbar.append(
    ...[before.element, search.element, colourChoice(shell), h("div.poe-spacer")],
    ...shell.standardMenus(view.figure, HELP),
  );
  shell.body.append(thresholdBar(shell), view.figure.element, caseMix(shell));

  const summary = h("span.poe-quiet");
  const clear = button("Clear", () => view.selection.pick({ samples: [] }));
  kernel.watch(["selected_samples"], () => {
    const { length } = view.selection.samples;
    const all = counted(kernel.get("_names").samples?.length ?? 0, "sample");
    summary.textContent = length ? `${whole(length)} of ${all} selected` : all;
    clear.hidden = !length;
  });
  const step = geneStepper(shell);
  shell.footer.append(
    ...[summary, clear, h("div.poe-spacer"), h("span.poe-quiet.poe-wide", {}, "Next gene:")],
    button("More reproducible", () => step(-1)),
    button("Less reproducible", () => step(1)),
  );
  view.figure.canvas.addEventListener("keydown", (event) => {
    if (event.key === "/") search.input.focus();
    else if (event.key === "PageUp" || event.key === "PageDown") {
      step(event.key === "PageUp" ? -1 : 1);
    } else return;
    event.preventDefault();
  });
});

function colourChoice({ kernel }: Shell<State>): HTMLElement {
  const choice = dropdown("Colour by", (name) =>
    kernel.set({ tracks: name ? [Number(name)] : [] }),
  );
  const names = kernel.get("_names").annotations;
  const options = names.map((name, index): Option => [String(index), `Colour by ${name}`]);
  kernel.watch(["tracks"], () =>
    choice.show([...options, ["", "No colour"]], String(kernel.get("tracks")[0] ?? "")),
  );
  return choice.element;
}

function thresholdBar(shell: Shell<State>): HTMLElement {
  const { kernel } = shell;
  const { range: ends, correlations } = kernel.get("_studies");
  const label = "Reproducibility threshold";
  const slider = h("input", { type: "range", step: 0.01, "aria-label": label });
  const [value, kept] = [h("output"), h("span.poe-quiet")];
  let sliding = 0;
  const show = (threshold: number) => {
    // Python may set a threshold beyond the usual range.
    slider.min = String(Math.min(ends[0], Math.floor(threshold * 100) / 100));
    slider.max = String(Math.max(ends[1], threshold));
    slider.value = String(threshold);
    value.textContent = format(".2f")(threshold);
  };
  const send = latestOnly(async (threshold: number) => {
    sliding++;
    await shell.attempt(kernel.ask("_slide", threshold));
    sliding--;
  });
  slider.addEventListener("input", () => {
    value.textContent = format(".2f")(slider.valueAsNumber);
    send(slider.valueAsNumber);
  });
  // An answer to an earlier position must not pull the handle back.
  kernel.watch(["threshold"], () => sliding || show(kernel.get("threshold")));
  kernel.watch(["_mixing_panel"], () => {
    const genes = counted(correlations.length, "gene");
    kept.textContent = `keeps ${whole(kernel.get("_mixing_panel").kept)} of ${genes}`;
  });
  return h("div.poe-threshold", {}, h("span", {}, label), slider, value, kept);
}

function caseMix({ kernel }: Shell<State>): HTMLElement {
  const notes = kernel.get("_studies").caseMix;
  const element = h("div.poe-case-mix", { role: "note", hidden: !notes.length });
  const advice = "Studies with different patients should not mix fully.";
  fill(
    element,
    h("strong", {}, "Case mix: "),
    `${notes.join("; ")}. `,
    h("span.poe-quiet", {}, advice),
  );
  return element;
}

/** Moves so many places down the ranking of the genes by reproducibility. */
function geneStepper(shell: Shell<State>): (places: number) => void {
  const { correlations } = shell.kernel.get("_studies");
  const ranking = range(correlations.length).sort((a, b) =>
    descending(correlations[a] ?? -1, correlations[b] ?? -1),
  );
  return (places) => {
    const next = ranking[ranking.indexOf(shell.kernel.get("_gene_panel").position) + places];
    if (next !== undefined) shell.act("_choose", next);
  };
}
