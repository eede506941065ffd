import shutil
import socket
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pooch
import pytest

import poe_nb as poe
from poe_nb.datasets import lung_expression

COPIES = Path(__file__).parents[3] / "shared/data/lungExpression"
needs_copies = pytest.mark.skipif(not COPIES.is_dir(), reason="../shared/data is absent")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache, and for an address a loopback port of ours that refuses connections."""
    monkeypatch.delenv("POE_NB_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        monkeypatch.setattr(lung_expression, "ADDRESS", address)
        yield tmp_path / "cache"


@pytest.fixture
def served(tmp_path, monkeypatch):
    folder = tmp_path / "served"
    folder.mkdir()
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        monkeypatch.setattr(lung_expression, "ADDRESS", f"http://127.0.0.1:{server.server_port}/")
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder
        server.shutdown()


@needs_copies
def test_downloads_once(served):
    for name in lung_expression.HASHES:
        shutil.copyfile(COPIES / name, served / name)
    poe.datasets.lung_studies()
    shutil.rmtree(served)
    facts = {
        name: (
            *study.expression.shape,
            (study.samples["histology"] == "AD").sum(),
            study.samples["survival_months"].count(),
            study.samples["dead"].sum(),
        )
        for name, study in poe.datasets.lung_studies().items()
    }
    assert facts == {
        "harvard": (3171, 139, 139, 125, 72),
        "michigan": (3171, 86, 86, 86, 24),
        "stanford": (3171, 68, 37, 22, 14),
    }


@needs_copies
def test_the_studies_mix_from_a_named_folder(monkeypatch):
    monkeypatch.setenv("POE_NB_DATA", str(COPIES))
    studies = poe.datasets.lung_studies()
    merged = poe.combine({name: poe.fit(s, progress=False) for name, s in studies.items()})
    assert len(merged.genes) >= 500
    assert merged.mixing(merged.samples["histology"] == "AD")["combined"] <= 0.65


def test_without_a_network_it_says_what_to_put_where(cache):
    with pytest.raises(OSError, match="POE_NB_DATA") as error:
        poe.datasets.lung_studies()
    assert all(text in str(error.value) for text in (str(cache), *lung_expression.HASHES))


def test_a_damaged_download_is_not_kept(served, cache):
    (served / "harvard.rda").write_text("a login page")
    with pytest.raises(OSError, match="damaged"):
        poe.datasets.lung_studies()
    assert not list(cache.iterdir())


def test_a_wrong_file_in_the_named_folder_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("POE_NB_DATA", str(tmp_path))
    (tmp_path / "harvard.rda").write_text("mine")
    with pytest.raises(ValueError, match="not the published file"):
        poe.datasets.lung_studies()
    assert (tmp_path / "harvard.rda").read_text() == "mine"
