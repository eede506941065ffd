import { button, checkbox, dropdown, menu, type Option } from "../shared/controls";
import { h } from "../shared/dom";
import type { Kernel } from "../shared/kernel";
import type { Selection } from "../shared/selection";
import type { FocusedState } from "./fit";
import "./controls.css";

type Line = Pick<Kernel<FocusedState>, "get" | "set" | "watch">;

const CHOICES: [trait: "density_scale" | "palette", label: string, options: Option[]][] = [
  [
    "density_scale",
    "Density axis",
    [
      ["linear", "Linear"],
      ["sqrt", "Square root"],
    ],
  ],
  [
    "palette",
    "Colours",
    [
      ["blue-red", "Blue and red"],
      ["green-red", "Classic green and red"],
    ],
  ],
];

/** The Display menu, with a widget's own fields first. */
export function displayMenu(kernel: Line, ...own: HTMLElement[]): HTMLElement {
  const fields = CHOICES.map(([trait, label, options]) => {
    const list = dropdown(label, (value) => kernel.set({ [trait]: value }));
    kernel.watch([trait], () => list.show(options, kernel.get(trait)));
    return list.field;
  });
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
  return menu("Display", { icon: "sliders" }, [...own, ...fields, tracks]).element;
}

/** A button that reads as a link. */
export function link(label: string, pressed: () => void): HTMLButtonElement {
  const element = button(label, pressed);
  element.classList.add("poe-action");
  return element;
}

/** What is selected, and a way to clear it. */
export function selectionNote(kernel: Line, selection: Selection, hint = ""): HTMLElement {
  const text = h("span.poe-note", { "aria-live": "polite" });
  const clear = link("Clear", () => selection.clear());
  kernel.watch(["selected_genes", "selected_samples"], () => {
    const selected = selection.describe();
    text.textContent = selected ? `Selected: ${selected}` : hint;
    text.classList.toggle("poe-quiet", !selected);
    clear.hidden = !selected;
  });
  return h("div.poe-group", {}, text, clear);
}
