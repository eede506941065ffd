"""Python source that gives what a profile builder shows."""

from poe_nb.analysis.outcome.arguments import MOST_GROUPS
from poe_nb.widgets.export import literal, variable_name
from poe_nb.widgets.profile_builder.contents import COMMONEST, SEEN, Contents
from poe_nb.widgets.profile_builder.members import as_rules


def builder_script(contents: Contents) -> str:
    """Code that leaves the list of profiles in `table`, and the panel's numbers in `shown`."""
    fit, genes = variable_name(contents.scores, "fit"), contents.profiles.genes
    lines = [
        "import poe_nb as poe",
        "",
        f"profiles = poe.profiles({fit}, {literal(genes.index.tolist())})",
        "table = profiles.table",
    ]
    if contents.listing == "seen":
        lines += [
            f"table = table.query({SEEN!r})",
            f"table = table.sort_values({COMMONEST!r}, ascending=False)",
        ]
    if classifier := contents.classifier:
        lines.append("merged = {")
        for name, numbers in classifier.classes.items():
            rules = as_rules(numbers, genes["label"].tolist())
            lines.append(f"    {name!r}: {rules[0] if len(rules) == 1 else rules!r},")
        lines += [
            "}",
            f"classifier = profiles.merge(merged, rest={classifier.rest!r})",
            f"classes = classifier.apply({fit})",
        ]
    last = "shown"
    if contents.view == "samples":
        lines.append("shown = profiles.probabilities_of(table.index)")
    elif contents.view == "annotation" and contents.annotation is not None:
        groups = literal(contents.annotation)
        if contents.in_quartiles:
            lines.insert(0, "import pandas as pd")
            groups = f'pd.qcut({fit}.samples[{groups}], 4, duplicates="drop")'
        lines.append(f"shown = profiles.against({groups}).loc[table.index]")
        distinct = contents.scores.samples[contents.annotation].nunique()
        if classifier and (contents.in_quartiles or 0 < distinct <= MOST_GROUPS):
            last = f"poe.crosstab({fit}, classes, {groups})"
    elif contents.view == "survival" and None not in (contents.time, contents.event):
        by = "classes" if contents.by_class else "profiles"
        outcome = f"time={literal(contents.time)}, event={literal(contents.event)}"
        lines.append(f"shown = poe.kaplan_meier({fit}, {by}, {outcome})")
        last = f"poe.plots.kaplan_meier(shown, time_title={str(contents.time)!r})"
    else:
        lines.append("shown = table")
    return "\n".join([*lines, last])
