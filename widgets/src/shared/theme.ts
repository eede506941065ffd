import { lab } from "d3-color";
import { h } from "./dom";

export interface Theme {
  dark: boolean;
  font: string;
  paper: string;
  ink: string;
  muted: string;
  rule: string;
  accent: string;
}

/** The colours of an export, which is meant for paper whatever the screen's theme. */
export const PRINT: Omit<Theme, "font"> = {
  dark: false,
  paper: "rgb(255, 255, 255)",
  ink: "rgb(33, 33, 33)",
  muted: "rgb(107, 107, 107)",
  rule: "rgb(219, 219, 219)",
  accent: "rgb(25, 118, 210)",
};

/** Reads the stylesheet's colours for use on a canvas, now and after every change of theme. */
export function watchTheme(
  root: HTMLElement,
  changed: () => void,
  closed: AbortSignal,
): () => Theme {
  const probe = h("span.poe-theme-probe");
  root.append(probe);
  // JupyterLab, Notebook and VS Code all name their theme in an attribute of the body.
  const attributes = new MutationObserver(changed);
  attributes.observe(document.body, { attributes: true });
  closed.addEventListener("abort", () => attributes.disconnect());
  return () => {
    const style = getComputedStyle(probe);
    return {
      dark: lab(style.backgroundColor).l < 50,
      font: style.fontFamily,
      paper: style.backgroundColor,
      ink: style.color,
      muted: style.borderTopColor,
      rule: style.borderLeftColor,
      accent: style.borderRightColor,
    };
  };
}
