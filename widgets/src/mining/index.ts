import { densityField } from "../gene/density-field";
import { dropdown, type Option } from "../shared/controls";
import { displayMenu } from "../shared/display";
import { geneSearch } from "../shared/search";
import { defineWidget } from "../shared/shell";
import { buildFooter, chosenGenes, overlayButtons } from "./actions";
import { followGestures } from "./pointing";
import { Settings } from "./sliders";
import type { State } from "./state";
import { View } from "./view";
import "./mining.css";

const ORDERS: Option[] = [
  ["own", "Each set’s own"],
  ["shared", "One for all sets"],
];

const HELP: [string, string][] = [
  ["Click or drag on the map", "Look for genes with those proportions"],
  ["Click a gene", "See its fit"],
  ["Click its circle", "Choose it for the profile"],
  ["Pin, Drop", "Keep a set, or pass over it"],
  ["Reseed", "Grow the set again from the clicked gene"],
  ["Drag across a set", "Select samples; Ctrl or ⌘ adds"],
  ["Arrows", "Move through genes and samples"],
  ["Enter", "Choose the gene for the profile"],
  ["G, S", "Select the gene, the sample"],
  ["/", "Find a gene"],
  ["Esc", "Clear the selection"],
  ["score", "How well a gene fits the proportions; 0 is best"],
  ["coher.", "Coherence: how certain its calls are"],
  ["agree.", "Agreement with the seed, which is in bold"],
];

export default defineWidget<State>("mining", (shell) => {
  const { kernel } = shell;
  const settings = new Settings(shell);
  const view = new View(kernel, settings);
  const search = geneSearch(kernel.get("_names"), (gene) => kernel.set({ gene }));
  const order = dropdown("Sample order", (value) =>
    kernel.set({ shared_order: value === "shared" }),
  );
  kernel.watch(["shared_order"], () =>
    order.show(ORDERS, kernel.get("shared_order") ? "shared" : "own"),
  );

  shell.toolbar.append(
    ...[
      search.element,
      chosenGenes(shell, view),
      displayMenu(kernel, order.field, densityField(kernel)),
    ],
    ...shell.standardMenus(view.figure, HELP),
  );
  shell.body.append(settings.element, view.figure.element);
  overlayButtons(shell, view);
  buildFooter(shell, view);
  followGestures(view, search.input);
  shell.body.addEventListener("pointerdown", () => view.hold(true));
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => view.hold(false), { signal: kernel.closed, capture: true });
  }
});
