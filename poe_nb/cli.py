"""The `poe-nb` command."""

import argparse
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from poe_nb import fit_command

TOUR = "01_tour.ipynb"


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(
        prog="poe-nb", description="Probability of Expression (POE) for Jupyter."
    )
    commands = parser.add_subparsers(required=True, dest="command")
    lab = commands.add_parser(
        "lab",
        help="open the tutorials in JupyterLab",
        description="Copy the tutorials to a working folder and open the tour in JupyterLab. "
        "Files that are already there are never replaced.",
        epilog="Other arguments, such as --port 8899 or --no-browser, go to JupyterLab.",
        allow_abbrev=False,
    )
    lab.add_argument(
        "--folder",
        type=Path,
        default="poe-tutorials",
        help="the working folder (default: %(default)s)",
    )
    fit = commands.add_parser(
        "fit",
        help="fit a file and write the results",
        description="Read an expression matrix, fit POE and write the results.",
        epilog="Exit codes: 0 done, 1 bad input or output, 2 bad usage, 130 interrupted.",
        allow_abbrev=False,
    )
    fit_command.add_arguments(fit)
    options, for_jupyter = parser.parse_known_args(arguments)
    if options.command == "fit":
        if for_jupyter:
            fit.error(f"unrecognized arguments: {' '.join(for_jupyter)}")
        fit_command.run(options)
        return
    folder = options.folder.expanduser().absolute()
    try:
        kept = copy_tutorials(shipped_tutorials(), folder)
    except OSError as error:
        lab.error(f"cannot copy the tutorials: {error}. Choose another place with --folder.")
    print(f"The tutorials are in {folder}", flush=True)
    for name in kept:
        print(f"Kept your {name}. Rename or delete it to get the original.", flush=True)
    start_lab(folder, for_jupyter)


def shipped_tutorials() -> Path:
    """The notebooks' folder: inside the package in a wheel, beside it in a source tree."""
    package = Path(__file__).parent
    return (
        package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    )


def copy_tutorials(source: Path, folder: Path) -> list[Path]:
    """Copy the files that `folder` lacks, and return those that it has in another version."""
    kept = []
    for original in sorted(source.rglob("*")):
        name = original.relative_to(source)
        if original.is_dir() or any(part.startswith((".", "__")) for part in name.parts):
            continue
        copy = folder / name
        if not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            # Contents only: a read-only installation must still give editable copies.
            shutil.copyfile(original, copy)
        elif copy.read_bytes() != original.read_bytes():
            kept.append(name)
    return kept


def start_lab(folder: Path, arguments: Sequence[str]) -> None:
    """Serve the folder from this process, so that the kernel is this Python and Ctrl-C works."""
    from jupyterlab.labapp import LabApp

    # By default a running cell holds back the widgets' buttons. The user's own setting still wins.
    folders = os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).parent / "jupyter_config")
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    LabApp.launch_instance(  # type: ignore[no-untyped-call]
        [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{TOUR}", *arguments]
    )
