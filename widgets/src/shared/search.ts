import { ascending } from "d3-array";
import { fill, h } from "./dom";
import { icon } from "./icons";
import type { Names } from "./state";

const MOST_MATCHES = 8;

/** A box that finds genes by symbol or row id: exact matches first, then beginnings, then parts. */
export function geneSearch(
  names: Names,
  found: (gene: number) => void,
  offered: (gene: number) => boolean = () => true,
) {
  const id = `poe-${Math.random().toString(36).slice(2)}`;
  const input = h("input", {
    type: "text",
    placeholder: "Find a gene",
    role: "combobox",
    spellcheck: "false",
    autocomplete: "off",
    "aria-label": "Find a gene",
    "aria-controls": id,
    "aria-expanded": "false",
  });
  const list = h("div.poe-panel.poe-matches", { id, role: "listbox", hidden: true });
  let matches: number[] = [];
  let active = 0;

  const open = (isOpen: boolean) => {
    list.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
  };
  const choose = (gene: number) => {
    input.value = "";
    matches = [];
    open(false);
    found(gene);
  };
  const show = () => {
    const rows = matches.map((gene, index) => {
      const [name, geneId] = [names.genes[gene], names.geneIds[gene]];
      const row = h(
        "div",
        { id: `${id}-${index}`, role: "option", "aria-selected": String(index === active) },
        h("span", {}, name),
        geneId !== name && h("span.poe-quiet", {}, geneId),
      );
      row.addEventListener("mousedown", (event) => event.preventDefault());
      row.addEventListener("click", () => choose(gene));
      return row;
    });
    fill(list, ...rows, !rows.length && h("div.poe-quiet", {}, "No such gene"));
    input.setAttribute("aria-activedescendant", `${id}-${active}`);
    open(input.value.trim() !== "");
  };

  input.addEventListener("input", () => {
    matches = ranked(names, input.value.trim().toUpperCase(), offered);
    active = 0;
    show();
  });
  input.addEventListener("blur", () => open(false));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") open(false);
    else if (!matches.length) return;
    else if (event.key === "Enter") choose(matches[active]);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      active = (active + (event.key === "ArrowUp" ? matches.length - 1 : 1)) % matches.length;
      show();
    } else return;
    event.preventDefault();
  });
  return { input, element: h("div.poe-search", {}, icon("search"), input, list) };
}

function ranked(names: Names, query: string, offered: (gene: number) => boolean): number[] {
  if (!query) return [];
  const rank = (label: string) => {
    const at = label.toUpperCase().indexOf(query);
    return at < 0 ? Infinity : (at ? 1000 : 0) + label.length;
  };
  return names.genes
    .map((name, gene) => ({ gene, rank: Math.min(rank(name), rank(names.geneIds[gene])) }))
    .filter(({ gene, rank }) => rank < Infinity && offered(gene))
    .sort((a, b) => a.rank - b.rank || ascending(names.genes[a.gene], names.genes[b.gene]))
    .slice(0, MOST_MATCHES)
    .map(({ gene }) => gene);
}
