import { button, dropdown, type Option } from "../shared/controls";
import { h } from "../shared/dom";
import type { Shell } from "../shared/shell";
import type { State } from "./state";
import { upload } from "./upload";

const ORIENTATIONS: Option[] = [
  ["", "Work it out"],
  ["columns", "Columns"],
  ["rows", "Rows"],
];

/** The shipped studies as cards, and a form for the user's own files. */
export function chooser(shell: Shell<State>): HTMLElement {
  const { kernel } = shell;
  const cards = kernel.get("studies").map(({ title, size, note }, position) => {
    const card = h(
      "button.poe-ex-card",
      { type: "button" },
      ...[h("strong", {}, title), h("span", {}, size), h("span.poe-quiet", {}, note)],
    );
    card.addEventListener("click", () => shell.act("_open_shipped", position));
    return card;
  });
  const formats = "CSV, TSV, Excel, Parquet, h5ad, GEO, GCT…";
  const matrix = filePicker("Expression matrix", formats, () => refresh());
  const samples = filePicker("Sample annotations", "Optional: a row for each sample", () => {});
  const genes = filePicker("Gene annotations", "Optional: a row for each gene", () => {});
  const orientation = dropdown("Samples are in", () => {});
  orientation.show(ORIENTATIONS, "");
  const status = h("span.poe-quiet", { role: "status" });
  let sending = "";

  const send = async () => {
    const chosen = Object.entries({
      path: matrix.file(),
      samples: samples.file(),
      genes: genes.file(),
    });
    const files = chosen.filter((entry): entry is [string, File] => Boolean(entry[1]));
    const show = (share: number) => {
      sending = `Uploading… ${Math.round(share * 100)}%`;
      refresh();
    };
    show(0);
    try {
      await upload(kernel, files, show);
      await kernel.ask("_open_upload", orientation.element.value || null);
    } finally {
      sending = "";
      refresh();
    }
  };
  const open = button("Open and fit", () => shell.attempt(send(), false));
  open.classList.add("poe-ex-primary");
  const element = h(
    "div.poe-ex-chooser",
    {},
    h("div.poe-ex-heading", {}, "Start with a published study"),
    h("div.poe-ex-cards", {}, ...cards),
    h("div.poe-ex-heading", {}, "Or open your own"),
    h("div.poe-ex-files", {}, matrix.element, samples.element, genes.element),
    h("div.poe-ex-go", {}, orientation.field, h("div.poe-spacer"), status, open),
  );
  const refresh = () => {
    status.textContent = sending || kernel.get("working");
    for (const card of cards) card.disabled = Boolean(status.textContent);
    open.disabled = Boolean(status.textContent) || !matrix.file();
    element.hidden = !kernel.get("choosing");
  };
  kernel.watch(["working", "choosing"], refresh);
  return element;
}

/** A box to click or drop a file on. The browser's own input covers it, unseen. */
function filePicker(label: string, hint: string, changed: () => void) {
  const input = h("input", { type: "file", "aria-label": label });
  const [name, note] = [h("span"), h("span.poe-quiet", {}, hint)];
  const file = () => input.files?.[0];
  const clear = button("Remove", () => {
    input.value = "";
    show();
    changed();
  });
  const element = h(
    "div.poe-ex-card.poe-ex-file",
    {},
    h("strong", {}, label),
    name,
    note,
    input,
    clear,
  );
  const show = () => {
    name.textContent = file()?.name ?? "Choose a file, or drop it here";
    clear.hidden = !file();
    element.classList.toggle("poe-ex-chosen", Boolean(file()));
  };
  input.addEventListener("change", show);
  input.addEventListener("change", changed);
  // JupyterLab cancels a drop that reaches it.
  for (const type of ["dragenter", "dragover", "drop"]) {
    input.addEventListener(type, (event) => event.stopPropagation());
  }
  show();
  return { element, file };
}
