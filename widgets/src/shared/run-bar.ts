import { button, dropdown, type Option, relabel } from "./controls";
import { h } from "./dom";
import { counted, whole } from "./text";

/** Python's `Watcher.status`. Empty where there has been no run. */
export interface RunStatus {
  state?: "compiling" | "running" | "paused" | "finished" | "stopped" | "failed";
  sweep: number;
  sweeps: number;
  warmup: number;
  seconds_left: number | null;
  error: string;
  pace: number | null;
}

const PACES = [2, 10, 30, 100];

/** A run's progress, with buttons to pause, step, stop and pace it. */
export function runBar(control: (action: string, pace?: number | null) => void) {
  let paused = false;
  const toggle = button("", () => control(paused ? "resume" : "pause"));
  const step = button("Step one sweep", () => control("step"), { icon: "step", bare: true });
  const stop = button("Stop", () => control("stop"), { icon: "stop", bare: true });
  const pace = dropdown("Pace", (value) => control("pace", value ? Number(value) : null));
  const done = h("div.poe-progress-done");
  const warmupEnd = h("div.poe-progress-mark", { title: "End of warm-up" });
  const bar = h("div.poe-progress", { role: "progressbar", "aria-label": "Fit" }, done, warmupEnd);
  const text = h("span.poe-run-text");
  const buttons = h("div.poe-group", {}, toggle, step, stop);
  const element = h("div.poe-run", { hidden: true }, buttons, bar, text, pace.element);

  const show = (status: RunStatus) => {
    element.hidden = !status.state;
    if (!status.state) return;
    paused = status.state === "paused" || status.state === "stopped";
    const ended = status.state === "finished" || status.state === "failed";
    element.dataset.state = status.state;
    relabel(toggle, paused ? "Resume" : "Pause", { icon: paused ? "play" : "pause", bare: true });
    for (const input of [toggle, step, stop, pace.element]) input.disabled = ended;
    stop.disabled ||= status.state === "stopped";
    const percent = (sweeps: number) => (100 * sweeps) / Math.max(status.sweeps, 1);
    done.style.width = `${percent(status.sweep)}%`;
    warmupEnd.style.left = `${percent(status.warmup)}%`;
    bar.ariaValueNow = percent(status.sweep).toFixed();
    text.textContent = text.title = describe(status);
    const paces = [...new Set([...PACES, status.pace ?? PACES[0]])].sort((a, b) => a - b);
    const options = paces.map((each): Option => [String(each), `${each} sweeps/s`]);
    pace.show([...options, ["", "Full speed"]], String(status.pace ?? ""));
  };
  return { element, show };
}

function describe({ state, sweep, sweeps, warmup, seconds_left, error }: RunStatus): string {
  const where = `sweep ${whole(sweep)} of ${whole(sweeps)}`;
  if (state === "failed") return `The fit failed: ${error}`;
  if (state === "compiling") return "Compiling the sampler, only this once…";
  if (state === "finished") return `Finished after ${counted(sweep, "sweep")}`;
  if (state === "stopped") return `Stopped at ${where}${error && `: ${error}`}`;
  if (state === "paused") return `Paused at ${where}`;
  const left = seconds_left === null ? "" : ` · ${whole(Math.ceil(seconds_left))} s left`;
  return `${sweep < warmup ? "Warming up" : "Sampling"} · ${where}${left}`;
}
