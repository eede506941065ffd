import type { AnyModel, RenderProps } from "@anywidget/types";
import { button, menu } from "./controls";
import { download, h } from "./dom";
import type { Figure } from "./figure";
import { GONE, Kernel } from "./kernel";
import "./shared.css";
import "./shell.css";

const SLOW_MS = 1500;
const WAITING = "Waiting for Python. If a cell is running, this will happen when it ends.";

/** The frame around every widget: a toolbar, a body, a footer, and a line for errors. */
export class Shell<State extends object> {
  readonly kernel: Kernel<State>;
  readonly toolbar = h("div.poe-bar.poe-toolbar");
  readonly body = h("div");
  readonly footer = h("div.poe-bar.poe-footer");
  readonly root: HTMLElement;
  private readonly alert = h("div.poe-alert", { role: "alert", hidden: true });

  constructor(
    private readonly name: string,
    model: AnyModel<State>,
    closed: AbortSignal,
  ) {
    this.kernel = new Kernel(model, closed);
    this.root = h(
      // MathJax would typeset a label that holds dollar signs, and JupyterLab would take the keys.
      `div.poe.poe-${name}.tex2jax_ignore.mathjax_ignore`,
      { "data-lm-suppress-shortcuts": "true" },
      ...[this.toolbar, this.alert, this.body, this.footer],
    );
    this.root.addEventListener("keydown", (event) => event.stopPropagation());
    this.kernel.whenGone(() => {
      this.say("");
      // Its progress would promise a fit that has ended with the kernel.
      this.root.querySelector(".poe-run")?.remove();
    });
  }

  /** Show that Python is working, and show its error if it fails. */
  async attempt(work: Promise<unknown>, shouldBeQuick = true): Promise<void> {
    this.root.ariaBusy = "true";
    this.say("");
    const slow = setTimeout(() => shouldBeQuick && this.say(WAITING), SLOW_MS);
    await work.then(
      () => this.say(""),
      (error: Error) => this.say(error.message),
    );
    clearTimeout(slow);
    this.root.ariaBusy = "false";
  }

  /** Call a Python method for its effect. */
  act(method: string, ...args: unknown[]): void {
    this.attempt(this.kernel.ask(method, ...args));
  }

  /** The Export, Code and Help menus, which end every toolbar. */
  standardMenus(figure: Figure, help: [gesture: string, effect: string][]): HTMLElement[] {
    const rows = help.flatMap(([gesture, effect]) => [h("dt", {}, gesture), h("dd", {}, effect)]);
    const helpMenu = menu("Help", { icon: "help", bare: true }, [h("dl.poe-help", {}, ...rows)]);
    return [this.exportMenu(figure), this.codeMenu(), helpMenu.element];
  }

  private say(message: string): void {
    this.alert.textContent = this.kernel.live ? message : GONE;
    this.alert.hidden = !this.alert.textContent;
  }

  private exportMenu(figure: Figure): HTMLElement {
    const item = (label: string, extension: string, make: () => Promise<Blob>) =>
      button(label, () => {
        exports.close();
        this.attempt(make().then((blob) => download(`${this.name}.${extension}`, blob)));
      });
    // The byte-order mark tells Excel that the text is UTF-8.
    const csv = async () =>
      new Blob(["\ufeff", await this.kernel.ask<string>("_csv_text")], { type: "text/csv" });
    const exports = menu("Export", { icon: "download" }, [
      item("Picture as PNG", "png", () => figure.png()),
      item("Picture as SVG", "svg", async () => figure.svg()),
      item("Table as CSV", "csv", csv),
    ]);
    exports.element.classList.add("poe-list");
    return exports.element;
  }

  codeMenu(): HTMLElement {
    const code = h("pre.poe-code", { tabindex: 0 });
    const note = h("span.poe-quiet");
    const copy = button("Copy", () => {
      getSelection()?.selectAllChildren(code);
      // Unlike navigator.clipboard, this also works on a workshop's plain-HTTP server.
      note.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C to copy";
    });
    const load = async () => {
      note.textContent = "Python that gives this view without the widget";
      code.textContent = "";
      code.textContent = await this.kernel.ask<string>("_code_text");
    };
    const content = [h("div.poe-code-head", {}, note, copy), code];
    return menu("Code", { icon: "code" }, content, () => this.attempt(load())).element;
  }
}

/** The default export of a widget's bundle. `build` runs once for each view. */
export function defineWidget<State extends object>(
  name: string,
  build: (shell: Shell<State>) => void,
) {
  return {
    render({ model, el }: RenderProps<State>) {
      const life = new AbortController();
      const shell = new Shell(name, model, life.signal);
      el.append(shell.root);
      build(shell);
      return () => {
        life.abort();
        shell.root.remove();
      };
    },
  };
}
