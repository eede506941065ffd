import { format } from "d3-format";
import { aligned } from "../shared/kernel";
import type { LabelledState } from "../shared/state";
import type { Fact } from "../shared/tooltip";
import type { Track } from "../shared/tracks";

type Packed<Column extends string> = Record<Column, DataView>;
type Table<Column extends string> = Record<Column, Float32Array>;
type Parameter = "mu" | "sigma" | `${"pi" | "kappa"}_${"under" | "over"}`;

/** Python's `GeneFit`. */
interface PackedFit {
  gene: number;
  description: string;
  parameters: Record<Parameter, number> | null;
  limits: [number, number];
  under: number;
  over: number;
  samples: Packed<"value" | "poe" | "censored">;
  histogram: Packed<"left" | "right" | "count" | "censored" | "density">;
  curves: Packed<"value" | "under" | "normal" | "over" | "mixture" | "poe">;
}

/** The traits of Python's `FocusedWidget`. */
export interface FocusedState extends LabelledState {
  gene: number;
  density_scale: string;
  _gene_fit: PackedFit;
}

export const percent = format(".0%");
export const decimal = format(".2f");

export function calls({ under, over }: { under: number; over: number }): string {
  return `${percent(under)} under, ${percent(over)} over`;
}

export function unpack(packed: PackedFit) {
  const samples = table(packed.samples);
  const ascending = [...samples.value.keys()]
    .filter((sample) => !Number.isNaN(samples.value[sample]))
    .sort((a, b) => samples.value[a] - samples.value[b]);
  const [histogram, curves] = [table(packed.histogram), table(packed.curves)];
  return { ...packed, samples, histogram, curves, ascending };
}

/** `ascending` lists the samples that have a value, from the lowest. */
export type Fit = ReturnType<typeof unpack>;

function table<Column extends string>(packed: Packed<Column>): Table<Column> {
  const columns = Object.entries<DataView>(packed);
  return Object.fromEntries(
    columns.map(([name, bytes]) => [name, new Float32Array(aligned(bytes))]),
  ) as Table<Column>;
}

export function sampleFacts({ samples }: Fit, sample: number): Fact[] {
  const bound = ["at most ", "", "at least "][samples.censored[sample] + 1];
  return [
    { label: "Value", value: bound + decimal(samples.value[sample]) },
    { label: "POE", value: decimal(samples.poe[sample]) },
  ];
}

export function trackFacts(tracks: Track[], sample: number): Fact[] {
  return tracks.map(({ name, labels, colours }) => ({
    label: name,
    value: labels[sample],
    colour: colours[sample],
  }));
}
