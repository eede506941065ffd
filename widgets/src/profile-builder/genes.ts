import { button } from "../shared/controls";
import { fill, h } from "../shared/dom";
import { packed } from "../shared/kernel";
import { geneSearch } from "../shared/search";
import type { Shell } from "../shared/shell";
import { counted, whole } from "../shared/text";
import { type State, sheetOf } from "./state";

/** A small button that shows a sign, and is called by its label. */
export function sign(text: string, label: string, pressed: () => void): HTMLButtonElement {
  const element = button(label, pressed, { bare: true });
  element.classList.add("poe-pb-sign");
  element.textContent = text;
  return element;
}

/** The profile's genes as chips that can be moved and removed, and a search to add more. */
export function geneBar(shell: Shell<State>): HTMLElement {
  const { kernel } = shell;
  const place = (gene: number, at: number | null) => shell.act("_place_gene", gene, at);
  const search = geneSearch(
    kernel.get("_names"),
    (gene) => place(gene, Number.MAX_SAFE_INTEGER),
    (gene) => !sheetOf(kernel).positions.includes(gene),
  );
  search.input.placeholder = search.input.ariaLabel = "Add a gene";
  const chips = h("div.poe-pb-chips");
  let dragged: number | undefined;
  let listed = "";

  const chip = (gene: number, name: string, index: number, count: number) => {
    const [under, over] = sheetOf(kernel).called[index];
    const calls = `under in ${counted(under, "sample")}, over in ${whole(over)}`;
    const pick = button(name, () => kernel.set({ selected_genes: packed([gene]) }), {
      title: `${kernel.get("_names").geneIds[gene]}: ${calls}. Click to select, drag to move.`,
    });
    if (under + over === 0) pick.append(h("span.poe-quiet", {}, "never called"));
    const earlier = sign("‹", `Move ${name} earlier`, () => place(gene, (index || count) - 1));
    const later = sign("›", `Move ${name} later`, () => place(gene, (index + 1) % count));
    const remove = sign("×", `Remove ${name}`, () => place(gene, null));
    earlier.hidden = later.hidden = count < 2;
    const element = h("span.poe-pb-chip", { draggable: "true" }, pick, earlier, later, remove);
    element.addEventListener("dragstart", () => {
      dragged = gene;
    });
    element.addEventListener("dragend", () => {
      dragged = undefined;
    });
    element.addEventListener(
      "dragover",
      (event) => dragged !== undefined && event.preventDefault(),
    );
    element.addEventListener("drop", () => dragged !== undefined && place(dragged, index));
    return element;
  };

  kernel.watch(["_sheet"], () => {
    const { genes, positions } = sheetOf(kernel);
    if (listed === positions.join()) return;
    listed = positions.join();
    const focused = chips.contains(document.activeElement) && document.activeElement?.ariaLabel;
    fill(chips, ...positions.map((gene, index) => chip(gene, genes[index], index, genes.length)));
    const same = [...chips.querySelectorAll("button")].find((own) => own.ariaLabel === focused);
    if (focused) (same ?? search.input).focus({ preventScroll: true });
  });
  const caption = h("span.poe-quiet.poe-pb-caption", {}, "Genes");
  return h("div.poe-bar.poe-pb-bar", {}, caption, chips, search.element);
}
