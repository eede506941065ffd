import { button, checkbox, dropdown, menu, type Option } from "./controls";
import { h } from "./dom";
import type { Kernel } from "./kernel";
import type { Selection } from "./selection";
import type { LabelledState } from "./state";
import "./display.css";

type Line = Pick<Kernel<LabelledState>, "get" | "set" | "watch">;

const PALETTES: Option[] = [
  ["blue-red", "Blue and red"],
  ["green-red", "Classic green and red"],
];

/** The Display menu, with a widget's own fields first. */
export function displayMenu(kernel: Line, ...own: HTMLElement[]): HTMLElement {
  const palette = dropdown("Colours", (palette) => kernel.set({ palette }));
  kernel.watch(["palette"], () => palette.show(PALETTES, kernel.get("palette")));
  const boxes = kernel.get("_names").annotations.map((name, track) => {
    const box = checkbox(name, (on) => {
      const others = kernel.get("tracks").filter((other) => other !== track);
      kernel.set({ tracks: on ? [...others, track] : others });
    });
    kernel.watch(["tracks"], () => {
      box.input.checked = kernel.get("tracks").includes(track);
    });
    return box.element;
  });
  const group = { role: "group", "aria-label": "Annotations", hidden: !boxes.length };
  const tracks = h(
    "div.poe-field.poe-boxes",
    group,
    h("span", {}, "Annotations"),
    h("div", {}, ...boxes),
  );
  return menu("Display", { icon: "sliders" }, [...own, palette.field, tracks]).element;
}

/** A button that reads as a link. */
export function link(label: string, pressed: () => void): HTMLButtonElement {
  const element = button(label, pressed);
  element.classList.add("poe-action");
  return element;
}

/** What is selected, with any `own` actions on it and a way to clear it. */
export function selectionNote(
  kernel: Line,
  selection: Selection,
  hint: string,
  ...own: HTMLElement[]
): HTMLElement {
  const text = h("span.poe-note", { "aria-live": "polite" });
  const actions = [...own, link("Clear", () => selection.clear())];
  kernel.watch(["selected_genes", "selected_samples"], () => {
    const selected = selection.describe();
    text.textContent = selected ? `Selected: ${selected}` : hint;
    text.classList.toggle("poe-quiet", !selected);
    for (const action of actions) action.hidden = !selected;
  });
  return h("div.poe-group", {}, text, ...actions);
}
