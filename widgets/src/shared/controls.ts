import { fill, h } from "./dom";
import { type Icon, icon } from "./icons";

interface Look {
  icon?: Icon;
  /** Show the icon alone. The label becomes the tooltip. */
  bare?: boolean;
  title?: string;
}

export function button(label: string, pressed: () => void, look: Look = {}): HTMLButtonElement {
  const element = h("button.poe-button", { type: "button" });
  relabel(element, label, look);
  element.addEventListener("click", pressed);
  return element;
}

export function relabel(element: HTMLButtonElement, label: string, look: Look): void {
  // New children between press and release would swallow the click.
  if (element.ariaLabel === label) return;
  element.ariaLabel = label;
  element.title = look.title ?? (look.bare ? label : "");
  fill(element, look.icon && icon(look.icon), !look.bare && h("span", {}, label));
}

export type Option = [value: string, label: string];

/** A drop-down list. `show` sets its options and its value. */
export function dropdown(label: string, chosen: (value: string) => void) {
  const element = h("select.poe-select", { "aria-label": label });
  element.addEventListener("change", () => chosen(element.value));
  let listed = "";
  const show = (options: Option[], value: string) => {
    // Rebuilding an open list would close it.
    if (listed === JSON.stringify([options, value])) return;
    listed = JSON.stringify([options, value]);
    fill(element, ...options.map(([value, text]) => h("option", { value }, text)));
    element.value = value;
  };
  return { element, show, field: h("label.poe-field", {}, h("span", {}, label), element) };
}

/** Buttons of which one is down. `show` sets that one, and those that can be pressed. */
export function segments(label: string, options: Option[], chosen: (value: string) => void) {
  const buttons = options.map(([value, text]) => button(text, () => chosen(value)));
  const show = (current: string, enabled: string[]) => {
    options.forEach(([value], index) => {
      buttons[index].ariaPressed = String(value === current);
      buttons[index].disabled = !enabled.includes(value);
    });
  };
  const element = h("div.poe-segments", { role: "group", "aria-label": label }, ...buttons);
  return { element, show };
}

export function checkbox(label: string, changed: (on: boolean) => void) {
  const input = h("input", { type: "checkbox" });
  input.addEventListener("change", () => changed(input.checked));
  return { input, element: h("label.poe-check", {}, input, h("span", {}, label)) };
}

/** A button that opens a panel. Escape, or a click or focus elsewhere, closes it. */
export function menu(label: string, look: Look, content: Node[], opened = () => {}) {
  const panel = h("div.poe-panel", { hidden: true, tabindex: -1 }, ...content);
  const show = (open: boolean) => {
    panel.hidden = !open;
    opener.ariaExpanded = String(open);
    if (!open) return;
    panel.focus({ preventScroll: true });
    opened();
  };
  const opener = button(label, () => show(Boolean(panel.hidden)), look);
  // Safari does not focus a clicked button, so the panel would close and at once reopen.
  opener.addEventListener("mousedown", (event) => event.preventDefault());
  const element = h("div.poe-menu", {}, opener, panel);
  const close = () => {
    opener.focus({ preventScroll: true });
    show(false);
  };
  element.addEventListener("focusout", (event) => {
    if (!element.contains(event.relatedTarget as Node | null)) show(false);
  });
  element.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
  });
  show(false);
  return { element, close };
}
