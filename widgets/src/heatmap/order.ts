import { unpacked } from "../shared/kernel";
import type { Packed } from "../shared/matrix";
import type { Panel, State } from "./state";

/** The panel's cells in the axes' order. Moving them here is quicker than sending them again. */
export function inOrder(panel: Panel, axes: State["_axes"]): Packed {
  if (!panel.orders) return panel;
  const rows = sources(panel.orders.genes, axes.genes.order);
  const columns = sources(panel.orders.samples, axes.samples.order);
  const stays = (source: number, place: number) => source === place;
  const sameColumns = columns.every(stays);
  if (sameColumns && rows.every(stays)) return panel;

  const cells = new Int8Array(
    panel.levels.buffer,
    panel.levels.byteOffset,
    panel.levels.byteLength,
  );
  const width = columns.length;
  const moved = new Int8Array(rows.length * width);
  for (let y = 0; y < rows.length; y++) {
    const row = cells.subarray(rows[y] * width, (rows[y] + 1) * width);
    if (sameColumns) moved.set(row, y * width);
    else for (let x = 0; x < width; x++) moved[y * width + x] = row[columns[x]];
  }
  return { levels: new DataView(moved.buffer), rows: rows.length, columns: width };
}

/** For each place in the new order, the place that its item had in the old. */
function sources(old: DataView, now: DataView): Int32Array {
  const before = unpacked(old);
  const places = new Int32Array(before.reduce((most, item) => Math.max(most, item), 0) + 1);
  for (let place = 0; place < before.length; place++) places[before[place]] = place;
  return unpacked(now).map((item) => places[item]);
}
