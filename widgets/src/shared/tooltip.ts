import { fill, h } from "./dom";

const OFFSET = 14;

export interface Fact {
  label: string;
  value: string;
  colour?: string;
}

/** A card beside the pointer that stays inside its host. Screen readers announce it. */
export class Tooltip {
  private readonly element = h("div.poe-tooltip", { role: "status", hidden: true });

  constructor(private readonly host: HTMLElement) {
    host.append(this.element);
  }

  /** Facts come in groups, with a rule between them. */
  show(x: number, y: number, title: string, note: string, groups: Fact[][]): void {
    const { element, host } = this;
    const row = ({ label, value, colour }: Fact) => {
      const swatch = colour && h("i.poe-swatch", { style: `background:${colour}` });
      return [h("dt", {}, label), h("dd", {}, swatch, value)];
    };
    fill(
      element,
      h("div", {}, h("strong", {}, title), note && h("span.poe-quiet", {}, note)),
      ...groups.map((facts) => facts.length > 0 && h("dl", {}, ...facts.flatMap(row))),
    );
    element.hidden = false;
    const beside = (at: number, size: number, room: number) =>
      Math.max(0, at + OFFSET + size > room ? at - OFFSET - size : at + OFFSET);
    const left = beside(x, element.offsetWidth, host.clientWidth);
    const top = beside(y, element.offsetHeight, host.clientHeight);
    element.style.transform = `translate(${Math.round(left)}px,${Math.round(top)}px)`;
  }

  hide(): void {
    this.element.hidden = true;
  }
}
