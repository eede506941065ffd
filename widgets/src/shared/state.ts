import type { Colours } from "./palette";
import type { Track } from "./tracks";

export interface Names {
  genes: string[];
  geneIds: string[];
  samples: string[];
  annotations: string[];
}

/** The traits of Python's `LabelledWidget`. Numbers are positions in the study. */
export interface LabelledState {
  selected_genes: DataView;
  selected_samples: number[];
  tracks: number[];
  palette: string;
  _names: Names;
  _tracks: Track[];
  _colours: Colours;
}
