"""Files that arrive from the browser in pieces: a message over 10 MiB would close its socket."""

from base64 import b64decode
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any, Self

from poe_nb.readers.options import LIMIT_MB
from poe_nb.readers.read import layout_of, read
from poe_nb.study import Study
from poe_nb.widgets.export import literal

_ROLES = ("path", "samples", "genes")


class Uploads:
    """A matrix and perhaps its annotations, kept in a temporary folder until they are read."""

    def __init__(self, files: dict[str, dict[str, Any]]) -> None:
        """`files` holds the "name" and "size" of each file, by its argument of `poe.read`."""
        for file in files.values():
            if file["size"] > LIMIT_MB * 1e6:
                raise ValueError(
                    f"{file['name']} is larger than {LIMIT_MB:g} MB. Read it in a cell with "
                    "poe.read(path, limit_mb=...), and pass the study to poe.explore."
                )
        self._folder = TemporaryDirectory(prefix="poe_nb-")
        self._sizes = {role: files[role]["size"] for role in _ROLES if role in files}
        # The reader goes by a file's name. A folder for each lets two have the same one.
        self._paths = {
            role: Path(self._folder.name, role, PureWindowsPath(files[role]["name"]).name)
            for role in self._sizes
        }
        for path in self._paths.values():
            path.parent.mkdir()
            path.touch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.discard()

    def append(self, role: str, offset: int, encoded: str) -> None:
        path, piece = self._paths[role], b64decode(encoded)
        if offset != path.stat().st_size or offset + len(piece) > self._sizes[role]:
            raise ValueError(f"{path.name} did not arrive in order. Open it again.")
        with path.open("ab") as file:
            file.write(piece)

    def read(self, samples_in: Any) -> tuple[Study, str]:
        """The study, and the code that reads it from beside the notebook."""
        for role, path in self._paths.items():
            if path.stat().st_size != self._sizes[role]:
                raise ValueError(f"Only part of {path.name} arrived. Open it again.")
        matrix, samples, genes = self._paths["path"], *map(self._paths.get, _ROLES[1:])
        study = read(matrix, samples, genes, samples_in=samples_in)
        if samples and not samples_in and matrix.suffix.lower() != ".h5ad":
            _refuse_genes_as_samples(study, samples.name)
        options = {role: path.name for role, path in self._paths.items() if role != "path"}
        options["samples_in"] = samples_in
        given = "".join(f", {name}={literal(value)}" for name, value in options.items() if value)
        return study, f"poe.read({matrix.name!r}{given})"

    def discard(self) -> None:
        self._folder.cleanup()


def _refuse_genes_as_samples(study: Study, name: str) -> None:
    """The reader turns a matrix to suit its annotations, even those in the wrong slot."""
    if layout_of(study)[0] == "rows" and len(study.samples) > len(study.genes):
        raise ValueError(
            f"{name} describes the {len(study.samples):,} rows of the matrix, which look like "
            "genes. Move it to “Gene annotations”. If the rows are samples, set “Samples are in” "
            "to Rows."
        )


def notes_on(study: Study) -> list[str]:
    """How the file was understood, with advice for the chooser in place of that for a cell."""
    _, layout = layout_of(study)
    advice = "If that is wrong, press “Open another study” and set “Samples are in”"
    return [*filter(None, [f"{layout}. {advice}", study.about.get("dates as genes")])]
