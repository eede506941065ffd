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
  const [first, end] = samples.visible;
  surface.clipped(box, () => {
    tracks.forEach(({ colours }, row) => {
      const strip = { ...box, y: box.y + row * TRACK_STEP, height: TRACK_STEP - 2 };
      let from = first;
      for (let place = first + 1; place <= end; place++) {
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
  return track.labels.flatMap((own, sample) => (own === label ? [sample] : []));
}
