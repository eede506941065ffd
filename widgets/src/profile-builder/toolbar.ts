import { dropdown, type Option, segments } from "../shared/controls";
import { h } from "../shared/dom";
import type { Figure } from "../shared/figure";
import type { Shell } from "../shared/shell";
import { type Role, type State, sheetOf } from "./state";

const VIEWS: Option[] = [
  ["samples", "Samples"],
  ["annotation", "Annotation"],
  ["survival", "Survival"],
];

const LISTINGS: Option[] = [
  ["seen", "Profiles seen"],
  ["all", "All profiles"],
];

const GROUPS: Option[] = [
  ["class", "Class"],
  ["profile", "Profile"],
];

const HELP: [string, string][] = [
  ["Click a profile", "Select it and its samples, or let it go"],
  ["Shift + click", "Select a run of profiles"],
  ["Click the probabilities", "Select a sample; with Ctrl or ⌘, add it"],
  ["Click a class", "Select its profiles, to rename or split it"],
  ["Drag a gene, or ‹ ›", "Reorder the genes"],
  ["Arrows", "Move the cursor; with Shift, select"],
  ["Space", "Select the cursor’s profile"],
  ["Enter", "Name the selected profiles"],
  ["Esc", "Clear the selection"],
];

export function buildToolbar(shell: Shell<State>, figure: Figure): void {
  const { kernel } = shell;
  const view = segments("View", VIEWS, (view) => kernel.set({ view }));
  const listing = dropdown("List", (listing) => kernel.set({ listing, page: 0 }));
  const all = VIEWS.map(([value]) => value);
  kernel.watch(["view"], () => view.show(kernel.get("view"), all));
  kernel.watch(["listing"], () => listing.show(LISTINGS, kernel.get("listing")));
  const menus = shell.standardMenus(figure, HELP);
  shell.toolbar.append(view.element, listing.element, h("div.poe-spacer"), ...menus);
}

/** The choices that the current view needs. */
export function choiceBar(shell: Shell<State>): HTMLElement {
  const { kernel } = shell;
  const choice = (role: Role, label: string, view: string) => {
    const list = dropdown(label, (value) => shell.act("_choose_annotation", role, Number(value)));
    kernel.watch(["_offers", "view"], () => {
      const { options, chosen } = kernel.get("_offers")[role] ?? { options: [], chosen: -1 };
      const blank = options.length > 1 ? "Choose…" : "None suitable";
      const names = kernel.get("_names").annotations;
      list.show(
        options.map((at): Option => [String(at), names[at] ?? blank]),
        String(chosen),
      );
      list.field.hidden = kernel.get("view") !== view;
    });
    return list.field;
  };
  const by = dropdown("By", (by) => kernel.set({ by }));
  const element = h(
    "div.poe-bar.poe-pb-bar.poe-pb-choices",
    {},
    choice("annotation", "Against", "annotation"),
    choice("time", "Time", "survival"),
    choice("event", "Event", "survival"),
    by.field,
  );
  kernel.watch(["by", "view", "_sheet"], () => {
    by.show(GROUPS, kernel.get("by"));
    by.field.hidden = kernel.get("view") !== "survival" || !sheetOf(kernel).classes.length;
    element.hidden = kernel.get("view") === "samples" || !sheetOf(kernel).rows.length;
  });
  return element;
}
