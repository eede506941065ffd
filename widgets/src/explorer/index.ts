import { button, relabel } from "../shared/controls";
import { fill, h } from "../shared/dom";
import { defineWidget } from "../shared/shell";
import { chooser } from "./chooser";
import type { State } from "./state";
import "./explorer.css";

export default defineWidget<State>("explorer", (shell) => {
  const { kernel } = shell;
  const [title, size] = [h("strong.poe-ex-title"), h("span.poe-quiet")];
  const notes = h("div.poe-ex-notes.poe-quiet");
  const error = h("div.poe-alert", { role: "alert" });
  const other = button("", () => kernel.set({ choosing: !kernel.get("choosing"), error: "" }));
  const code = shell.codeMenu();
  kernel.watch(["title", "size", "notes", "error", "choosing"], () => {
    title.textContent = kernel.get("title");
    size.textContent = kernel.get("size");
    error.textContent = kernel.get("error");
    error.hidden = !error.textContent;
    const sentences = kernel
      .get("notes")
      .map((note) => `${note[0].toUpperCase()}${note.slice(1)}.`);
    fill(notes, ...sentences.map((note) => h("div", {}, note)));
    notes.hidden = !sentences.length || kernel.get("choosing");
    code.hidden = !size.textContent;
    other.hidden = !size.textContent || !kernel.get("studies").length;
    relabel(other, kernel.get("choosing") ? "Keep this study" : "Open another study", {});
  });
  shell.toolbar.append(title, size, h("div.poe-spacer"), other, code);
  shell.body.append(error, notes, chooser(shell));
  shell.footer.hidden = true;
});
