import { dropdown, type Option } from "../shared/controls";
import type { Kernel } from "../shared/kernel";
import type { FocusedState } from "./fit";

const SCALES: Option[] = [
  ["linear", "Linear"],
  ["sqrt", "Square root"],
];

/** The Display menu's choice of the density axis. */
export function densityField(
  kernel: Pick<Kernel<FocusedState>, "get" | "set" | "watch">,
): HTMLElement {
  const list = dropdown("Density axis", (density_scale) => kernel.set({ density_scale }));
  kernel.watch(["density_scale"], () => list.show(SCALES, kernel.get("density_scale")));
  return list.field;
}
