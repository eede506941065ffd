import type { LabelledState } from "../shared/state";

/** Python's `comparison/panels.py`. Lists of numbers run over the samples. */
export interface Studies {
  names: string[];
  ofSample: number[];
  /** In rows, of which each study has one. */
  heights: number[];
  differs: boolean[];
  caseMix: string[];
  /** One for each shared gene. */
  correlations: (number | null)[];
  range: [number, number];
  titles: Record<string, string>;
}

export interface GenePanel {
  position: number;
  label: string;
  note: string;
  strips: { scale: string; values: (number | null)[] }[];
}

export interface MixingPanel {
  threshold: number;
  kept: number;
  shares: Record<string, number>;
  maps: { scale: string; x: number[]; y: number[] }[];
}

export interface State extends LabelledState {
  threshold: number;
  before: string;
  _studies: Studies;
  _gene_panel: GenePanel;
  _mixing_panel: MixingPanel;
}
