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
from collections.abc import Iterator

import numpy as np

import poe_nb as poe
from poe_nb.sampler.sampler import Sampler
from poe_nb.sampler.warmup import CHAINS
from poe_nb.sampler.workers import Workers

BASELINE_EXPONENTIALS = 1.18e6


def exponential_seconds() -> float:
    values = np.linspace(-5, 5, 8192, dtype=np.float32)
    out = np.empty_like(values)
    return min(timeit.repeat(lambda: np.exp(values, out=out), number=1000, repeat=9)) / 8192e3


def studies() -> Iterator[tuple[str, object]]:
    """An indented study is the one above it, with gaps."""
    yield "leukemia()", poe.datasets.leukemia()
    yield "lung()", poe.datasets.lung()
    plain, rng = poe.simulate(8000, 128, seed=1).expression, np.random.default_rng(0)
    yield "simulated", plain
    yield "  10% missing", plain.mask(rng.random(plain.shape) < 0.1)
    for share in (0.2, 0.4):
        yield f"  {share:.0%} on a floor", plain.clip(lower=float(np.quantile(plain, share)))
    yield "  20% of each gene", plain.clip(lower=plain.quantile(0.2, axis=1), axis=0)
    for shape in [(20_000, 50), (32_000, 128), (2000, 500), (5000, 1000), (5000, 4000)]:
        yield "simulated", poe.simulate(*shape, seed=2)


def time_fits(exponential: float) -> None:
    heads = f"{'study':20}{'size':>15}{'seconds':>9}{'µs a cell':>11}{'× baseline':>12}"
    print(f"{heads}{'× plain':>9}{'ESS':>6}{'effective draws/s':>19}")
    poe.fit(poe.simulate(50, 20), progress=False)
    for name, study in studies():
        times = []
        while len(times) < 3 and sum(times) < 10:
            began = time.perf_counter()
            fit = poe.fit(study, seed=len(times), progress=False)
            times.append(time.perf_counter() - began)
        seconds, size = float(np.median(times)), "{:,} × {:,}".format(*fit.poe.shape)
        if not name.startswith(" "):
            plain = seconds
        each, ess = seconds / fit.poe.size, fit.diagnostics.genes["ess"].median()
        print(
            f"{name:20}{size:>15}{seconds:9.2f}{each * 1e6:11.2f}"
            f"{BASELINE_EXPONENTIALS * exponential / each:12.0f}{seconds / plain:9.2f}"
            f"{ess:6.0f}{ess / seconds:19.0f}"
        )
    print("ESS is that of the median gene's worst parameter, among the kept draws.\n")


def time_sweeps(exponential: float, name: str, study: poe.Study) -> None:
    """A sweep after the warm-up, on one thread, for one cell of one chain."""
    values = study.expression.to_numpy(np.float32, copy=True)
    sides, normals = np.zeros(values.shape, np.int8), np.zeros(values.shape[1], bool)
    warmup, sweeps = 33, 12
    with Workers() as workers:
        sampler = Sampler(values, sides, normals, 3.0, warmup, 0, workers)
        for _ in range(warmup + 1):
            sampler.sweep(workers)
    unit = exponential * values.size * CHAINS * sweeps
    chains, plan = sampler._warmup.chains, sampler._warmup.plan(warmup)
    with Workers(1) as one:
        whole = timeit.timeit(lambda: sampler.sweep(one), number=sweeps) / unit
        genes = timeit.timeit(lambda: chains.move_genes(plan, one), number=sweeps) / unit
    passes = plan.moves.mean() + 1
    print(
        f"{name}: a sweep costs {whole:.1f} exponentials a cell, of which {genes:.1f} are the "
        f"genes' {passes:.1f} likelihoods, at {genes / passes:.2f} each with its proposal"
    )


def in_new_process(code: str, **environment: str) -> float:
    """The seconds that `code` takes after Python has started."""
    timed = f"import time; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
    return float(
        subprocess.check_output([sys.executable, "-c", timed], env=os.environ | environment)
    )


def main() -> None:
    exponential = exponential_seconds()
    print(f"numpy.exp: {exponential * 1e9:.2f} ns an element; {os.cpu_count()} cores\n")
    time_fits(exponential)
    time_sweeps(exponential, "leukemia()", poe.datasets.leukemia())
    time_sweeps(exponential, "5,000 × 1,000", poe.simulate(5000, 1000))

    tiny = "import poe_nb as poe; poe.fit(poe.simulate(50, 20), sweeps=10, progress=False)"
    with tempfile.TemporaryDirectory() as cache:
        first, second = (in_new_process(tiny, NUMBA_CACHE_DIR=cache) for _ in range(2))
    print(f"import poe_nb: {in_new_process('import poe_nb'):.3f} s")
    print(f"first fit of a process: {first:.1f} s when compiling, {second:.1f} s from the cache")


if __name__ == "__main__":
    main()
