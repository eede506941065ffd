import gc
import time
import weakref
from base64 import b64encode
from pathlib import Path

import ipywidgets
import pandas as pd
import pytest

import poe_nb as poe

from .planted import planted_scores


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def parts(explorer):
    return explorer.heatmap, explorer.mining, explorer.gene_view, explorer.builder


@pytest.fixture
def explore():
    made = []
    yield lambda *data, **options: made.append(poe.explore(*data, **options)) or made[-1]
    for explorer in made:
        explorer.close()


@pytest.fixture(scope="module")
def study():
    return poe.simulate(genes=60, samples=30, seed=1)


def test_a_selection_in_one_is_a_selection_in_all(explore):
    explorer = explore(planted_scores(), genes=["SYM0"])
    everyone = (explorer, *parts(explorer))
    for number, source in enumerate(everyone):
        source.selected_genes, source.selected_samples = f"SYM{number}", [f"s{number}"]
        for other in everyone:
            assert (other.selected_genes, other.selected_samples) == (
                [f"g{number}"],
                [f"s{number}"],
            )
        assert explorer.gene_view.gene == f"g{number}"
    explorer.builder.selected_profiles = {"SYM0": "over"}
    assert explorer.heatmap.selected_samples == ["s0", "s1", "s2", "s3", "s4"]
    explorer.mining.gene = "g12"
    assert (explorer.gene_view.gene, explorer.heatmap.selected_genes) == ("g12", ["g12"])


def test_the_profile_genes_are_shared_and_a_refusal_undoes_the_choice(explore):
    explorer = explore(planted_scores(), genes=[])
    explorer.mining.genes = ["g0", "g10"]
    assert explorer.builder.genes == ["g0", "g10"]
    with pytest.raises(ValueError, match="12"):
        explorer.mining.genes = [f"g{n}" for n in range(13)]
    assert explorer.mining.genes == explorer.builder.genes == ["g0", "g10"]
    assert "1 to 12 genes" in explorer.children[0].error


def test_a_study_is_fitted_under_the_heatmap_and_its_code_repeats_that(explore, study):
    explorer = explore(study, seed=3, pace=1)
    assert explorer.children[1:] == (explorer.heatmap,)
    explorer.selected_samples = study.samples.index[:2]
    explorer.heatmap._control_run("pace", None)
    until(lambda: explorer.fit is not None)
    assert explorer.children[1:] == parts(explorer)
    assert explorer.builder.selected_samples == study.samples.index[:2].tolist()
    names = {"study": study}
    exec(explorer.code(), names)
    pd.testing.assert_frame_equal(names["profiles"].best, explorer.builder.profiles.best)
    assert "seed=3" in explorer.mining._code_text()


def test_a_run_that_goes_on_keeps_the_classes(explore, study):
    run = poe.fit(study, background=True)
    explorer = explore(run, genes=study.genes.index[:2])
    until(lambda: explorer.fit is not None)
    explorer.builder.merged, first = {"mine": [5]}, explorer.fit
    run.extend(10)
    until(lambda: explorer.fit is not first)
    assert explorer.builder.merged == {"mine": [5]}


def test_closing_stops_its_own_fit_alone(explore, study):
    theirs = poe.fit(study, background=True, pace=1)
    own, guest = explore(study, pace=1), explore(theirs)
    run = own._own_run
    own.close()
    guest.close()
    until(lambda: run.progress.state == "stopped")
    assert theirs.progress.state == "running"
    theirs.stop()


def test_closing_frees_the_parts_and_the_fit():
    registry = ipywidgets.widgets.widget._instances
    before, scores = set(registry), planted_scores()
    explorer, alive = poe.explore(scores), weakref.ref(scores)
    assert explorer._repr_mimebundle_()["image/png"].startswith(b"\x89PNG")
    del scores
    explorer.close()
    gc.collect()
    assert alive() is None
    assert set(registry) <= before


def test_bad_arguments_are_refused_in_the_cell(study):
    with pytest.raises(ValueError, match="No gene"):
        poe.explore(study, genes=["nonesuch"])
    with pytest.raises(TypeError, match="fitted already"):
        poe.explore(planted_scores(), seed=1)


def upload(header, **files):
    header._begin_upload({role: {"name": n, "size": len(b)} for role, (n, b) in files.items()})
    folder = Path(header._uploads._folder.name)
    for role, (_, content) in files.items():
        for offset in range(0, len(content), 1000):
            header._upload(role, offset, b64encode(content[offset : offset + 1000]).decode())
    header._open_upload(None)
    until(lambda: not header.working)
    assert not folder.exists()


def test_the_chooser_reads_a_matrix_with_its_annotations(explore, study):
    explorer = explore()
    header = explorer.children[0]
    upload(header, path=("notes.csv", b"nothing of use"))
    assert header.error.startswith("notes.csv: ")
    assert header.choosing
    groups = pd.DataFrame({"arm": ["a", "b"] * 15}, study.samples.index)
    matrix = ("m.csv", study.expression.T.to_csv().encode())
    upload(header, path=matrix, samples=("s.csv", groups.to_csv().encode()))
    until(lambda: explorer.fit is not None)
    assert (header.error, header.size) == ("", "60 genes × 30 samples")
    assert explorer.builder.annotation == "arm"
    assert "poe.read('m.csv', samples='s.csv')" in explorer.code()


def test_an_upload_that_is_too_large_or_cut_short_is_refused(explore):
    header = explore().children[0]
    with pytest.raises(ValueError, match="larger than 500 MB"):
        header._begin_upload({"path": {"name": "big.csv", "size": 10**9}})
    header._begin_upload({"path": {"name": "m.csv", "size": 10}})
    header._open_upload(None)
    until(lambda: not header.working)
    assert "Only part of m.csv" in header.error


def test_gene_annotations_have_their_own_slot(explore, study):
    explorer = explore(pace=1)
    header = explorer.children[0]
    symbols = pd.DataFrame({"symbol": [f"S{n}" for n in range(60)]}, study.genes.index)
    matrix, genes = ("m.csv", study.expression.to_csv().encode()), symbols.to_csv().encode()
    upload(header, path=matrix, samples=("g.csv", genes))
    assert "Move it to “Gene annotations”" in header.error
    upload(header, path=matrix, genes=("g.csv", genes))
    assert explorer.heatmap._names["genes"] == symbols["symbol"].tolist()
    assert "poe.read('m.csv', genes='g.csv')" in explorer._prelude
    assert header.notes[0].startswith("the file's columns are the samples")
    assert "samples_in" not in header.notes[0]


def test_its_code_imports_once_and_shows_every_picture(explore, monkeypatch):
    scores, shown = planted_scores(), []
    monkeypatch.setattr("IPython.display.display", shown.append)
    code = explore(scores).code()
    exec(code, {"fit": scores})
    assert code.count("import poe_nb") == 1
    assert [picture.mode for picture in shown] == ["RGB"] * 3
