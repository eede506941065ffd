import type { AnyModel } from "@anywidget/types";

interface Reply {
  id: string;
  result?: unknown;
  error?: string;
}

const PATIENCE_MS = 30_000;
export const GONE = "The kernel that made this has ended. Run the cells again to go on.";

/** One view's line to its Python widget. Its listeners go when the view does. */
export class Kernel<State extends object> {
  private readonly waiting = new Map<string, (reply: Reply) => void>();
  // Replies reach every view of the widget, in every tab.
  private readonly prefix = Math.random().toString(36).slice(2);
  private asked = 0;
  /** False once the kernel has been restarted. */
  live = true;

  constructor(
    private readonly model: AnyModel<State>,
    readonly closed: AbortSignal,
  ) {
    this.listen("msg:custom", (reply: Reply) => this.waiting.get(reply.id)?.(reply));
  }

  get<Key extends keyof State>(key: Key): State[Key] {
    return this.model.get(key);
  }

  set(changes: Partial<State>): void {
    for (const key of Object.keys(changes) as (keyof State)[]) {
      this.model.set(key, changes[key] as State[keyof State]);
    }
    this.model.save_changes();
  }

  /** Call `react` now, and whenever one of these traits changes. */
  watch(keys: (keyof State & string)[], react: () => void): void {
    for (const key of keys) this.listen(`change:${key}`, react);
    react();
  }

  /** Call `react` when the kernel is restarted. A model that has lost its comm never regains it. */
  whenGone(react: () => void): void {
    this.listen("comm_live_update", () => {
      this.live = false;
      for (const [id, settle] of this.waiting) settle({ id, error: GONE });
      react();
    });
  }

  /** Call a Python method marked `@answers`. */
  ask<Result>(method: string, ...args: unknown[]): Promise<Result> {
    if (!this.live) return Promise.reject(new Error(GONE));
    const id = `${this.prefix}-${this.asked++}`;
    return new Promise((resolve, reject) => {
      const settle = ({ result, error }: Reply) => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (error === undefined) resolve(result as Result);
        else reject(new Error(error));
      };
      const error = "Python did not answer. The kernel is busy, or has been restarted.";
      const timer = setTimeout(settle, PATIENCE_MS, { id, error });
      this.waiting.set(id, settle);
      this.model.send({ id, method, args });
    });
  }

  private listen(event: string, handler: (reply: Reply) => void): void {
    this.model.on(event, handler);
    this.closed.addEventListener("abort", () => this.model.off(event as "msg:custom", handler));
  }
}

/** Run `task` one call at a time. Of the calls made meanwhile only the last is kept. */
export function latestOnly<Argument>(task: (argument: Argument) => Promise<unknown>) {
  let next: [Argument] | undefined;
  let busy = false;
  return async (argument: Argument): Promise<void> => {
    next = [argument];
    if (busy) return;
    busy = true;
    try {
      while (next) {
        const [current] = next;
        next = undefined;
        await task(current);
      }
    } finally {
      busy = false;
    }
  };
}

/** A copy of Python's bytes. A message's buffers are not aligned for wider types. */
export function aligned(bytes: DataView): ArrayBuffer {
  return bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength) as ArrayBuffer;
}

/** Positions from Python's `raster.packed_positions`. */
export function unpacked(bytes: DataView): Int32Array {
  return new Int32Array(aligned(bytes));
}

export function packed(positions: number[]): DataView {
  return new DataView(Int32Array.from(positions).buffer);
}
