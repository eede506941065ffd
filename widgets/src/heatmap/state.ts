import type { Window } from "../shared/axis";
import type { Packed } from "../shared/matrix";
import type { RunStatus } from "../shared/run-bar";
import type { LabelledState } from "../shared/state";

export interface Panel extends Packed {
  scale: string;
  title: string;
  limit: number;
  /** The order of its cells, which may not be the axes' any more. A live frame is always in theirs. */
  orders?: { genes: DataView; samples: DataView };
}

export interface PackedAxis {
  order: DataView;
  merges: DataView;
}

/** The traits of Python's `Heatmap`. */
export interface State extends LabelledState {
  scale: string;
  beside: string | null;
  gene_order: string;
  gene_window: Window | null;
  sample_window: Window | null;
  height: number;
  _axes: { genes: PackedAxis; samples: PackedAxis; sampleOrder: string };
  _panel: Panel;
  _beside_panel: Panel | Record<string, never>;
  _offers: { scales: string[]; replay: boolean; recluster: boolean };
  _run_status: RunStatus;
}
