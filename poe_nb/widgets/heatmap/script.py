"""Python source that draws what a heatmap shows."""

from collections.abc import Hashable

from poe_nb.fitting.scores import Scores
from poe_nb.study import Study
from poe_nb.widgets.export import literal, variable_name
from poe_nb.widgets.heatmap.arrangement import Rule
from poe_nb.widgets.heatmap.source import TITLES, Source


def heatmap_script(
    source: Source,
    *,
    scales: list[str],
    clustered_on: str,
    genes: list[Hashable],
    gene_order: str,
    sample_rule: Rule,
    windows: tuple[slice, slice],
    tracks: list[Hashable],
    palette: str,
) -> str:
    """Code that leaves the tables on screen in `shown`, and ends in their picture."""
    lines = ["import poe_nb as poe", ""]
    data, original = _name_the_data(source, lines)
    tables = {
        "original": original,
        "levelled": f"poe.centred({original}.T).T",
        "denoised": f"poe.centred({data}.denoised)",
        "poe": f"{data}.poe",
    }
    lines.append(f"basis = {tables[clustered_on]}" + (f".loc[{literal(genes)}]" if genes else ""))
    lines.append(f"rows = {'basis.index' if gene_order == 'given' else 'poe.cluster(basis).ids'}")

    label = literal(sample_rule.label)
    if sample_rule.kind == "given":
        lines.append("columns = basis.columns")
    elif sample_rule.kind == "gene":
        lines.append(f'columns = {original}.loc[{label}].sort_values(kind="stable").index')
    else:
        lines.append("columns = poe.cluster(basis.T).ids")
    if sample_rule.kind == "annotation":
        lines.append(f'groups = {data}.samples[{label}].astype("category")')
        lines.append('columns = groups.loc[columns].sort_values(kind="stable").index')

    rows, columns = (f"{window.start}:{window.stop}" for window in windows)
    lines += [
        f"rows, columns = rows[{rows}], columns[{columns}]",
        f"shown = [{', '.join(f'{tables[scale]}.loc[rows, columns]' for scale in scales)}]",
        "poe.draw_heatmap(",
        "    *shown,",
        f"    titles={[TITLES[scale] for scale in scales]},",
        f"    limits={[source.limit(scale) for scale in scales]},",
        f"    tracks={data}.samples[{literal(tracks)}],",
        f'    symbols={data}.genes["symbol"],',
        f"    palette={palette!r},",
        ")",
    ]
    return "\n".join(lines)


def _name_the_data(source: Source, lines: list[str]) -> tuple[str, str]:
    """The variable that holds a Study or Scores, and the expression for its centred values."""
    given = source.given
    if isinstance(given, Study):
        name = variable_name(given, "study")
        return name, f"poe.centred({name})"
    if isinstance(given, Scores):
        name = variable_name(given, "fit")
    elif hasattr(given, "peek"):
        name = "fit_so_far"
        lines.append(f"{name} = {variable_name(given, 'run')}.inspect()")
    else:
        lines.insert(1, "from poe_nb.study import as_study")
        lines.append(f"labelled = as_study({variable_name(given, 'data')})")
        return "labelled", "poe.centred(labelled)"
    return name, f"poe.centred({name}.expression)"
