import type { FocusedState } from "../gene/fit";
import type { Packed } from "../shared/matrix";

export type Sliders = Record<
  "under" | "over" | "sets" | "size" | "coherence" | "agreement",
  number
>;

/** One set, from Python's `blocks_of`. Its seed is its first gene. */
export interface PackedBlock {
  genes: number[];
  descriptions: string[];
  /** Each gene's score, coherence and agreement. */
  measures: (number | null)[][];
  order: DataView;
  matrix: Packed;
  under: number;
  over: number;
  origin: "pinned" | "seeds" | "found";
}

/** Python's `Miner.map`. */
export type Places = Record<"under" | "over" | "genes" | "gene", number[]>;

export interface State extends FocusedState, Sliders {
  genes: number[];
  dropped: number[];
  show_gene: boolean;
  shared_order: boolean;
  _blocks: PackedBlock[];
  _lone: number[];
  _map: { places: Places; highest: number };
}
