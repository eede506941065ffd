"""Make docs/explorer.png from the real explorer on the lung study.

Run `python scripts/screenshot.py`. It needs Chromium and the dev extras.
"""

import sys
from io import BytesIO
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "browser"))
from lab import scratch_notebook  # noqa: E402

MOST_BYTES = 300_000

SHOW = 'explorer = poe.explore(poe.datasets.lung(), genes=["KRT13", "CDH2", "CLDN5"]); explorer'
ARRANGE = """
explorer.mining.size = 8
explorer.builder.merged = {"squamous-like": {"KRT13": "over"}, "neural-like": {"CDH2": "over"}}
"""


def main() -> None:
    with scratch_notebook() as notebook:
        notebook.page.set_viewport_size({"width": 1920, "height": 2200})
        workspace = notebook.run(f"import poe_nb as poe; {SHOW}").locator(".poe-workspace")
        workspace.locator(".poe-part-builder canvas[data-painted]").wait_for(timeout=180_000)
        notebook.run(ARRANGE)
        workspace.locator(".poe-pb-classes").wait_for()
        notebook.page.wait_for_timeout(500)
        picture = Image.open(BytesIO(workspace.screenshot())).convert("RGB")
    png = BytesIO()
    # Unlike a median cut, this keeps the colours of small swatches.
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(png, "PNG", optimize=True)
    if png.tell() > MOST_BYTES:
        sys.exit(f"The picture has {png.tell():,} bytes, and may have {MOST_BYTES:,}.")
    (ROOT / "docs" / "explorer.png").write_bytes(png.getvalue())


if __name__ == "__main__":
    main()
