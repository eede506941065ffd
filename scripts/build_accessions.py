"""Rebuild poe_nb/datasets/data/accessions.csv.gz, which names the genes of lung_studies().

It needs only r-bioc-org.hs.eg.db, unpacked as docs/datasets.md describes. Then:

    python scripts/build_accessions.py FOLDER
"""

import argparse
from pathlib import Path

from build_datasets import ACCESSIONS, COMPRESSION, DATA, gene_names

# The GenBank series that held the sequences of cDNA clones when the arrays were made.
CLONE_SERIES = r"[HNRTW]\d{5}|A[AI]\d{6}"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where the source package is unpacked")
    names = gene_names(parser.parse_args().folder, ACCESSIONS)
    clones = names[names.index.str.fullmatch(CLONE_SERIES)].sort_values(["symbol", "key"])
    clones.to_csv(DATA / "accessions.csv.gz", index_label="accession", compression=COMPRESSION)
