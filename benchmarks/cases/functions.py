"""Every public function, called in this process."""

import copy
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from cases.report import Report, Usage, against, measured
from cases.studies import GENOME_CELLS, Subject, halves, varied_genes
from fit import exponential_seconds

import poe_nb as poe

_REPEATS, _WORTH_REPEATING = 3, 0.25


class Case(NamedTuple):
    """Source code, which may use `fit`, `study`, `folder` and the names of `_INPUTS`."""

    code: str
    baseline: str = ""
    """A key of `_BASELINES`. Without one, it is one float32 exponential a cell."""
    most_cells: float = np.inf


CASES = [
    Case("poe.read(csv)", "pandas.read_csv"),
    Case("poe.Study(table, study.samples, study.genes)"),
    Case("poe.simulate(*table.shape)"),
    Case("poe.load(saved)"),
    Case("fit.save(folder / 'fit.h5ad')"),
    Case("repr(fit)"),
    Case("fit.diagnostics.genes"),
    Case("fit.poe"),
    Case("fit.denoised"),
    Case("fit.transform(table.iloc[:, 0])"),
    Case("fit.transform(table.iloc[:, :40])"),
    Case("fit.tidy(genes)"),
    Case("fit.to_anndata()"),
    Case("fit.to_arviz()"),
    Case("fit.export(folder / 'poe.csv')", "DataFrame.to_csv"),
    Case("fit.export(folder / 'poe.xlsx', 'poe')", most_cells=GENOME_CELLS / 10),
    Case("poe.Scores(fit.p_under, fit.p_over, table, fit.genes, fit.samples)"),
    Case("poe.gene_fit(fit, genes[0])"),
    Case("poe.try_mixture(fit, genes[0], pi_over=0.1)"),
    Case("poe.mine(fit)"),
    Case("poe.Miner(fit)"),
    Case("miner.mine(0.3, 0.3, 8, coherence=0.2, agreement=0.8)"),
    Case("miner.map()"),
    Case("poe.pattern_log_probability(fit, pattern)"),
    Case("poe.set_agreement(fit, genes)"),
    Case("poe.associate(fit, 'group')"),
    Case("poe.profiles(fit, genes[:3]).probabilities"),
    Case("poe.profiles(fit, genes).against('group')"),
    Case("classifier.apply(fit)"),
    Case("poe.Classifier.load(classifier_file)"),
    Case("poe.kaplan_meier(fit, 'group', 'time', 'event')"),
    Case("poe.cox(fit, 'time', 'event', progress=False)", "statsmodels' PHReg"),
    Case("poe.crosstab(fit, 'group', 'event')"),
    Case("poe.combine(halves)"),
    Case("merged.with_threshold(0.1).sample_map()"),
    Case("merged.with_threshold(0.1).mixing()"),
    Case("poe.centred(table)", "DataFrame.median"),
    Case("poe.cluster(values)"),
    Case("poe.cluster(values.T)"),
    Case("poe.draw_heatmap(values, tracks=study.samples)"),
    Case("poe.draw_gene(fitted, tracks=study.samples)"),
    Case("poe.draw_sets(fit, found, tracks=study.samples)"),
    Case("poe.plots.clustered(study).to_dict()"),
    Case("poe.plots.scales(fit).to_dict()"),
    Case("poe.plots.denoised(fit).to_dict()"),
    Case("poe.plots.density(fit, genes[0], by='group').to_dict()"),
    Case("poe.plots.mining(fit, found).to_dict()"),
    Case("poe.plots.profiles(fit, genes[:3]).to_dict()"),
    Case("poe.plots.platforms(merged).to_dict()"),
    Case("poe.plots.trace(fit, genes[0]).to_dict()"),
    Case("poe.plots.kaplan_meier(survival).to_dict()"),
]

SIZELESS = [
    *(Case(f"poe.datasets.{name}()") for name in poe.datasets.__all__),
    Case("poe.plots.offline(poe.plots.mixture()).to_dict()"),
]

