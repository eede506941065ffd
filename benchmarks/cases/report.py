"""Measuring time and memory, and printing a line for each case."""

import re
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter

import psutil


@dataclass
class Usage:
    """Megabytes are resident ones, so they include what compiled libraries allocate."""

    seconds: float = 0
    megabytes_before: float = 0
    megabytes: float = 0

    @property
    def rise(self) -> float:
        return self.megabytes - self.megabytes_before


@contextmanager
def measured(pid: int | None = None) -> Iterator[Usage]:
    """The block's time, and the peak memory of this or another process meanwhile."""
    process, ended = psutil.Process(pid), threading.Event()
    usage = Usage(megabytes_before=process.memory_info().rss / 1e6)

    def look() -> None:
        try:
            usage.megabytes = max(usage.megabytes, process.memory_info().rss / 1e6)
        except psutil.NoSuchProcess:
            ended.set()

    def keep_looking() -> None:
        while not ended.wait(0.01):
            look()

    usage.megabytes = usage.megabytes_before
    looker = threading.Thread(target=keep_looking)
    looker.start()
    began = perf_counter()
    try:
        yield usage
    finally:
        usage.seconds = perf_counter() - began
        ended.set()
        looker.join()
        look()


def against(seconds: float, baseline: float, name: str) -> str:
    ratio = max(seconds / baseline, baseline / seconds)
    way = "as fast as" if seconds < baseline else "the time of"
    return f"{ratio:,.{1 if ratio < 100 else 0}f} × {way} {name}"


@dataclass
class Report:
    pattern: str
    misses: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    _heading: str = ""
    _headed: bool = False

    def wants(self, name: str) -> bool:
        return bool(re.search(self.pattern, name, re.IGNORECASE))

    def section(self, heading: str) -> None:
        self._heading, self._headed = heading, False

    def say(self, text: str) -> None:
        if not self._headed:
            print(f"\n{self._heading}")
        self._headed = True
        print(f"  {text}", flush=True)

    def row(
        self,
        name: str,
        seconds: float | None,
        megabytes: str = "",
        note: str = "",
        limits: dict[str, bool] | None = None,
    ) -> None:
        """`limits` says for each limit, in words, whether it is met."""
        time = "" if seconds is None else f"{1000 * seconds:,.0f} ms"
        memory = megabytes and f"{megabytes} MB"
        missed = "".join(f"  MISSES {limit}" for limit, met in (limits or {}).items() if not met)
        self.say(f"{name:<68}{time:>11}{memory:>10}  {note}{missed}".rstrip())
        if missed:
            self.misses.append(f"{self._heading}: {name.strip()}, {time}{missed}")

    @contextmanager
    def case(self, name: str) -> Iterator[None]:
        """One case that fails must not cost the figures of all the others."""
        try:
            yield
        except Exception as error:
            self.say(f"{name:<68}FAILED")
            self.failures.append(f"{self._heading}: {name}: {error!r:.200}")
            traceback.print_exc(limit=-3)
