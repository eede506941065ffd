"""Short summaries that read well in a terminal and in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from html import escape
from textwrap import fill


class Summarised(ABC):
    """Prints as a title over labelled facts."""

    @abstractmethod
    def _summary(self) -> tuple[str, dict[str, str]]:
        """The title and the facts, as plain text. Empty facts are left out."""

    def __repr__(self) -> str:
        title, facts = self._summary()
        width = max(map(len, facts), default=0) + 4
        lines = [
            fill(text, 100, initial_indent=f"  {label}".ljust(width), subsequent_indent=" " * width)
            for label, text in facts.items()
            if text
        ]
        return "\n".join([title, *lines])

    def _repr_html_(self) -> str:
        title, facts = self._summary()
        rows = "".join(
            f'<div style="opacity:.7">{escape(label)}</div><div>{escape(text)}</div>'
            for label, text in facts.items()
            if text
        )
        # The two classes stop MathJax 2 and 3 from typesetting a label that holds dollar signs.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-width:56em;line-height:1.45">'
            f"<strong>{escape(title)}</strong>"
            '<div style="display:grid;grid-template-columns:max-content 1fr;gap:.15em 1.2em;'
            f'margin-top:.3em">{rows}</div></div>'
        )


def some(labels: Iterable[object], limit: int = 5) -> str:
    """The first few labels, and how many more there are."""
    names = [str(label) for label in labels]
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def counted(number: int, noun: str) -> str:
    """A number with its noun: '1 gene', '1,543 genes'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
