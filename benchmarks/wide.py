"""Time and memory of every public function, gesture and command: python benchmarks/wide.py

Run it on an idle machine. It needs Chromium and the dev extras. Memory with a sign is what a case
adds to its process, and without one the peak of a process of its own. A gesture's time is that of
its slowest move, and its limit is 100 ms up to genome size and 300 ms beyond.
Playwright copies every message that the page gets, which adds to the time of large ones, plotly's
included. The exit code is 1 if a case fails or a public name has none.
"""

import argparse
import re
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter

from cases import functions, processes, screen
from cases.report import Report
from cases.studies import KINDS, SIZES, Subject

import poe_nb as poe

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))

PARTS = ["functions", "commands", "widgets"]
# A result's class is timed through its methods, on the variable of this name.
_INSTANCES = {"Fit": "fit", "Combined": "merged"}


def names_without_a_case() -> list[str]:
    cases = [case.code for case in (*functions.CASES, *functions.SIZELESS)]
    text = "\n".join([*cases, *screen.names(), processes.FIT])
    public = [*poe.__all__]
    for module in ("plots", "datasets"):
        public += [f"{module}.{name}" for name in getattr(poe, module).__all__]
    patterns = {name: rf"\bpoe\.{name}\b" for name in public}
    patterns |= {name: rf"(?m)^{variable}\." for name, variable in _INSTANCES.items()}
    return [name for name in public if not re.search(patterns[name], text)]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    sizes = ", ".join("{} is {:,} × {:,}".format(name, *shape) for name, shape in SIZES.items())
    add("--size", nargs="+", choices=SIZES, default=[*SIZES], help=sizes)
    add("--kind", nargs="+", choices=KINDS, default=KINDS, help="gaps: floors and missing values")
    add("--part", nargs="+", choices=PARTS, default=PARTS)
    add("--name", default="", metavar="REGEX", help="only the cases whose names match")
    add("--keep", type=Path, metavar="FOLDER", help="where to keep fits and CSVs between runs")
    add("--refit", action="store_true", help="make and time the kept fits again")
    add("--sweeps", type=int, help="shorter fits than the default, for a quick look")
    return parser.parse_args()


def run(options: argparse.Namespace, report: Report, stack: ExitStack) -> None:
    folder = (options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    subjects = [
        Subject(size, kind, folder, options.sweeps)
        for size in options.size
        for kind in sorted(options.kind, key=KINDS.index)
    ]
    plain_seconds: dict[str, float] = {}
    for subject in subjects:
        report.section(f"Fitting {subject}")
        if options.refit:
            subject.fit_file.unlink(missing_ok=True)
        processes.run_fit(report, subject, plain_seconds)
        if "commands" in options.part and report.wants(processes.FIT_COMMAND):
            with report.case(processes.FIT_COMMAND):
                processes.run_fit_command(report, subject)

    report.section("At any size")
    if "commands" in options.part and report.wants(processes.LAB_COMMAND):
        with report.case(processes.LAB_COMMAND):
            processes.run_lab_command(report)
    if "functions" in options.part:
        functions.run_sizeless(report)
    if "functions" in options.part and any(report.wants(case.code) for case in functions.CASES):
        smallest = Subject("small", "plain", folder, options.sweeps)
        if not smallest.fit_file.exists():
            processes.make_fit(smallest)
        functions.warm_up(report, smallest)
        for subject in subjects:
            report.section(f"Functions at {subject}")
            functions.run(report, subject)

    if "widgets" in options.part and any(map(report.wants, screen.names())):
        from lab import scratch_notebook

        display = screen.Screen(stack.enter_context(scratch_notebook()), report)
        report.section("Widgets at any size")
        display.run_sizeless()
        for subject in subjects:
            report.section(f"Widgets at {subject}")
            display.run(subject)


def main() -> None:
    options, began = parse(), perf_counter()
    report = Report(options.name)
    report.failures += [f"poe.{name} has no case." for name in names_without_a_case()]
    with ExitStack() as stack:
        run(options, report, stack)
    for heading, lines in {"Missed limits": report.misses, "Failures": report.failures}.items():
        print(f"\n{heading}: {len(lines) or 'none'}", *lines, sep="\n  ")
    print(f"\nThe run took {(perf_counter() - began) / 60:.1f} minutes.")
    sys.exit(bool(report.failures))


if __name__ == "__main__":
    main()
