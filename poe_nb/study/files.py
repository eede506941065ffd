"""Writing a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A new file beside `path`, which takes its place only once it is written in full."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {target.name}: there is no folder {target.parent}.")
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("x+b") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        # The system's message names the draft, or no file at all.
        advice = "Nothing was changed. Try another folder or disk."
        reason = f"Cannot save {target}: {error.strerror or error}. {advice}"
        raise (OSError(error.errno, reason) if error.errno else OSError(reason)) from error
    finally:
        with suppress(OSError):  # A read-only disk refuses even where there is no draft.
            draft.unlink()
