"""The three lung studies of Bioconductor's lungExpression package, downloaded on first use."""

import os
from pathlib import Path

import pandas as pd
import pooch

from poe_nb.datasets.rda import read_expression_set
from poe_nb.study import Study

ADDRESS = (
    "https://raw.githubusercontent.com/bioc/lungExpression/"
    "6571992d605e1c005e58eaeb42469451c033a466/data/"
)
HASHES = {
    "harvard.rda": "db65f80aa7b3814ec4c3ee5f20dd5411e922e0896812cb548a5abb11f1ff2b42",
    "michigan.rda": "352ff61203c53dd6a80691d6e87a39cd6e3491323d63c0a293f39cdee539e14d",
    "stanford.rda": "8cf1891b398a6e6e720952a1f51f3c438d1e39cb2c153532720c69ec65d70e01",
}
_SOURCES = {
    "harvard": ("Affymetrix U95A; log scale", "Bhattacharjee et al. (2001), PNAS 98:13790."),
    "michigan": ("Affymetrix HuGeneFL; log scale", "Beer et al. (2002), Nature Medicine 8:816."),
    "stanford": ("cDNA; log ratios", "Garber et al. (2001), PNAS 98:13784."),
}
_TERMS = (
    "GPL-2.0-or-later, from Bioconductor's lungExpression (Scharpf, Zhong, Parmigiani). "
    "Gene names: Artistic-2.0, from Bioconductor's org.Hs.eg.db."
)
_CHANGES = "Values unchanged. Gene names added. Annotations selected and renamed."
_HISTOLOGY = dict(
    enumerate(["AD", "combined", "NL", "SCLC", "SQ", "fetal", "LCLC", "lymph node"], start=1)
)
# Left out on purpose: Harvard's "group" does not fit its expression values, and Michigan's
# "censored" is not its event.
_NUMBERS = {
    "stage": "stage",
    "surv.time": "survival_months",
    "TIME..months.": "survival_months",
    "dead": "dead",
    "death": "dead",
    "tumordead": "dead_of_tumour",
    "recur": "recurrence",
    "Age": "age",
}
_TEXTS = {"SEX": "sex", "differentiation": "differentiation"}


def load() -> dict[str, Study]:
    """The studies by name."""
    table = Path(__file__).parent / "data" / "accessions.csv.gz"
    names = pd.read_csv(table, index_col="accession", na_filter=False)
    return {path.stem: _study(path, names) for path in _files()}


def _files() -> list[Path]:
    chosen = os.environ.get("POE_NB_DATA")
    folder = Path(chosen).expanduser() if chosen else Path(pooch.os_cache("poe_nb"))
    store = pooch.create(folder, ADDRESS, registry=HASHES)
    for name, known in HASHES.items():
        path = folder / name
        if path.is_file() and pooch.file_hash(str(path)) == known:
            continue
        # A damaged file in the cache is fetched again, but the user's own is not overwritten.
        if chosen and path.exists():
            raise ValueError(
                f"{path} is not the published file: its SHA-256 should be {known}. "
                f"Delete it, or replace it with {ADDRESS}{name}."
            )
        try:
            store.fetch(name)
        except (OSError, ValueError) as error:
            cause = "it arrived damaged" if "SHA256" in str(error) else type(error).__name__
            addresses = "".join(f"\n  {ADDRESS}{file}" for file in HASHES)
            raise OSError(
                f"Could not download {name} ({cause}). Put these files in {folder}, or in a "
                f"folder that the environment variable POE_NB_DATA names:{addresses}"
            ) from error
    return [folder / name for name in HASHES]


def _study(path: Path, names: pd.DataFrame) -> Study:
    values, clinic, features = read_expression_set(path)
    values = values.rename(index=str, columns=str).rename_axis(index="gene", columns="sample")
    accessions = features["genbankAcc"].astype(str).to_numpy()
    genes = names.reindex(accessions).fillna("").assign(accession=accessions).set_axis(values.index)
    samples = pd.DataFrame({"histology": clinic["cancerClass"].map(_HISTOLOGY)})
    for theirs, ours in (_NUMBERS | _TEXTS).items():
        if theirs in clinic:
            column = clinic[theirs].astype(object)
            samples[ours] = column if theirs in _TEXTS else pd.to_numeric(column, errors="coerce")
    platform, citation = _SOURCES[path.stem]
    about = {"platform": platform, "citation": citation, "terms": _TERMS, "changes": _CHANGES}
    return Study(values, samples, genes, f"{path.stem.title()} lung study", about)
