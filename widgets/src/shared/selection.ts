import { type Kernel, packed, unpacked } from "./kernel";
import type { LabelledState } from "./state";
import { counted } from "./text";

export interface Picked {
  genes?: number[];
  samples?: number[];
}

/** Ctrl or ⌘ adds to a selection, or takes away from it. */
export function adds(event: MouseEvent | KeyboardEvent): boolean {
  return event.ctrlKey || event.metaKey;
}

/** The selected genes and samples, as positions in the study. Python holds the truth. */
export class Selection {
  private known?: { bytes: DataView; genes: number[] };

  constructor(private readonly kernel: Pick<Kernel<LabelledState>, "get" | "set">) {}

  get genes(): number[] {
    const bytes = this.kernel.get("selected_genes");
    if (this.known?.bytes !== bytes) {
      this.known = { bytes, genes: Array.from(unpacked(bytes)) };
    }
    return this.known.genes;
  }

  get samples(): number[] {
    return this.kernel.get("selected_samples");
  }

  /** Replace the selection on the axes that are named, or with `toggle`, add to or take from it. */
  pick({ genes, samples }: Picked, toggle = false): void {
    const merged = (old: number[], picked?: number[]) =>
      picked && toggle ? toggled(old, picked) : (picked ?? old);
    this.kernel.set({
      selected_genes: packed(merged(this.genes, genes)),
      selected_samples: merged(this.samples, samples),
    });
  }

  clear(): void {
    this.pick({ genes: [], samples: [] });
  }

  /** Such as "KRT5 and 21 samples", or "" when nothing is selected. */
  describe(): string {
    const names = this.kernel.get("_names");
    const phrase = (items: number[], labels: string[], noun: string) =>
      items.length === 1 ? labels[items[0]] : items.length > 1 && counted(items.length, noun);
    return [phrase(this.genes, names.genes, "gene"), phrase(this.samples, names.samples, "sample")]
      .filter(Boolean)
      .join(" and ");
  }
}

function toggled(old: number[], picked: number[]): number[] {
  const all = new Set(old);
  const remove = picked.every((item) => all.has(item));
  for (const item of picked) all[remove ? "delete" : "add"](item);
  return [...all];
}
