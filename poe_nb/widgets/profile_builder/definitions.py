"""Classes as they were defined, so that removing a gene loses nothing for good."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from poe_nb.study.summary import some
from poe_nb.widgets.profile_builder.members import carried

Merged = dict[str, list[int]]


class Definition(NamedTuple):
    genes: list[Hashable]
    numbers: list[int]

    def needs(self, gene: Hashable) -> bool:
        others = [other for other in self.genes if other != gene]
        without = carried(self.numbers, self.genes, others)
        return set(carried(without, others, self.genes)) != set(self.numbers)


class Definitions:
    """Each class's profiles among the genes that there were when it was last edited."""

    def __init__(self) -> None:
        self._classes: dict[str, Definition] = {}

    def edit(self, old: Merged, new: Merged, genes: list[Hashable]) -> None:
        """Take in an edit. A class that it leaves alone keeps its definition."""
        aside = {name: own for name, own in self._classes.items() if name not in old | new}
        self._classes = {
            name: self._classes[name] if old.get(name) == own else Definition(list(genes), own)
            for name, own in new.items()
        } | aside

    def among(self, genes: list[Hashable]) -> Merged:
        """The classes that have profiles among these genes."""
        found: Merged = {}
        taken: set[int] = set()
        # A class that comes back with its gene takes its profiles from one made without it.
        for name, own in sorted(self._classes.items(), key=lambda item: -len(item[1].genes)):
            found[name] = sorted(set(carried(own.numbers, own.genes, genes)) - taken)
            taken.update(found[name])
        return {name: found[name] for name in self._classes if found[name]}

    def notice(
        self, genes: list[Hashable], merged: Merged, label: Callable[[Hashable], str]
    ) -> str:
        """What became of the classes that need other genes than these."""
        return " ".join(
            f"Without {some(map(label, lacks))}, the class “{name}” "
            + ("has other profiles." if name in merged else "is set aside.")
            for name, lacks in self._lacking(genes).items()
        )

    def restored(self, genes: list[Hashable]) -> list[Hashable]:
        """These genes, with those that the classes lack back in their places."""
        places = {gene: at for own in self._lacking(genes).values() for gene, at in own.items()}
        genes = list(genes)
        for gene, place in sorted(places.items(), key=lambda item: item[1]):
            genes.insert(place, gene)
        return genes

    def _lacking(self, genes: list[Hashable]) -> dict[str, dict[Hashable, int]]:
        """For each class that needs genes other than these, the place that each one had."""
        lacks = {
            name: {g: at for at, g in enumerate(own.genes) if g not in genes and own.needs(g)}
            for name, own in self._classes.items()
        }
        return {name: own for name, own in lacks.items() if own}
