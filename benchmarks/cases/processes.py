"""The fit and the commands, each in a process of its own so that its memory is its own."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from cases.report import Report, Usage, against, measured
from cases.studies import GENOME_CELLS, Subject
from fit import BASELINE_EXPONENTIALS, exponential_seconds

import poe_nb as poe

FIT = "poe.fit(study)"
FIT_COMMAND = "poe-nb fit study.csv -o fit.h5ad --sweeps 10"
LAB_COMMAND = "poe-nb lab, until it serves"

_LEAST_SPEED_UP = {"genome": 1000, "large": 750}
_MOST_MEGABYTES = {"large": 1500}
_MOST_FOR_GAPS = 2
_COMMAND = [sys.executable, "-m", "poe_nb"]


def _fit_and_save(study: poe.Study, sweeps: int | None, path: Path) -> Usage:
    poe.fit(study.expression.iloc[:100, :40], sweeps=10, progress=False)  # Loads the kernels.
    with measured() as usage:
        fit = poe.fit(study, sweeps=sweeps, progress=False)
    fit.save(path)
    return usage


def make_fit(subject: Subject) -> Usage:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        task = pool.submit(_fit_and_save, subject.study(), subject.sweeps, subject.fit_file)
        return task.result()


def run_fit(report: Report, subject: Subject, plain_seconds: dict[str, float]) -> None:
    """Make the fit unless it is kept. `plain_seconds` gathers the plain fits' times, by size."""
    if subject.fit_file.exists():
        if report.wants(FIT):
            report.row(FIT, None, note="kept from an earlier run; --refit times it")
        return
    usage = make_fit(subject)
    baseline = BASELINE_EXPONENTIALS * exponential_seconds() * subject.cells
    note, limits = against(usage.seconds, baseline, "metaArray"), {}
    if most := _MOST_MEGABYTES.get(subject.size):
        limits[f"{most:,} MB"] = usage.megabytes <= most
    if subject.sweeps:
        note = f"only {subject.sweeps} sweeps"
    elif subject.kind == "plain":
        plain_seconds[subject.size] = usage.seconds
        if least := _LEAST_SPEED_UP.get(subject.size):
            limits[f"{least:,} × metaArray"] = baseline / usage.seconds >= least
    elif plain := plain_seconds.get(subject.size):
        note += f"; {against(usage.seconds, plain, 'the plain fit')}"
        limits[f"{_MOST_FOR_GAPS} × the plain fit"] = usage.seconds <= _MOST_FOR_GAPS * plain
    report.row(FIT, usage.seconds, f"{usage.megabytes:,.0f}", note, limits)


def run_fit_command(report: Report, subject: Subject) -> None:
    """Few sweeps, since this is about all that the command adds to the fit."""
    if subject.cells > GENOME_CELLS and subject.kind != "plain":
        report.row(FIT_COMMAND, None, note="left out: the fit's start would take most of its time")
        return
    with tempfile.TemporaryDirectory() as folder:
        files = [subject.csv_file(), "-o", Path(folder) / "fit.h5ad"]
        command = subprocess.Popen([*_COMMAND, "fit", *files, "--sweeps", "10", "--quiet"])
        with measured(command.pid) as usage:
            if command.wait():
                raise RuntimeError(f"It ended with {command.returncode}.")
    report.row(FIT_COMMAND, usage.seconds, f"{usage.megabytes:,.0f}")


def run_lab_command(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        places = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], folder)
        options = ["--folder", folder, "--no-browser", "--allow-root", "--ip=127.0.0.1"]
        with subprocess.Popen(
            [*_COMMAND, "lab", *options],
            env=os.environ | places,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as server:
            try:
                with measured(server.pid) as usage:
                    if not any("is running at" in line for line in server.stdout):
                        raise RuntimeError("JupyterLab did not start.")
            finally:
                server.terminate()
    report.row(LAB_COMMAND, usage.seconds, f"{usage.megabytes:,.0f}")
