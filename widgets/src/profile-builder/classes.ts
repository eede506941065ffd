import { button } from "../shared/controls";
import { fill, h } from "../shared/dom";
import type { Shell } from "../shared/shell";
import { counted, whole } from "../shared/text";
import { sign } from "./genes";
import { type State, sheetOf } from "./state";

/** The named classes as chips. It lies below the figure, so that no row moves when it appears. */
export function classBar(shell: Shell<State>): HTMLElement {
  const chips = h("div.poe-pb-chips");
  const caption = h("span.poe-quiet.poe-pb-caption", {}, "Classes");
  const element = h("div.poe-bar.poe-pb-bar.poe-pb-classes", {}, caption, chips);
  shell.kernel.watch(["_sheet"], () => {
    const { classes } = sheetOf(shell.kernel);
    element.hidden = !classes.length;
    const made = classes.map(({ name, colour, samples, merged }) => {
      const pick = button(name, () => shell.act("_select_class", name), {
        title: `Most probable for ${counted(samples, "sample")}. Click to select its profiles.`,
      });
      pick.prepend(h("i.poe-swatch", { style: `background:${colour}` }));
      pick.append(h("span.poe-quiet", {}, whole(samples)));
      const remove = sign("×", `Remove class ${name}`, () => shell.act("_remove_class", name));
      return h("span.poe-pb-chip", {}, pick, merged && remove);
    });
    fill(chips, ...made);
  });
  return element;
}

/** What is selected, the form that names it, and the pages. Returns the name's box. */
export function buildFooter(shell: Shell<State>, merged: () => void): HTMLInputElement {
  const { kernel } = shell;
  const summary = h("span", { "aria-live": "polite" });
  const label = "Class name";
  const name = h("input.poe-select", { type: "text", placeholder: label, "aria-label": label });
  const merge = () => {
    shell.act("_merge_selected", name.value);
    if (name.value.trim()) merged();
    name.value = "";
  };
  name.addEventListener("keydown", (event) => event.key === "Enter" && merge());
  const submit = button("Merge into class", merge);
  submit.classList.add("poe-pb-primary");
  const form = h("div.poe-pb-form", {}, name, submit);
  const clear = button("Clear", () => kernel.set({ selected_profiles: [], selected_samples: [] }));
  clear.classList.add("poe-pb-link");
  const turn = (by: number) => kernel.set({ page: sheetOf(kernel).page + by });
  const [back, on] = [
    sign("‹", "Previous page", () => turn(-1)),
    sign("›", "Next page", () => turn(1)),
  ];
  const extent = h("span.poe-quiet");

  kernel.watch(["selected_profiles", "selected_samples", "_sheet"], () => {
    const { rows, start, listed, genes } = sheetOf(kernel);
    const profiles = kernel.get("selected_profiles").length;
    const samples = kernel.get("selected_samples").length;
    const parts = [profiles && counted(profiles, "profile"), samples && counted(samples, "sample")];
    const selected = parts.filter(Boolean).join(", ");
    summary.textContent = selected
      ? `Selected: ${selected}`
      : "Tick profiles to merge them into a class";
    summary.classList.toggle("poe-quiet", !selected);
    form.hidden = !profiles;
    clear.hidden = !selected;
    shell.footer.hidden = !rows.length;
    back.hidden = on.hidden = rows.length === listed;
    back.disabled = start === 0;
    on.disabled = start + rows.length >= listed;
    const all = counted(3 ** genes.length, "profile");
    const part = `${whole(start + 1)}–${whole(start + rows.length)} of ${whole(listed)}`;
    extent.textContent = !back.hidden
      ? part
      : listed < 3 ** genes.length
        ? `${listed} of ${all}`
        : all;
  });
  shell.footer.append(summary, form, clear, h("div.poe-spacer"), extent, back, on);
  return name;
}

/** Says which classes a removed gene has changed, and offers it back. */
export function noticeBar(shell: Shell<State>): HTMLElement {
  const text = h("span", { role: "status" });
  const undo = button("Undo", () => shell.act("_restore_genes"), { title: "Add the genes back" });
  const accept = button("Accept", () => shell.act("_accept_classes"), {
    title: "Forget what the classes were",
  });
  undo.classList.add("poe-pb-link");
  const element = h("div.poe-bar.poe-alert", {}, text, undo, accept);
  shell.kernel.watch(["_notice"], () => {
    text.textContent = shell.kernel.get("_notice");
    element.hidden = !text.textContent;
  });
  return element;
}
