"""The public `fit`."""

from typing import Any, Literal, overload

from poe_nb.fitting.memory import check_memory
from poe_nb.fitting.normals import normal_mask
from poe_nb.fitting.problem import problem_of
from poe_nb.fitting.result import Fit
from poe_nb.fitting.run import Run
from poe_nb.fitting.scale import Scale
from poe_nb.fitting.settings import Limit, Settings, check_whole, default_sweeps
from poe_nb.study import Study, as_study


@overload
def fit(data: Any, *, background: Literal[True], **options: Any) -> Run: ...
@overload
def fit(data: Any, *, background: Literal[False] = False, **options: Any) -> Fit: ...
def fit(  # type: ignore[misc]
    data: Any,
    *,
    seed: int = 0,
    normals: Any = None,
    scale: Scale | Literal["auto"] = "auto",
    floor: Limit = "auto",
    ceiling: Limit = "auto",
    k: float = 3.0,
    sweeps: int | None = None,
    threads: int | None = None,
    background: bool = False,
    pace: float | None = None,
    progress: bool = True,
) -> Fit | Run:
    """Fit the POE model, and give each value its probabilities of being under and over.

    Interrupting the fit returns the draws so far.

    Args:
        data: A Study, a DataFrame or array of genes × samples, or an AnnData.
        seed: One seed gives the same result, whatever the number of threads.
        normals: Samples known to be normal tissue: a list of ids, a mask, or
            {annotation: value}. Without them, "normal" is each gene's largest class.
        scale: What the values are: "log", "intensities" or "counts". The last two are logged.
        floor, ceiling: Values at or beyond these are censored. "auto" looks for repeated
            extremes, and None says that there is no such limit.
        k: Each uniform reaches at least k standard deviations from the normal level.
        sweeps: The length of each chain, warm-up included. By default it suits the study's size.
        threads: By default, one for each core.
        background: Return a Run at once, and fit on another thread.
        pace: At most this many sweeps a second, for watching a fit.
        progress: Show a progress bar while waiting.
    """
    shape = getattr(data.expression if isinstance(data, Study) else data, "shape", ())
    if len(shape) == 2:
        check_memory(*(shape[::-1] if hasattr(data, "obs_names") else shape))
    if threads is not None:
        check_whole("threads", threads, least=1)
    study = data.copy() if isinstance(data, Study) else as_study(data)
    if sweeps is None:
        sweeps = default_sweeps(max(len(study.genes), 1), max(len(study.samples), 1))
    settings = Settings(seed, sweeps, k, scale, floor, ceiling)
    problem = problem_of(study, settings, normal_mask(normals, study.samples))
    run = Run(problem, threads, pace, background=background)
    return run if background else run.wait(progress=progress)
