import type { Axis } from "../shared/axis";
import { button } from "../shared/controls";
import { link, selectionNote } from "../shared/display";
import { h } from "../shared/dom";
import type { Shell } from "../shared/shell";
import type { State } from "./state";
import type { View } from "./view";

/** What is selected, and the zoom buttons. */
export function buildFooter(shell: Shell<State>, view: View): void {
  const { kernel } = shell;
  const frame = link("Zoom to selection", () => view.zoomToSelection());
  const selected = selectionNote(kernel, view.selection, "Click or drag to select", frame);

  const recluster = link("Cluster on POE", () => shell.act("_recluster"));
  recluster.title = "The order still comes from the original values";
  kernel.watch(["_offers"], () => {
    recluster.hidden = !kernel.get("_offers").recluster;
  });

  const zoomer = (label: string, axis: Axis) => {
    const noun = label.toLowerCase();
    return h(
      "div.poe-group.poe-zoomer",
      {},
      h("span.poe-quiet", {}, label),
      button(`Zoom out of ${noun}`, () => view.zoom(axis, 0.4), { icon: "minus", bare: true }),
      button(`Zoom in on ${noun}`, () => view.zoom(axis, 2.5), { icon: "plus", bare: true }),
    );
  };
  const showAll = button("Show all", () => view.showAll());
  view.onMoved = () => {
    showAll.disabled = !(view.genes.window ?? view.samples.window);
  };
  view.onMoved();
  shell.footer.append(
    ...[selected, h("div.poe-spacer"), recluster],
    h("div.poe-group", {}, zoomer("Genes", view.genes), zoomer("Samples", view.samples), showAll),
  );
}
