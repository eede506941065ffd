import json
import os
import subprocess
import sys
import time
from http.client import HTTPConnection

import numpy as np
import psutil
import pytest

import poe_nb as poe
from poe_nb import cli


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "shipped"
    for name in (cli.TOUR, "data/table.csv", ".ipynb_checkpoints/old.ipynb"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("original")
        (folder / name).chmod(0o444)
    return folder


@pytest.fixture
def launches(source, monkeypatch):
    calls = []
    monkeypatch.setattr(cli, "shipped_tutorials", lambda: source)
    monkeypatch.setattr(cli, "start_lab", lambda *call: calls.append(call))
    return calls


def test_copies_are_editable_and_leave_out_hidden_files(source, tmp_path):
    work = tmp_path / "a" / "b"
    assert cli.copy_tutorials(source, work) == []
    copies = [path for path in work.rglob("*") if path.is_file()]
    assert {path.relative_to(work).as_posix() for path in copies} == {cli.TOUR, "data/table.csv"}
    assert all(path.stat().st_mode & 0o200 for path in copies)


def test_a_second_start_keeps_edits_and_restores_deleted_files(launches, tmp_path, capsys):
    work = tmp_path / "work"
    cli.main(["lab", "--folder", str(work)])
    (work / cli.TOUR).write_text("my notes")
    (work / "data/table.csv").unlink()
    cli.main(["lab", "--folder", str(work)])
    assert (work / cli.TOUR).read_text() == "my notes"
    assert (work / "data/table.csv").read_text() == "original"
    assert capsys.readouterr().out.count("Kept your") == 1


def test_other_arguments_go_to_jupyterlab(launches, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli.main(["lab", "--port", "8899", "--no-browser"])
    assert launches == [(tmp_path / "poe-tutorials", ["--port", "8899", "--no-browser"])]


def test_a_folder_that_cannot_be_made_is_explained(launches, tmp_path, capsys):
    (tmp_path / "taken").write_text("a file")
    with pytest.raises(SystemExit, match="2"):
        cli.main(["lab", "--folder", str(tmp_path / "taken")])
    assert "Choose another place with --folder" in capsys.readouterr().err
    assert not launches


def test_the_real_command_serves_the_tour(tmp_path):
    runtime = tmp_path / "runtime"
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    places = {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    command = [sys.executable, "-m", "poe_nb", "lab", "--folder", "my work", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | places) as server:
        try:
            deadline = time.monotonic() + 120
            # The server starts to listen only after writing the file with its port and token.
            while not (list(runtime.glob("jpserver-*-open.html")) and listens(server.pid)):
                assert server.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.1)
            info = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
            assert info["token"]
            assert f"/lab/tree/{cli.TOUR}" in get(info, "/").headers["Location"]
            assert get(info, f"/api/contents/{cli.TOUR}").status == 200
            plugin = "@jupyterlab/apputils-extension:kernels-settings"
            schema = json.loads(get(info, f"/lab/api/settings/{plugin}").body)["schema"]
            assert schema["properties"]["commsOverSubshells"]["default"] == "perCommTarget"
        finally:
            server.terminate()
    assert (tmp_path / "my work" / cli.TOUR).is_file()


def listens(pid):
    return any(own.status == "LISTEN" for own in psutil.Process(pid).net_connections())


def get(info, path):
    connection = HTTPConnection("127.0.0.1", info["port"], timeout=60)
    try:
        connection.request("GET", path, headers={"Authorization": f"token {info['token']}"})
        response = connection.getresponse()
        response.body = response.read()
        return response
    finally:
        connection.close()


@pytest.fixture
def matrix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    poe.simulate(genes=30, samples=20, seed=0).expression.to_csv("m.csv")
    return tmp_path / "m.csv"


def test_fit_writes_what_python_would(matrix, capsys):
    expected = poe.fit(poe.read(matrix), seed=3, sweeps=20, progress=False).poe
    command = ["fit", "m.csv", "--seed", "3", "--sweeps", "20"]
    cli.main([*command, "-o", "out.csv"])
    assert "20/20 sweeps" in "".join(capsys.readouterr())
    np.testing.assert_allclose(poe.read("out.csv").expression, expected, atol=1e-7)
    cli.main([*command, "-o", "out.h5ad", "--quiet"])
    assert capsys.readouterr() == ("", "")
    np.testing.assert_array_equal(poe.load("out.h5ad").poe, expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("m.csv -o ./m.csv", "overwrite the input"),
        ("m.csv -o link.csv", "overwrite the input"),
        ("absent.csv --samples m.csv -o m.csv", "overwrite the input"),
        ("absent.csv -o out.csv", "no file"),
        ("m.csv -o out.pdf", "end its name"),
        ("m.csv -o absent/out.csv", "no folder"),
        ("m.csv -o out.csv --limit-mb 0.001", "raise --limit-mb"),
    ],
)
def test_fit_fails_in_one_line(matrix, capsys, arguments, message):
    before = matrix.read_bytes()
    os.link(matrix, "link.csv")
    with pytest.raises(SystemExit, match="1"):
        cli.main(["fit", *arguments.split()])
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert matrix.read_bytes() == before


def test_an_interrupted_fit_writes_nothing(matrix, monkeypatch):
    wait = poe.Run.wait
    monkeypatch.setattr(poe.Run, "wait", lambda run, **_: run.stop() or wait(run))
    with pytest.raises(SystemExit, match="130"):
        cli.main(["fit", "m.csv", "-o", "out.csv", "--sweeps", "5000"])
    assert not matrix.with_name("out.csv").exists()


def test_fit_refuses_an_unknown_option():
    with pytest.raises(SystemExit, match="2"):
        cli.main(["fit", "m.csv", "-o", "out.csv", "--sead", "1"])
