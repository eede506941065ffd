import { runBar } from "../shared/run-bar";
import { geneSearch } from "../shared/search";
import { defineWidget } from "../shared/shell";
import { buildFooter } from "./footer";
import { Inspector } from "./inspector";
import { followKeys } from "./keyboard";
import { followPointer } from "./pointer";
import type { State } from "./state";
import { buildToolbar } from "./toolbar";
import { View } from "./view";
import "./heatmap.css";

export default defineWidget<State>("heatmap", (shell) => {
  const { kernel } = shell;
  const view = new View(kernel);
  const inspector = new Inspector(view);
  const search = geneSearch(
    kernel.get("_names"),
    (gene) => {
      view.selection.pick({ genes: [gene] });
      view.zoomToSelection([view.genes]);
      view.figure.canvas.focus({ preventScroll: true });
    },
    (gene) => view.genes.placeOf(gene) !== undefined,
  );
  const run = runBar((...order) => shell.act("_control_run", ...order));
  kernel.watch(["_run_status"], () => run.show(kernel.get("_run_status")));

  buildToolbar(shell, view, search.element);
  shell.body.append(run.element, view.figure.element);
  buildFooter(shell, view);
  followPointer(view, inspector);
  followKeys(view, inspector, search.input);
});
