import { Figure } from "../shared/figure";
import type { Kernel } from "../shared/kernel";
import type { Box, Surface } from "../shared/surface";
import { type Layout, layOut } from "./layout";
import { drawList } from "./list";
import { drawAnnotation, drawMessage, drawSamples } from "./panels";
import { type State, sheetOf } from "./state";
import { drawSurvival } from "./survival";

/** The figure: the list of profiles, and the chosen panel beside it. */
export class View {
  readonly figure: Figure;
  /** The row that the keyboard is on. */
  cursor: number | undefined;

  constructor(readonly kernel: Kernel<State>) {
    const label = "Profiles. Arrows move, and Space selects.";
    this.figure = new Figure(label, (...given) => this.draw(...given), kernel.closed);
    kernel.watch(["_sheet", "_panel", "_tracks"], () => {
      this.figure.height = this.layout.height;
      this.figure.redraw();
    });
    kernel.watch(["selected_profiles", "selected_samples", "palette"], () => this.figure.redraw());
  }

  get layout(): Layout {
    const { kernel } = this;
    const width = this.figure.element.clientWidth || 800;
    return layOut(width, sheetOf(kernel), kernel.get("_panel"), kernel.get("_tracks").length);
  }

  private draw(surface: Surface, bounds: Box, onScreen: boolean): void {
    const { kernel, layout } = this;
    const [sheet, panel] = [sheetOf(kernel), kernel.get("_panel")];
    // A new width can turn the genes' names, and so needs a new height.
    if (Math.round(layout.height) !== bounds.height) {
      requestAnimationFrame(() => {
        this.figure.height = this.layout.height;
      });
    }
    if (!sheet.rows.length) {
      if (panel.kind === "message") drawMessage(surface, bounds, panel.text);
      return;
    }
    const samples = onScreen ? kernel.get("selected_samples") : [];
    const palette = kernel.get("_colours").palettes[kernel.get("palette")];
    drawList(surface, layout, sheet, {
      profiles: new Set(onScreen ? kernel.get("selected_profiles") : []),
      stops: palette[surface.theme.dark ? "dark" : "light"],
      samples,
      boxes: onScreen,
    });
    if (panel.kind === "samples") {
      drawSamples(surface, layout, panel, [...panel.tracks, ...kernel.get("_tracks")], samples);
    } else if (panel.kind === "annotation") drawAnnotation(surface, layout, panel, sheet);
    else if (panel.kind === "survival") drawSurvival(surface, layout.panel, panel);
    else if (panel.kind === "message") drawMessage(surface, layout.panel, panel.text);
    if (onScreen && this.cursor !== undefined && this.cursor < sheet.rows.length) {
      const row = { ...layout.list, y: layout.list.y + this.cursor * layout.step };
      surface.outline({ ...row, height: layout.step }, surface.theme.accent, 1.5);
    }
  }
}
