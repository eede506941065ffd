import { calls, decimal, trackFacts } from "../gene/fit";
import { follow, type Point } from "../gene/gestures";
import type { Window } from "../shared/axis";
import { adds } from "../shared/selection";
import { contains } from "../shared/surface";
import { counted } from "../shared/text";
import { type Fact, Tooltip } from "../shared/tooltip";
import { samplesWith, TRACK_STEP } from "../shared/tracks";
import { type Block, MEASURES, TICK_BOX } from "./block";
import type { Cursor, View } from "./view";

/** The figure's answers to the pointer and the keyboard. */
export function followGestures(view: View, search: HTMLElement): void {
  const { kernel, figure, selection, settings } = view;
  const names = kernel.get("_names");
  const tooltip = new Tooltip(figure.element);
  kernel.watch(["_blocks"], () => tooltip.hide());

  const cursorAt = ([x, y]: Point): Cursor | undefined => {
    const block = view.blocks.find(({ box }) => box && contains(box, x, y));
    if (!block) return undefined;
    const [row, place] = [block.rowAt(x, y), block.samples.placeAt(block.cells, x, y)];
    const onSample = contains(block.cells, x, y) || contains(block.strips, x, y);
    if (onSample) return { block, row, places: [place, place + 1] };
    return row === undefined ? undefined : { block, row };
  };
  const onMap = (at: Point) => view.map !== undefined && contains(view.map.area, ...at);
  const entryAt = (at: Point) => view.legendEntries.find(({ box }) => contains(box, ...at));
  const sampleInFit = (at: Point) => {
    const { chart } = view.gene;
    return chart && contains(chart.area, ...at) ? chart.sampleAt(...at) : undefined;
  };
  const onTick = (cursor: Cursor, [x]: Point) => x < cursor.block.box.x + TICK_BOX - 2;

  const show = (cursor?: Cursor) => {
    if (cursor ?? view.cursor ?? view.marked !== undefined) figure.redraw();
    [view.cursor, view.marked] = [cursor, undefined];
    tooltip.hide();
  };

  const describe = ({ block, row, places }: Cursor, at: Point) => {
    const sample = places && block.samples.order[places[0]];
    const annotations = sample === undefined ? [] : trackFacts(kernel.get("_tracks"), sample);
    if (row === undefined)
      return tooltip.show(...at, names.samples[sample ?? 0], "", [annotations]);
    const gene = block.set.genes[row];
    const id = names.geneIds[gene] === names.genes[gene] ? "" : names.geneIds[gene];
    let facts: Fact[];
    if (places && sample !== undefined) {
      const poe = block.poe(row, places[0]);
      facts = [
        { label: "Sample", value: names.samples[sample] },
        { label: "POE", value: poe === undefined ? "missing" : `≈ ${decimal(poe)}` },
      ];
    } else {
      const description = block.set.descriptions[row];
      facts = MEASURES.map(({ label }, column) => ({ label, value: block.measure(row, column) }));
      if (description) facts.unshift({ label: "Gene", value: description });
    }
    tooltip.show(...at, names.genes[gene], id, [facts, annotations]);
  };

  /** A click near a dot means that dot. */
  const proportionsAt = (at: Point) => {
    const { under, over } = kernel.get("_map").places;
    const place = view.map?.placeAt(...at);
    return place === undefined
      ? { under: 0, over: 0, ...view.map?.proportionsAt(...at) }
      : { under: under[place], over: over[place] };
  };
  const describePlace = (at: Point) => {
    const { genes, gene } = kernel.get("_map").places;
    const place = view.map?.placeAt(...at);
    const count = counted(place === undefined ? 0 : genes[place], "gene");
    const best =
      place === undefined ? [] : [{ label: "Most coherent", value: names.genes[gene[place]] }];
    tooltip.show(...at, calls(proportionsAt(at)), count, [best]);
  };

  const dragged = (from: Point, to: Point): { block: Block; places: Window } | undefined => {
    const start = cursorAt(from);
    if (!start?.places) return undefined;
    const ends = [start.places[0], start.block.samples.placeAt(start.block.cells, ...to)];
    return { block: start.block, places: [Math.min(...ends), Math.max(...ends) + 1] };
  };

  const step = (down: number, across: number) => {
    const rows = view.blocks.flatMap((block) => block.set.genes.map((_, row) => ({ block, row })));
    const now = rows.findIndex(({ block, row }) => block.set.genes[row] === kernel.get("gene"));
    if (!rows.length) return;
    const { block, row } = rows[Math.max(0, Math.min(now + down, rows.length - 1))];
    const wanted = across
      ? (view.cursor?.places?.[0] ?? (across > 0 ? -1 : Infinity)) + across
      : undefined;
    const place =
      wanted === undefined ? undefined : Math.max(0, Math.min(wanted, block.samples.count - 1));
    const cursor: Cursor = {
      block,
      row,
      places: place === undefined ? undefined : [place, place + 1],
    };
    kernel.set({ gene: block.set.genes[row] });
    show(cursor);
    describe(cursor, [block.samples.scale(block.cells)(place ?? 0), block.rowBox(row).y]);
  };

  follow(figure, {
    hover(at) {
      const cursor = at && cursorAt(at);
      show(cursor);
      if (!at) return;
      figure.canvas.style.cursor = onMap(at) ? "crosshair" : cursor || entryAt(at) ? "pointer" : "";
      view.marked = sampleInFit(at);
      if (view.marked !== undefined) figure.redraw();
      if (cursor && onTick(cursor, at)) tooltip.show(...at, "Choose for the profile", "", []);
      else if (cursor) describe(cursor, at);
      else if (onMap(at)) describePlace(at);
      else if (view.marked !== undefined) view.gene.describe(tooltip, view.marked);
    },
    click(at, event) {
      const [cursor, entry, sample] = [cursorAt(at), entryAt(at), sampleInFit(at)];
      const pick = (samples: number[]) => selection.pick({ samples }, adds(event));
      if (onMap(at)) settings.move(proportionsAt(at));
      else if (entry) pick(samplesWith(entry.track, entry.label));
      else if (sample !== undefined) pick([sample]);
      else if (cursor?.row !== undefined) {
        const gene = cursor.block.set.genes[cursor.row];
        kernel.set({ gene });
        if (onTick(cursor, at)) view.choose(gene);
        else selection.pick({ genes: [gene] }, adds(event));
      } else if (cursor?.places) {
        const { tracks, strips, samples } = cursor.block;
        const track = tracks[Math.floor((at[1] - strips.y) / TRACK_STEP)];
        pick(samplesWith(track, track.labels[samples.order[cursor.places[0]]]));
      }
    },
    drag(from, to) {
      show(dragged(from, to));
      if (view.map && onMap(from)) settings.move(view.map.proportionsAt(...to));
    },
    drop(from, to, event) {
      const stretch = dragged(from, to);
      show();
      if (!event) return;
      const samples = stretch
        ? stretch.block.samples.between(stretch.places[0], stretch.places[1] - 1)
        : sampleInFit(from) !== undefined && view.gene.chart?.samplesBetween(from[0], to[0]);
      if (samples) selection.pick({ samples }, adds(event));
    },
    key({ key }) {
      const { cursor } = view;
      const arrow = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[
        key
      ];
      if (arrow) step(arrow[0], arrow[1]);
      else if (key === "Enter" || key === " ") view.choose(kernel.get("gene"));
      else if (key === "g") selection.pick({ genes: [kernel.get("gene")] }, true);
      else if (key === "s" && cursor?.places) {
        selection.pick({ samples: [cursor.block.samples.order[cursor.places[0]]] }, true);
      } else if (key === "Escape") selection.clear();
      else if (key === "/") search.focus();
      else return false;
      return true;
    },
  });
}
