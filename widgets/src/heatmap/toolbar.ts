import { button, dropdown, menu, type Option, segments } from "../shared/controls";
import { displayMenu } from "../shared/display";
import { h } from "../shared/dom";
import type { Shell } from "../shared/shell";
import type { State } from "./state";
import type { View } from "./view";

const SCALES: Option[] = [
  ["original", "Original"],
  ["denoised", "Denoised"],
  ["poe", "POE"],
];

const HELP: [string, string][] = [
  ["Wheel, after a click", "Zoom the genes; with Shift, the samples"],
  ["Drag", "Select a block, or pan when zoomed in"],
  ["Shift + drag", "Select a block"],
  ["Click", "Select a cell, name, branch or group"],
  ["Ctrl or ⌘ + click", "Add to the selection, or take away"],
  ["Double-click, or 0", "Show everything"],
  ["Arrows", "Move the cursor; with Shift, select"],
  ["Enter", "Select the cursor’s cell"],
  ["G, S", "Add or remove its gene, its sample"],
  ["+ and −, ] and [", "Zoom the genes, the samples"],
  ["/", "Find a gene"],
  ["Esc", "Clear the selection"],
];

export function buildToolbar(shell: Shell<State>, view: View, search: HTMLElement): void {
  const { kernel } = shell;
  const scale = segments("Scale", SCALES, (scale) => {
    // Choosing the scale that is on the left swaps the two.
    const beside = kernel.get("beside");
    kernel.set({ scale, beside: beside === scale ? kernel.get("scale") : beside });
  });
  const replay = button("Replay", () => shell.act("replay"), {
    icon: "replay",
    title: "Watch the fit again, sweep by sweep",
  });
  kernel.watch(["scale", "_offers"], () => {
    const offers = kernel.get("_offers");
    const chosen = kernel.get("scale");
    scale.show(offers.scales.includes(chosen) ? chosen : "original", offers.scales);
    replay.hidden = !offers.replay;
  });
  shell.toolbar.append(
    ...[scale.element, search, replay, h("div.poe-spacer")],
    ...[orderMenu(shell, view), displayMenu(kernel, besideField(shell))],
    ...shell.standardMenus(view.figure, HELP),
  );
}

function orderMenu(shell: Shell<State>, view: View): HTMLElement {
  const { kernel } = shell;
  const names = kernel.get("_names");
  const genes = dropdown("Genes", (gene_order) => kernel.set({ gene_order }));
  const samples = dropdown("Samples", (value) => {
    const [kind, place] = value.split(" ");
    shell.act("_order_samples", kind, Number(place));
  });
  const hint = h("p.poe-quiet.poe-hint", {}, "Select a gene to order the samples by it.");
  kernel.watch(["gene_order", "_axes", "selected_genes"], () => {
    const current = kernel.get("_axes").sampleOrder;
    const [kind, place] = current.split(" ");
    const candidates = new Set(view.selection.genes.slice(0, 8));
    if (kind === "gene") candidates.add(Number(place));
    hint.hidden = candidates.size > 0;
    genes.show(
      [
        ["clustered", "Clustered"],
        ["given", "As given"],
      ],
      kernel.get("gene_order"),
    );
    samples.show(
      [
        ["clustered -1", "Clustered"],
        ["given -1", "As given"],
        ...[...candidates].map((gene): Option => [`gene ${gene}`, `By gene ${names.genes[gene]}`]),
        ...names.annotations.map((name, index): Option => [`annotation ${index}`, `By ${name}`]),
      ],
      current,
    );
  });
  return menu("Order", { icon: "order" }, [genes.field, samples.field, hint]).element;
}

function besideField({ kernel }: Shell<State>): HTMLElement {
  const beside = dropdown("Side by side", (value) => kernel.set({ beside: value || null }));
  kernel.watch(["beside", "scale", "_offers"], () => {
    const current = kernel.get("beside") ?? "";
    const offered = (scale: string) =>
      kernel.get("_offers").scales.includes(scale) && scale !== kernel.get("scale");
    const others = SCALES.filter(([scale]) => offered(scale) || scale === current);
    beside.show([["", "Off"], ...others], current);
    beside.field.hidden = others.length === 0;
  });
  return beside.field;
}
