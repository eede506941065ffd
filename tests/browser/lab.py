"""Real JupyterLab in headless Chromium, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from base64 import b64decode
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

CHROMIUM_SETTING = "POE_NB_CHROMIUM"

_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    # Cells that are scrolled out of view would otherwise leave the page.
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"


def find_chromium():
    """The browser named by POE_NB_CHROMIUM, or else one on PATH, or None."""
    setting = os.environ.get(CHROMIUM_SETTING)
    names = [setting] if setting else ["chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def open_lab(folder, chromium):
    """A server on loopback that keeps all its files in `folder`, and a browser."""
    places = {
        name: str(folder / name.lower())
        for name in (
            "JUPYTER_CONFIG_DIR",
            "JUPYTER_DATA_DIR",
            "JUPYTER_RUNTIME_DIR",
            "JUPYTERLAB_SETTINGS_DIR",
            "JUPYTERLAB_WORKSPACES_DIR",
            "IPYTHONDIR",
        )
    }
    command = [
        *[sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"],
        f"--port={20000 + secrets.randbelow(10000)}",
        f"--ServerApp.root_dir={folder}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(command, env=os.environ | places, stdout=log, stderr=log)
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            yield Lab(folder, browser, _server_info(folder, server))
            browser.close()
    finally:
        server.terminate()
        server.wait(30)


def _server_info(folder, server):
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline and server.poll() is None:
        log = (folder / "server.log").read_text()
        if "is running at" in log:
            return json.loads(next(folder.glob("jupyter_runtime_dir/jpserver-*.json")).read_text())
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(folder / 'server.log').read_text()}")


class Lab:
    def __init__(self, folder, browser, server):
        self.folder, self.browser, self.server = folder, browser, server

    @contextmanager
    def notebook(self, source=None, subshells="disabled", density=1):
        """A copy of the notebook `source`, or an empty one, with a kernel of its own.

        Leaving the block fails if the page logged an error or reached beyond loopback.
        """
        kernels = {"commsOverSubshells": subshells}
        settings = _SETTINGS | {"@jupyterlab/apputils-extension/kernels-settings": kernels}
        for plugin, values in settings.items():
            path = self.folder / "jupyterlab_settings_dir" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        name = secrets.token_hex(4)
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        empty = {"cells": [], "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
        text = source.read_text("utf-8") if source else json.dumps(empty)
        (self.folder / f"{name}.ipynb").write_text(text, "utf-8")

        window = {"width": 1280, "height": 900}
        with self.browser.new_context(viewport=window, device_scale_factor=density) as context:
            notebook = Notebook(context.new_page())
            url, token = self.server["url"], self.server["token"]
            notebook.page.goto(f"{url}lab/workspaces/{name}/tree/{name}.ipynb?token={token}")
            notebook.wait_for_kernel()
            try:
                yield notebook
                notebook.check()
            finally:
                notebook.page.evaluate(f"{KERNEL}.shutdown()")


class Notebook:
    def __init__(self, page):
        self.page = page
        self._problems = []
        page.on("pageerror", lambda error: self._problems.append(str(error)))
        page.on("console", self._note_message)
        page.on("request", self._note_request)

    def _note_message(self, message):
        if message.type == "error":
            self._problems.append(f"{message.text} ({message.location['url']})")

    def _note_request(self, request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.hostname != "127.0.0.1":
            self._problems.append(f"A request left loopback: {request.url}")

    def check(self):
        """Fail if anything has gone wrong in the page since the last check."""
        problems, self._problems = self._problems, []
        assert not problems, problems

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'", timeout=90_000)
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.value("None")

    def command(self, name, **arguments):
        script = "async ([name, given]) => { await jupyterapp.commands.execute(name, given) }"
        self.page.evaluate(script, [name, arguments])

    def add_cell(self, code):
        """Append a cell and make it the active one. Returns its locator."""
        index = self.page.evaluate(
            """(source) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.model.sharedModel.addCell({ cell_type: "code", source });
                return (notebook.activeCellIndex = notebook.widgets.length - 1);
            }""",
            code,
        )
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def run(self, code):
        """Run code in a new cell, and fail if it raises. Returns the cell's locator."""
        cell = self.add_cell(code)
        self.command("notebook:run-cell")
        errors = cell.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert not errors.count(), errors.all_inner_texts()
        return cell

    def show(self, code):
        """Run code that ends in a widget. Returns the widget's locator once it is painted."""
        widget = self.run(code).locator(".poe").first
        widget.locator("canvas[data-painted]").first.wait_for()
        widget.evaluate("element => element.scrollIntoView({ block: 'center' })")
        return widget

    def clear(self):
        """Remove every cell. The kernel keeps its variables."""
        self.command("notebook:select-all")
        self.command("notebook:delete-cell")

    def value(self, expression):
        """A Python expression's value, by way of JSON."""
        reply = self.page.evaluate(
            f"""async (value) => {{
                const request = {{ code: "", silent: true, user_expressions: {{ value }} }};
                const reply = await {KERNEL}.requestExecute(request).done;
                return reply.content.user_expressions.value;
            }}""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        assert reply["status"] == "ok", f"{reply['ename']}: {reply['evalue']}"
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def until(self, condition, seconds=20):
        """Wait for a function, or a Python expression in the kernel, to be true."""
        holds = condition if callable(condition) else lambda: self.value(f"bool({condition})")
        deadline = time.monotonic() + seconds
        while not holds():
            assert time.monotonic() < deadline, f"Still false after {seconds} s: {condition}"
            self.page.wait_for_timeout(40)

    def set_theme(self, name):
        """Switch to JupyterLab's "Light" or "Dark" theme."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_function(f"document.body.dataset.jpThemeName === 'JupyterLab {name}'")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def reload(self):
        self.command("docmanager:save")
        self.page.reload()
        self.wait_for_kernel()

    def restart(self):
        self.page.evaluate(f"{KERNEL}.restart()")
        self.wait_for_kernel()

    def export(self, widget, item):
        """The bytes of one of the items in a widget's Export menu."""
        widget.get_by_role("button", name="Export").click()
        with self.page.expect_download() as download:
            widget.get_by_role("button", name=item).click()
        return download.value.path().read_bytes()


def pixels(widget):
    """What is on a widget's canvas after the next frame, as rows × columns × RGB."""
    png = widget.locator("canvas").first.evaluate(
        """async (canvas) => {
            await new Promise(requestAnimationFrame);
            return canvas.toDataURL().split(",")[1];
        }"""
    )
    return np.asarray(Image.open(BytesIO(b64decode(png))).convert("RGB"))


@contextmanager
def scratch_notebook():
    """A notebook in a JupyterLab of its own, for benchmarks and scripts."""
    chromium = find_chromium() or sys.exit(f"Put Chromium on PATH, or set {CHROMIUM_SETTING}.")
    with (
        tempfile.TemporaryDirectory() as folder,
        open_lab(Path(folder), chromium) as lab,
        lab.notebook() as notebook,
    ):
        yield notebook
