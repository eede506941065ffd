"""How far a run has come, and the bar that shows it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple, TextIO, TypeAlias

RunState: TypeAlias = Literal["compiling", "running", "paused", "finished", "stopped", "failed"]

COMPILING = "Compiling the sampler for this computer. This happens once and takes about 15 s."


class Progress(NamedTuple):
    """Where a run stands. `sweeps` is its planned length, of which `warmup` come first."""

    state: RunState
    sweep: int
    sweeps: int
    warmup: int
    seconds_left: float | None
    error: str

    def describe(self) -> str:
        left = "" if self.seconds_left is None else f", {self.seconds_left:.0f} s left"
        if self.state == "running":
            return ("warming up" if self.sweep < self.warmup else "sampling") + left
        return f"failed: {self.error}" if self.error else self.state


def bar_stream() -> TextIO:
    """A notebook shows stderr on red, and a shell may want stdout for results."""
    return sys.stdout if "ipykernel" in sys.modules else sys.stderr


@contextmanager
def progress_bar(shown: bool) -> Iterator[Callable[[Progress], None]]:
    """A function that redraws a line of text, which notebooks and terminals both show."""
    if not shown:
        yield lambda _: None
        return
    from tqdm import tqdm

    layout = "POE fit |{bar:24}| {n_fmt}/{total_fmt} sweeps{postfix}"
    stream = bar_stream()
    with tqdm(total=1, bar_format="POE fit", file=stream) as bar:
        drawn = None

        def draw(progress: Progress) -> None:
            nonlocal drawn
            if progress != drawn:
                if progress.state == "compiling":
                    bar.write(COMPILING, file=stream)
                bar.bar_format, bar.total, bar.n = layout, progress.sweeps, progress.sweep
                bar.set_postfix_str(progress.describe())
                drawn = progress

        yield draw
