"""`poe-nb fit`."""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import Any

import poe_nb as poe

_READING = (
    "samples",
    "genes",
    "samples_in",
    "annotations",
    "header",
    "decimal",
    "missing",
    "sheet",
    "encoding",
    "limit_mb",
)
_FITTING = ("seed", "normals", "scale", "sweeps", "threads")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="the expression matrix")
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help="a .csv, .tsv, .xlsx or .gct file, or .h5ad for the whole fit",
    )
    add(
        "--table",
        help="poe (default), p_under, p_over, denoised, expression, genes, samples or tidy",
    )
    add("-q", "--quiet", action="store_true", help="print only errors")
    add = parser.add_argument_group("reading").add_argument
    for name in ("samples", "genes"):
        add(
            f"--{name}",
            type=Path,
            action="append",
            metavar="FILE",
            help=f"annotations of the {name}; may be repeated",
        )
    add("--samples-in", choices=["rows", "columns"], help="where the file has its samples")
    add(
        "--annotations",
        action="append",
        metavar="COLUMN",
        help="a column that is not expression; may be repeated",
    )
    add("--header", type=int, metavar="LINE", help="the line with the column names, from 1")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--missing", action="append", metavar="TEXT", help="a further spelling of a missing value")
    add("--sheet", help="the workbook's sheet")
    add("--encoding", help="that of text files, if not UTF-8")
    add("--limit-mb", type=float, metavar="MB", help="the largest unpacked size to accept")
    add = parser.add_argument_group("fitting").add_argument
    add("--seed", type=int, help="one seed gives one result (default: 0)")
    add(
        "--normals",
        action="append",
        metavar="ID",
        help="a sample known to be normal (may be repeated), or their annotation value",
    )
    add("--scale", choices=["auto", "log", "intensities", "counts"], help="what the values are")
    add("--sweeps", type=int, help="the length of each chain")
    add("--threads", type=int, help="by default, one for each core")


def run(options: argparse.Namespace) -> None:
    """Do the work, or exit with one line that says why not."""
    try:
        _fit(options)
    except KeyboardInterrupt:
        print("poe-nb: interrupted; nothing was written.", file=sys.stderr)
        sys.exit(130)
    except (ValueError, OSError, MemoryError) as error:
        print(f"poe-nb: error: {_with_flags(' '.join(str(error).split()))}", file=sys.stderr)
        sys.exit(1)


def _with_flags(message: str) -> str:
    """Messages name Python's arguments, which a shell spells another way."""
    names = "|".join([*_READING, *_FITTING, "table"])
    return re.sub(f"`({names})`", lambda name: "--" + name[1].replace("_", "-"), message)


def _given(options: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _check_output(output: Path, inputs: list[Path]) -> None:
    """Fail before the fit, not after it."""
    for source in map(Path.expanduser, inputs):
        if output.exists() and source.exists() and output.samefile(source):
            raise ValueError(f"The output would overwrite the input {source}. Choose another -o.")
    if output.is_dir():
        raise ValueError(f"{output} is a folder. Name a file with -o.")
    if not (output.parent.is_dir() and os.access(output.parent, os.W_OK)):
        raise ValueError(f"There is no folder {output.parent} to write in. Choose another -o.")


def _fit(options: argparse.Namespace) -> None:
    from poe_nb.fitting.export import checked_format

    def say(text: object) -> None:
        if not options.quiet:
            print(_with_flags(str(text)), file=sys.stderr, flush=True)

    output = options.output.expanduser()
    _check_output(
        output.resolve(), [options.file, *(options.samples or []), *(options.genes or [])]
    )
    suffix = checked_format(output, options.table)
    study = poe.read(options.file, **_given(options, _READING))
    say(study)
    if options.normals and len(options.normals) == 1:
        options.normals = options.normals[0]
    fit = poe.fit(study, progress=not options.quiet, **_given(options, _FITTING))
    del study  # The fit has a copy, and writing needs the room.
    # A fit answers Ctrl-C with the draws so far, which a script must not take for a whole fit.
    if fit.diagnostics.cut_short:
        raise KeyboardInterrupt
    say(fit)
    if suffix == ".h5ad":
        fit.save(output)
    else:
        fit.export(output, options.table)
    say(f"Wrote {output}")
