import { FULL } from "../shared/palette";
import { adds, Selection } from "../shared/selection";
import { contains } from "../shared/surface";
import { whole } from "../shared/text";
import { type Fact, Tooltip } from "../shared/tooltip";
import { sheetOf } from "./state";
import type { View } from "./view";

/** Pointer and keys. `name` moves on to naming the selected profiles. */
export function followGestures(view: View, name: () => void): void {
  const { kernel, figure } = view;
  const { canvas } = figure;
  const tooltip = new Tooltip(figure.element);
  let anchor = 0;

  /** The row at a point, and the column if the point is on the panel. */
  const locate = (x: number, y: number): { row: number; column?: number } | undefined => {
    const { list, panel: box, step } = view.layout;
    const panel = kernel.get("_panel");
    const row = Math.floor((y - list.y) / step);
    if (contains(list, x, y)) return { row };
    const columns = "order" in panel ? panel.order : "groups" in panel ? panel.groups : undefined;
    if (!columns || !contains(box, x, y)) return undefined;
    return { row, column: Math.floor(((x - box.x) / box.width) * columns.length) };
  };

  const describe = (x: number, y: number, index: number, column?: number) => {
    const row = sheetOf(kernel).rows[index];
    const panel = kernel.get("_panel");
    const own: Fact[] = [
      { label: "Most probable for", value: whole(row.samples) },
      { label: "Expected samples", value: row.expected.toFixed(1) },
      ...(row.class ? [{ label: "Class", value: row.class }] : []),
    ];
    let cell: Fact[] = [];
    if (column !== undefined && panel.kind === "samples") {
      const sample = panel.order[column];
      const level = panel.levels.getInt8(index * panel.columns + sample);
      cell = [
        { label: "Sample", value: kernel.get("_names").samples[sample] },
        { label: "Probability", value: (level / FULL).toFixed(2) },
        ...[...panel.tracks, ...kernel.get("_tracks")].map(({ name, labels, colours }) => ({
          label: name,
          value: labels[sample],
          colour: colours[sample],
        })),
      ];
    } else if (column !== undefined && panel.kind === "annotation") {
      const value = `${panel.counts[index][column].toFixed(1)} of ${whole(panel.totals[column])}`;
      cell = [{ label: panel.groups[column], value }];
    }
    tooltip.show(x, y, row.label, `Profile ${row.profile}`, [cell, own]);
  };

  const select = (row: number, extend: boolean) => {
    const { rows } = sheetOf(kernel);
    const chosen = new Set(kernel.get("selected_profiles"));
    if (extend) {
      const between = rows.slice(Math.min(anchor, row), Math.max(anchor, row) + 1);
      for (const { profile } of between) chosen.add(profile);
    } else if (!chosen.delete(rows[row].profile)) chosen.add(rows[row].profile);
    anchor = row;
    kernel.set({ selected_profiles: [...chosen] });
  };

  const leave = () => {
    view.cursor = undefined;
    tooltip.hide();
    figure.redraw();
  };

  canvas.addEventListener("pointermove", (event) => {
    const point = figure.point(event);
    const at = locate(...point);
    canvas.style.cursor = at ? "pointer" : "";
    if (at) describe(...point, at.row, at.column);
    else tooltip.hide();
  });
  canvas.addEventListener("pointerleave", () => tooltip.hide());
  canvas.addEventListener("blur", leave);
  // JupyterLab would take Shift and a click for selecting cells.
  canvas.addEventListener("mousedown", (event) => event.shiftKey && event.stopPropagation());
  canvas.addEventListener("click", (event) => {
    const [at, panel] = [locate(...figure.point(event)), kernel.get("_panel")];
    if (at?.column !== undefined && panel.kind === "samples") {
      new Selection(kernel).pick({ samples: [panel.order[at.column]] }, adds(event));
    } else if (at) select(at.row, event.shiftKey);
  });
  canvas.addEventListener("keydown", (event) => {
    const last = sheetOf(kernel).rows.length - 1;
    if (last < 0) return;
    const from = Math.min(view.cursor ?? -1, last);
    const to = { ArrowDown: from + 1, ArrowUp: from - 1, Home: 0, End: last }[event.key];
    if (to !== undefined) {
      const { list, step } = view.layout;
      view.cursor = Math.max(0, Math.min(to, last));
      if (event.shiftKey) {
        anchor = Math.max(from, 0);
        select(view.cursor, true);
      }
      describe(list.x + list.width, list.y + view.cursor * step, view.cursor);
    } else if (event.key === " ") {
      view.cursor = Math.max(from, 0);
      select(view.cursor, false);
    } else if (event.key === "Enter") name();
    else if (event.key === "Escape") kernel.set({ selected_profiles: [], selected_samples: [] });
    else return;
    event.preventDefault();
    figure.redraw();
  });
}
