import { range } from "d3-array";
import type { Axis } from "./axis";
import type { Box, Surface } from "./surface";

/** Python's `tracks.Track`. */
export interface Track {
  name: string;
  numeric: boolean;
  labels: string[];
  colours: string[];
  legend: { label: string; colour: string }[];
}

export const TRACK_STEP = 14;

/** One strip of colour for each annotation, from the top of the box down. */
export function drawTracks(surface: Surface, box: Box, samples: Axis, tracks: Track[]): void {
  const [visible, end] = samples.visible;
  // Of samples that share a pixel only one can show. Always the same ones, so a pan is steady.
  const step = Math.max(Math.floor(samples.span / (box.width * surface.density)), 1);
  const first = visible - (visible % step);
  surface.clipped(box, () => {
    tracks.forEach(({ colours }, row) => {
      const strip = { ...box, y: box.y + row * TRACK_STEP, height: TRACK_STEP - 2 };
      let from = first;
      for (let place = first + step; from < end; place += step) {
        const colour = colours[samples.order[from]];
        if (place < end && colours[samples.order[place]] === colour) continue;
        surface.rect(samples.band(strip, from, place), colour);
        from = place;
      }
    });
  });
}

/** The samples that have this value. */
export function samplesWith(track: Track, label: string): number[] {
  return range(track.labels.length).filter((sample) => track.labels[sample] === label);
}
