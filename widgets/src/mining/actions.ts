import { button, relabel } from "../shared/controls";
import { link, selectionNote } from "../shared/display";
import { fill, h } from "../shared/dom";
import type { Shell } from "../shared/shell";
import type { Box } from "../shared/surface";
import { counted } from "../shared/text";
import { HEAD } from "./block";
import type { State } from "./state";
import type { View } from "./view";

/** Real buttons, laid over the figure: beside each set's heading, and below the gene's fit. */
export function overlayButtons(shell: Shell<State>, view: View): void {
  const { kernel } = shell;
  // Rows of buttons outlive their sets, so that the keyboard's focus stays where it was.
  const rows: ReturnType<typeof setButtons>[] = [];
  const sets = h("div");
  const choose = button("Add to profile", () => view.choose(kernel.get("gene")));
  const grow = button("Grow a set", () => shell.act("_grow_from", kernel.get("gene")), {
    title: "Make this gene the seed of a set",
  });
  const gene = h("div.poe-overlay.poe-gene-buttons", { hidden: true }, choose, grow);
  view.figure.element.append(sets, gene);

  view.onDrawn = () => {
    while (rows.length < view.blocks.length) {
      rows.push(setButtons(shell, view, rows.length));
      sets.append(rows[rows.length - 1].element);
    }
    for (const row of rows) row.show();
    lay(gene, view.geneButtons);
    const chosen = kernel.get("genes").includes(kernel.get("gene"));
    relabel(choose, chosen ? "Remove from profile" : "Add to profile", {});
  };
}

function setButtons(shell: Shell<State>, view: View, index: number) {
  const { kernel } = shell;
  const set = () => view.blocks[index].set;
  const act = (action: string) => shell.act("_act_on_set", action, set().genes[0]);
  /** The clicked gene if it is a member, or else the member that agrees best. */
  const heir = (): number | undefined => {
    const members = set().genes.slice(1);
    return members.includes(kernel.get("gene")) ? kernel.get("gene") : members[0];
  };
  const release = link("Release", () => act("release"));
  release.title = "Forget your seed, and follow the sliders again";
  const pin = button("Pin", () => act(set().origin === "pinned" ? "release" : "pin"), {
    title: "Keep this set, whatever the sliders say",
  });
  const reseed = button("Reseed", () => shell.act("_grow_from", heir()));
  const drop = button("Drop", () => act("drop"), { title: "Pass over this set and its pattern" });
  const group = { role: "group", "aria-label": `Set ${index + 1}` };
  const element = h("div.poe-overlay.poe-set-buttons", group, release, pin, reseed, drop);

  const show = () => {
    const block = view.blocks.at(index);
    lay(element, block && { ...block.box, height: HEAD - 4 });
    if (!block) return;
    const next = heir();
    release.hidden = set().origin !== "seeds";
    pin.ariaPressed = String(set().origin === "pinned");
    reseed.disabled = next === undefined;
    reseed.title =
      next === undefined ? "" : `Grow this set again from ${kernel.get("_names").genes[next]}`;
  };
  return { element, show };
}

function lay(element: HTMLElement, box?: Box): void {
  element.hidden = !box;
  if (!box) return;
  element.style.cssText = `left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px`;
}

/** The genes that are chosen for the profile. Pressing one takes it away. */
export function chosenGenes({ kernel }: Shell<State>, view: View): HTMLElement {
  const names = kernel.get("_names").genes;
  const chosen = h("div.poe-chosen", { role: "group", "aria-label": "Genes for the profile" });
  kernel.watch(["genes"], () => {
    const chips = kernel.get("genes").map((gene) => {
      const chip = button(names[gene], () => view.choose(gene), {
        title: "Remove from the profile",
      });
      chip.ariaLabel = `Take ${names[gene]} from the profile`;
      return chip;
    });
    if (chosen.contains(document.activeElement)) view.figure.canvas.focus({ preventScroll: true });
    const lead = chips.length ? "For the profile" : "Tick genes to choose them for a profile";
    fill(chosen, h("span.poe-quiet", {}, lead), ...chips);
  });
  return chosen;
}

/** The selection, and why there may be fewer sets than were asked for. */
export function buildFooter(shell: Shell<State>, view: View): void {
  const { kernel } = shell;
  const restore = link("Restore", () => kernel.set({ dropped: [] }));
  kernel.watch(["dropped"], () => {
    const { length } = kernel.get("dropped");
    restore.hidden = !length;
    relabel(restore, `Restore ${counted(length, "dropped set")}`, {});
  });
  const shortfall = h("span.poe-quiet.poe-note", { "aria-live": "polite" });
  kernel.watch(["_blocks", "sets"], () => {
    const { length } = kernel.get("_blocks");
    shortfall.textContent =
      length < kernel.get("sets") ? `Found ${counted(length, "distinct set")}` : "";
  });
  const title = "They fit the proportions well, but few other genes agree with them";
  const lone = h("div.poe-group.poe-lone", { title });
  kernel.watch(["_lone"], () => {
    const names = kernel.get("_names").genes;
    const genes = kernel.get("_lone").slice(0, 4);
    const links = genes.map((gene) => link(names[gene], () => kernel.set({ gene })));
    lone.replaceChildren(h("span.poe-quiet", {}, "Lone genes:"), ...links);
    lone.hidden = !genes.length;
  });

  shell.footer.append(
    selectionNote(kernel, view.selection, "Click a gene to see its fit, or drag to select samples"),
    ...[h("div.poe-spacer"), shortfall, restore, lone],
  );
}
