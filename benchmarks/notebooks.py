"""Each tutorial's time and peak memory on one core: python benchmarks/notebooks.py [NUMBER ...].

Linux only. The time includes starting the kernel. The sampler is compiled beforehand.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import nbformat

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.notebooks.runner import NOTEBOOKS, execute, read, reason_to_skip

COMPILE = "import poe_nb as poe; poe.fit(poe.simulate(genes=50, samples=30), progress=False)"
# Unlike getrusage's, this peak does not start from that of the parent process.
PEAK_KB = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def run(notebook: nbformat.NotebookNode, code: str) -> nbformat.NotebookNode:
    with tempfile.TemporaryDirectory() as folder:
        return execute(notebook, Path(folder), then=[code])[-1]


def main(*numbers: int) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    run(nbformat.v4.new_notebook(), COMPILE)
    for path in NOTEBOOKS:
        if numbers and int(path.name[:2]) not in numbers:
            continue
        notebook = read(path)
        if reason := reason_to_skip(notebook):
            print(f"{path.stem:32} skipped: {reason}")
            continue
        start = time.perf_counter()
        peak_mb = int(run(notebook, PEAK_KB).outputs[0].text) * 1024 / 1e6
        print(f"{path.stem:32} {time.perf_counter() - start:5.1f} s {peak_mb:5.0f} MB", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
