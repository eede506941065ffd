"""Files that arrive from the browser in pieces: a message over 10 MiB would close its socket."""

from base64 import b64decode
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any, Self

from poe_nb.readers.options import LIMIT_MB
from poe_nb.study import Study
from poe_nb.widgets.export import literal

_ROLES = ("path", "samples")


class Uploads:
    """A matrix and perhaps its annotations, kept in a temporary folder until they are read."""

    def __init__(self, files: dict[str, dict[str, Any]]) -> None:
        """`files` holds the "name" and "size" of the "path" and "samples" of `poe.read`."""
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
        from poe_nb.readers import read

        for role, path in self._paths.items():
            if path.stat().st_size != self._sizes[role]:
                raise ValueError(f"Only part of {path.name} arrived. Open it again.")
        matrix, samples = self._paths["path"], self._paths.get("samples")
        options = {"samples": samples and samples.name, "samples_in": samples_in}
        given = "".join(f", {name}={literal(value)}" for name, value in options.items() if value)
        return read(matrix, samples, samples_in=samples_in), f"poe.read({matrix.name!r}{given})"

    def discard(self) -> None:
        self._folder.cleanup()
