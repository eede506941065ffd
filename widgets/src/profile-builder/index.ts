import { defineWidget } from "../shared/shell";
import { buildFooter, classBar, noticeBar } from "./classes";
import { geneBar } from "./genes";
import { followGestures } from "./gestures";
import type { State } from "./state";
import { buildToolbar, choiceBar } from "./toolbar";
import { View } from "./view";
import "./profile-builder.css";

export default defineWidget<State>("profiles", (shell) => {
  const view = new View(shell.kernel);
  buildToolbar(shell, view.figure);
  shell.body.append(
    geneBar(shell),
    noticeBar(shell),
    choiceBar(shell),
    view.figure.element,
    classBar(shell),
  );
  const name = buildFooter(shell, () => view.figure.canvas.focus({ preventScroll: true }));
  followGestures(view, () => name.focus());
});
