"""Saving a fit as an .h5ad file, and loading it. docs/saving.md describes the format."""

import json
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.fitting.export import to_anndata, write_h5ad
from poe_nb.fitting.preprocess import Preprocessing
from poe_nb.fitting.problem import Problem
from poe_nb.fitting.result import Fit, Posterior
from poe_nb.fitting.settings import Settings
from poe_nb.fitting.table_codec import decode_table, encode_table, plain
from poe_nb.study import Study

FORMAT_VERSION = 1


def save(fit: Fit, problem: Problem, posterior: Posterior, path: str | PathLike[str]) -> None:
    study, preprocessing = fit.study, asdict(problem.preprocessing)
    # The tables' public copies may have gained annotations since the fit.
    tables = {"study_genes": study.genes, "study_samples": study.samples}
    tables |= {"genes": fit.genes, "samples": fit.samples}
    facts = {
        "name": study.name,
        "about": study.about,
        "settings": asdict(problem.settings),
        "preprocessing": preprocessing,
        "thin": posterior.thin,
        "sweeps": posterior.sweeps,
        "status": problem.status,
        "tables": {name: encode_table(table) for name, table in tables.items()},
    }
    adata = to_anndata(fit, input=study.expression, censored=fit.censored)
    adata.uns["poe"] = {
        "format_version": FORMAT_VERSION,
        "facts": json.dumps(facts, default=plain),
        "draws": posterior.draws,
        "chain_gap": posterior.chain_gap,
        "halved": posterior.halved,
        "normals": problem.normals,
    }
    write_h5ad(adata, path)


def load(path: str | PathLike[str]) -> Fit:
    """Open a file that `fit.save` wrote."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}.")
    try:
        saved, layers, names = _read(path)
    except PermissionError:
        raise
    except (OSError, KeyError, TypeError, RuntimeError) as error:
        raise ValueError(f"{path} is not an .h5ad file, or is damaged or cut short.") from error
    facts = json.loads(saved["facts"])
    tables = {name: decode_table(table) for name, table in facts["tables"].items()}
    genes, samples = tables["study_genes"], tables["study_samples"]
    if names != [[str(label) for label in table.index] for table in (genes, samples)]:
        raise ValueError(
            f"The genes or samples in {path} were changed after the fit was saved, so they "
            "no longer match its draws. Open it with anndata.read_h5ad instead."
        )
    expression = pd.DataFrame(layers["input"], genes.index, samples.index, copy=False)
    steps: dict[str, Any] = {
        k: np.array(v) if isinstance(v, list) else v for k, v in facts["preprocessing"].items()
    }
    problem = Problem(
        Study(expression, samples, genes, facts["name"], facts["about"]),
        Settings(**facts["settings"]),
        Preprocessing(**steps),
        layers["X"],
        layers["censored"],
        saved["normals"],
        np.array(facts["status"]),
    )
    found = layers["p_under"], layers["p_over"], saved["chain_gap"], saved["halved"]
    fit = Fit(problem, Posterior(*found, dict(saved["draws"]), facts["thin"], facts["sweeps"]))
    fit.genes, fit.samples = tables["genes"], tables["samples"]
    return fit


def _read(path: Path) -> tuple[dict[str, Any], dict[str, Any], list[list[str]]]:
    """`uns["poe"]`, the matrices as genes × samples, and the names of the genes and samples.

    Only these parts are read, because an older anndata cannot read all that a newer one writes.
    """
    import h5py
    from anndata.io import read_elem

    with h5py.File(path) as file:
        if "poe/format_version" not in file["uns"]:
            raise ValueError(
                f"{path} holds no saved fit. To fit its data, use poe.fit(anndata.read_h5ad(...))."
            )
        if (version := file["uns/poe/format_version"][()]) > FORMAT_VERSION:
            raise ValueError(
                f"{path} has format version {version}, and this poe_nb reads up to "
                f"version {FORMAT_VERSION}. Upgrade poe_nb."
            )
        stored = {name: file["layers"][name] for name in ("input", "censored", "p_under", "p_over")}
        stored["X"] = file["X"]
        layers = {name: np.ascontiguousarray(read_elem(own).T) for name, own in stored.items()}
        names = [list(read_elem(own[own.attrs["_index"]])) for own in (file["var"], file["obs"])]
        return read_elem(file["uns/poe"]), layers, names
