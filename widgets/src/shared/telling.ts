import { range } from "d3-array";

const known = new WeakMap<string[], { letters: number; start: number }>();

/** Cuts long names down to the stretch of so many letters that tells most of them apart. */
export function tellingPart(names: string[], letters: number): (name: string) => string {
  let found = known.get(names);
  if (found?.letters !== letters) {
    const longest = names.reduce((most, { length }) => Math.max(most, length), 0);
    const starts = range(Math.min(Math.max(longest - letters, 0), 100) + 1);
    const counts = starts.map(
      (start) => new Set(names.map((name) => cut(name, start, letters))).size,
    );
    const best = starts.filter((start) => counts[start] === Math.max(...counts));
    found = { letters, start: best[best.length >> 1] };
    known.set(names, found);
  }
  const { start } = found;
  return (name) => cut(name, start, letters);
}

function cut(name: string, start: number, letters: number): string {
  const from = Math.max(Math.min(start, name.length - letters), 0);
  const [before, after] = [from > 0, from + letters < name.length].map((more) => (more ? "…" : ""));
  // Half of a character that takes two units would spoil an SVG.
  return before + name.slice(from, from + letters).replace(/\p{Cs}/gu, "") + after;
}
