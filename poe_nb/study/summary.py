"""Short summaries that read well in a terminal and in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from html import escape
from textwrap import fill
from typing import Any

import pandas as pd

_MOST_SHOWN: dict[str, Any] = {"max_rows": 20, "max_cols": 12, "index_names": False}


class Summarised(ABC):
    """Prints as a title over labelled facts."""

    @abstractmethod
    def _summary(self) -> tuple[str, dict[str, str]]:
        """The title and the facts, as plain text. Empty facts are left out."""

    def _shown(self) -> pd.DataFrame | None:
        """A small table to print below the facts."""
        return None

    def __repr__(self) -> str:
        title, facts = self._summary()
        width = max(map(len, facts), default=0) + 4
        lines = [
            fill(text, 100, initial_indent=f"  {label}".ljust(width), subsequent_indent=" " * width)
            for label, text in facts.items()
            if text
        ]
        if (table := self._shown()) is not None:
            lines += ["", table.to_string(**_MOST_SHOWN)]
        return "\n".join([title, *lines])

    def _repr_html_(self) -> str:
        title, facts = self._summary()
        rows = "".join(
            f'<div style="opacity:.7">{escape(label)}</div><div>{escape(text)}</div>'
            for label, text in facts.items()
            if text
        )
        table = self._shown()
        below = "" if table is None else table.to_html(**_MOST_SHOWN)
        # The two classes stop MathJax 2 and 3 from typesetting a label that holds dollar signs.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-width:56em;line-height:1.45">'
            f"<strong>{escape(title)}</strong>"
            '<div style="display:grid;grid-template-columns:max-content 1fr;gap:.15em 1.2em;'
            f'margin-top:.3em">{rows}</div>{below}</div>'
        )


def some(labels: Iterable[object], limit: int = 5) -> str:
    """The first few labels, and how many more there are."""
    names = [str(label) for label in labels]
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def counted(number: int, noun: str) -> str:
    """A number with its noun: '1 gene', '1,543 genes'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def group_name(group: object) -> str:
    """What to call one value of an annotation. A column with a gap holds the code 1 as 1.0."""
    if isinstance(group, pd.Interval):
        return f"{group.left:.4g}–{group.right:.4g}"
    return f"{group:g}" if isinstance(group, float) else str(group)
