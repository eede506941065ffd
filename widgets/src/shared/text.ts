import { format } from "d3-format";

export const whole = format(",d");
export const brief = format(".3~r");

/** "1 gene", "1,543 genes". */
export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}