_INPUTS = {
    "table": "study.expression",
    "values": "fit.poe",
    "genes": "varied_genes(fit)",
    "pattern": "fit.poe.loc[genes[0]].round()",
    "fitted": "poe.gene_fit(fit, genes[0])",
    "miner": "poe.Miner(fit)",
    "found": "miner.mine()",
    "classifier": "poe.profiles(fit, genes[:3]).merge({'high': {genes[0]: 'over'}})",
    "classifier_file": "classifier.save(path := folder / 'classes.json') or path",
    "survival": "poe.kaplan_meier(fit, 'group', 'time', 'event')",
    "halves": "split(fit)",
    "merged": "poe.combine(halves)",
    "csv": "subject.csv_file()",
    "saved": "subject.fit_file",
}


def _phreg(fit: poe.Fit, genes: list[Any]) -> None:
    from statsmodels.duration.hazard_regression import PHReg

    # Its time grows with the square of the samples, so a thousand give a lower bound.
    data = fit.samples.assign(poe=fit.poe.loc[genes[0]]).dropna(subset="poe")[:1000]
    PHReg(data["time"], data[["poe"]], data["event"], ties="efron").fit()


# Code, and how many times it would have to run: the slow ones get only a part of the genes.
_BASELINES: dict[str, tuple[str, Callable[[int], float]]] = {
    "pandas.read_csv": ("pd.read_csv(csv, index_col=0)", lambda genes: 1),
    "DataFrame.to_csv": ("values[:50].to_csv(folder / 'rows.csv')", lambda genes: genes / 50),
    "DataFrame.median": (
        "table[:500].sub(table[:500].median(axis=1), axis=0)",
        lambda genes: genes / 500,
    ),
    "statsmodels' PHReg": ("phreg(fit, genes)", lambda genes: genes),
}


class _Workspace:
    """Makes each input once, when a case first needs it and before its clock starts."""

    def __init__(self, subject: Subject | None, folder: Path) -> None:
        self._names: dict[str, Any] = {"poe": poe, "pd": pd, "folder": folder, "subject": subject}
        self._names |= {"split": halves, "varied_genes": varied_genes, "phreg": _phreg}
        self._fit = subject and poe.load(subject.fit_file)
        self._names |= {"fit": copy.copy(self._fit), "study": subject and self._fit.study}

    def _prepared(self, source: str) -> Any:
        code = compile(source, source, "eval")
        for name in code.co_names:
            if name in _INPUTS and name not in self._names:
                self._names[name] = eval(self._prepared(_INPUTS[name]), self._names)
        return code

    def run(self, source: str, repeats: int = _REPEATS) -> tuple[float, float]:
        """The least seconds and the most megabytes added."""
        code, runs = self._prepared(source), list[Usage]()
        while len(runs) < repeats and sum(run.seconds for run in runs) < _WORTH_REPEATING:
            # A copy has none of the tables that a fit keeps once they are computed.
            names = self._names | {"fit": copy.copy(self._fit)}
            with measured() as usage:
                eval(code, names)
            runs.append(usage)
        return min(run.seconds for run in runs), max(run.rise for run in runs)


def warm_up(report: Report, subject: Subject) -> None:
    """Load the libraries, which the first case to need each would otherwise be charged for."""
    with tempfile.TemporaryDirectory() as folder:
        workspace = _Workspace(subject, Path(folder))
        for case in filter(lambda case: report.wants(case.code), CASES):
            with report.case(case.code):
                for source in (case.code, _BASELINES.get(case.baseline, ["0"])[0]):
                    workspace.run(source, repeats=1)


def run_sizeless(report: Report) -> None:
    workspace = _Workspace(None, Path())
    for case in filter(lambda case: report.wants(case.code), SIZELESS):
        with report.case(case.code):
            workspace.run(case.code, repeats=1)
            seconds, megabytes = workspace.run(case.code)
            report.row(case.code, seconds, f"{megabytes:+,.0f}")


def run(report: Report, subject: Subject) -> None:
    exponential = exponential_seconds() * subject.cells
    with tempfile.TemporaryDirectory() as folder:
        workspace = _Workspace(subject, Path(folder))
        for case in filter(lambda case: report.wants(case.code), CASES):
            if subject.cells > case.most_cells:
                report.row(case.code, None, note="left out at this size")
                continue
            with report.case(case.code):
                seconds, megabytes = workspace.run(case.code)
                note = against(seconds, exponential, "numpy.exp")
                if case.baseline:
                    source, times = _BASELINES[case.baseline]
                    baseline = workspace.run(source)[0] * times(subject.shape[0])
                    note = against(seconds, baseline, case.baseline)
                report.row(case.code, seconds, f"{megabytes:+,.0f}", note)
