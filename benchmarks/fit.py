"""The default fit against the R package's, and its start-up costs: python benchmarks/fit.py

metaArray's default fit costs 1.18 million float32 exponentials a cell, so NumPy's exponential,
timed in the same run, stands in for it on any machine.
"""

import os
import subprocess
import sys
import tempfile
import time
import timeit

import numpy as np

import poe_nb as poe

BASELINE_EXPONENTIALS = 1.18e6


def exponential_seconds() -> float:
    values = np.linspace(-5, 5, 8192, dtype=np.float32)
    out = np.empty_like(values)
    return min(timeit.repeat(lambda: np.exp(values, out=out), number=1000, repeat=9)) / 8192e3


def studies() -> dict[str, object]:
    plain = poe.simulate(8000, 128, seed=1).expression
    gaps = np.random.default_rng(0).random(plain.shape) < 0.1
    return {
        "leukemia()": poe.datasets.leukemia(),
        "simulated": poe.simulate(20_000, 50, seed=2),
        "simulated ": plain,
        "  10% missing": plain.mask(gaps),
        "  20% on a floor": plain.clip(lower=float(np.quantile(plain, 0.2))),
        "simulated  ": poe.simulate(2000, 500, seed=3),
        "lung()": poe.datasets.lung(),
    }


def in_new_process(code: str, **environment: str) -> float:
    """The seconds that `code` takes after Python has started."""
    timed = f"import time; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
    return float(
        subprocess.check_output([sys.executable, "-c", timed], env=os.environ | environment)
    )


def main() -> None:
    exponential = exponential_seconds()
    print(f"numpy.exp: {exponential * 1e9:.2f} ns an element; {os.cpu_count()} cores\n")
    heads = f"{'study':18}{'size':>14}{'seconds':>9}{'× baseline':>12}"
    print(f"{heads}{'ESS':>6}{'effective draws/s':>19}")
    poe.fit(poe.simulate(50, 20), progress=False)
    for name, study in studies().items():
        times = []
        for seed in range(2):
            began = time.perf_counter()
            fit = poe.fit(study, seed=seed, progress=False)
            times.append(time.perf_counter() - began)
        seconds, (genes, samples) = float(np.mean(times)), fit.poe.shape
        ratio = BASELINE_EXPONENTIALS * exponential * genes * samples / seconds
        ess, size = fit.diagnostics.genes["ess"].median(), f"{genes:,} × {samples:,}"
        print(f"{name:18}{size:>14}{seconds:9.2f}{ratio:12.0f}{ess:6.0f}{ess / seconds:19.0f}")
    print("ESS is that of the median gene's worst parameter, among the kept draws.\n")

    tiny = "import poe_nb as poe; poe.fit(poe.simulate(50, 20), sweeps=10, progress=False)"
    with tempfile.TemporaryDirectory() as cache:
        first, second = (in_new_process(tiny, NUMBA_CACHE_DIR=cache) for _ in range(2))
    print(f"import poe_nb: {in_new_process('import poe_nb'):.3f} s")
    print(f"first fit of a process: {first:.1f} s when compiling, {second:.1f} s from the cache")


if __name__ == "__main__":
    main()
