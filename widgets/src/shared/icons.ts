import { svg } from "./dom";

const PATHS = {
  code: "M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5",
  download: "M8 2.5v8M4.75 7.5 8 10.75l3.25-3.25M3 13.5h10",
  help: "M5.6 5.7a2.4 2.4 0 1 1 3.6 2.1C8.4 8.3 8 8.8 8 9.8M8 12.7v.1",
  minus: "M4 8h8",
  order: "M2.5 4h11M2.5 8h7.5M2.5 12h4",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3.2v9.6L12.5 8z",
  plus: "M4 8h8M8 4v8",
  replay: "M3.2 6A5.1 5.1 0 1 1 3 9.3M2.8 2.8v3.4h3.4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.4 10.4l3.1 3.1",
  sliders: "M2.5 5h11M2.5 11h11M6 3v4M10 9v4",
  step: "M4 3.5v9L10 8zM12.5 3.5v9",
  stop: "M4 4h8v8H4z",
};

export type Icon = keyof typeof PATHS;

export function icon(name: Icon): SVGElement {
  const element = svg("svg", { class: "poe-icon", viewBox: "0 0 16 16", "aria-hidden": "true" });
  element.append(svg("path", { d: PATHS[name] }));
  return element;
}
