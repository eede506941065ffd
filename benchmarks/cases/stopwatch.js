// Runs in JupyterLab's page, and times a cell or a gesture until its pixels are drawn.
() => {
  const frame = () => new Promise(requestAnimationFrame);
  const unanswered = new Set();
  let [began, drawn, answered] = [0, 0, 0];
  window.paints = 0;

  // A gesture's clock starts at its last event: the release of a drag, or the Enter of a search.
  for (const type of ["pointermove", "pointerup", "wheel", "keydown", "input", "change", "click"]) {
    addEventListener(type, (event) => (began = event.timeStamp), { capture: true });
  }

  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  kernel.anyMessage.connect((_, { direction, msg }) => {
    if (direction === "send" && msg.header.msg_type === "comm_msg") unanswered.add(msg.header.msg_id);
  });
  kernel.iopubMessage.connect((_, { content, parent_header }) => {
    if (content.execution_state === "idle") unanswered.delete(parent_header.msg_id);
  });

  new MutationObserver((changes) => {
    // A slider whose answer changes nothing has kept the user waiting all the same.
    const isAnswer = ({ attributeName }) => attributeName === "aria-busy";
    const inside = changes.filter(({ target }) => target.closest?.(".poe"));
    if (inside.some(isAnswer)) answered = performance.now();
    const ours = inside.filter((change) => !isAnswer(change));
    const canvases = ours.filter(({ type }) => type === "attributes").map(({ target }) => target);
    // Reading a pixel back makes the browser finish its drawing within the time that is measured.
    for (const canvas of canvases) canvas.getContext("2d").getImageData(0, 0, 1, 1);
    window.paints += canvases.length;
    if (canvases.length) drawn = performance.now();
    else if (ours.length) frame().then(() => (drawn = performance.now()));
  }).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["data-painted", "aria-busy"],
  });

  /** Seconds to the last change on screen, once Python has answered. Null if nothing changed. */
  window.gestureSeconds = async () => {
    const deadline = performance.now() + 60_000;
    for (let quiet = 0; quiet < 3; quiet = unanswered.size ? 0 : quiet + 1) {
      if (performance.now() > deadline) throw new Error("Python did not answer.");
      await frame();
    }
    const alert = document.querySelector(".poe > .poe-alert:not([hidden])");
    if (alert) throw new Error(alert.textContent);
    return drawn > began ? (Math.max(drawn, answered) - began) / 1000 : null;
  };

  window.cellSeconds = async (selector) => {
    const started = performance.now();
    jupyterapp.commands.execute("notebook:run-cell");
    while (!document.querySelector(selector)) {
      const error = document.querySelector("[data-mime-type$='stderr']");
      if (error) throw new Error(error.textContent.slice(-300));
      if (performance.now() - started > 120_000) throw new Error(`${selector} never came.`);
      await frame();
    }
    await frame();
    return (performance.now() - started) / 1000;
  };
}
