"""Reading a Bioconductor ExpressionSet from an .rda file, which rdata cannot convert whole."""

from pathlib import Path
from typing import Any

import pandas as pd
import rdata


def read_expression_set(path: Path) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The matrix, the samples' table and the genes' table of the file's first object."""
    study = _slots(rdata.parser.parse_file(path).object.value[0])
    values = _converted(study["assayData"].value.frame)["exprs"].to_pandas()
    samples, genes = (_converted(_slots(study[n])["data"]) for n in ("phenoData", "featureData"))
    return values, samples, genes


def _converted(node: Any) -> Any:
    return rdata.conversion.convert(node, default_encoding="utf-8")


def _slots(s4_object: Any) -> dict[str, Any]:
    found, node = {}, s4_object.attributes
    while node.value:
        tag = node.tag.referenced_object or node.tag
        found[tag.value.value.decode()], node = node.value
    return found
