"""Python source that gives what a profile builder shows."""

from typing import TYPE_CHECKING

from poe_nb.widgets.export import literal
from poe_nb.widgets.profile_builder.members import as_rules
from poe_nb.widgets.profile_builder.panels import LEAST_EXPECTED

if TYPE_CHECKING:
    from poe_nb.widgets.profile_builder.widget import ProfileBuilder


def builder_script(builder: "ProfileBuilder", fit: str, quartiles: bool) -> str:
    """Code that leaves the list of profiles in `table`, and the panel's numbers in `shown`."""
    if builder.profiles is None:
        return "# Add a gene first: there are no profiles yet."
    names = builder.profiles.genes["label"].tolist()
    lines = [
        "import poe_nb as poe",
        "",
        f"profiles = poe.profiles({fit}, {literal(builder.genes)})",
        "table = profiles.table",
    ]
    if builder.listing == "seen":
        lines += [
            f'table = table.query("samples > 0 or expected >= {LEAST_EXPECTED}")',
            'table = table.sort_values(["samples", "expected"], ascending=False)',
        ]
    if builder.merged:
        lines.append("merged = {")
        for name, numbers in builder.merged.items():
            rules = as_rules(numbers, names)
            lines.append(f"    {name!r}: {rules[0] if len(rules) == 1 else rules!r},")
        lines += [
            "}",
            f"classifier = profiles.merge(merged, rest={builder.rest!r})",
            f"classes = classifier.apply({fit})",
        ]
    last = "shown"
    if builder.view == "samples":
        lines.append("shown = profiles.probabilities_of(table.index)")
    elif builder.view == "annotation" and builder.annotation is not None:
        groups = literal(builder.annotation)
        if quartiles:
            lines.insert(0, "import pandas as pd")
            groups = f'pd.qcut({fit}.samples[{groups}], 4, duplicates="drop")'
        lines.append(f"shown = profiles.against({groups}).loc[table.index]")
    elif builder.view == "survival" and None not in (builder.time, builder.event):
        by = "classes" if builder.merged and builder.by == "class" else "profiles"
        outcome = f"time={literal(builder.time)}, event={literal(builder.event)}"
        lines.append(f"shown = poe.kaplan_meier({fit}, {by}, {outcome})")
        last = f"poe.plots.kaplan_meier(shown, time_title={str(builder.time)!r})"
    else:
        lines.append("shown = table")
    return "\n".join([*lines, last])
