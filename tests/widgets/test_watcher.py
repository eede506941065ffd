"""A heatmap following real runs, with no browser."""

import threading
import time

import ipywidgets
import numpy as np
import pandas as pd
import pytest

import poe_nb as poe


@pytest.fixture(scope="module")
def fit():
    return poe.fit(poe.simulate(genes=120, samples=40, seed=1), progress=False)


@pytest.fixture(autouse=True)
def close_widgets():
    yield
    ipywidgets.Widget.close_all()


@pytest.fixture
def run(fit):
    run = fit.replay(paused=True)
    until(lambda: run.progress.state == "paused")
    yield run
    run.stop()


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def frame(heatmap):
    panel = heatmap._panel
    return np.frombuffer(panel["levels"], np.int8).reshape(panel["rows"], -1) / 127


def test_a_run_fades_from_the_data_into_poe_in_one_order(fit, run):
    heatmap = poe.Heatmap(run)
    rows, columns = heatmap.table().axes
    assert heatmap.scores is None
    original = frame(poe.Heatmap(run, scale="original"))
    np.testing.assert_allclose(frame(heatmap), original, atol=2 / run.progress.warmup + 0.01)

    run.resume()
    until(lambda: heatmap.scores is not None)
    pd.testing.assert_frame_equal(heatmap.table(), fit.poe.loc[rows, columns])
    np.testing.assert_allclose(frame(heatmap), heatmap.table(), atol=0.005)
    variables = {"run": run}
    exec(heatmap.code(), variables)
    pd.testing.assert_frame_equal(variables["shown"][0], heatmap.table())

    heatmap._recluster()
    assert heatmap.table().index.equals(poe.cluster(fit.poe).ids)


def test_an_extended_run_is_followed_again(run):
    heatmap = poe.Heatmap(run)
    run.resume()
    until(lambda: heatmap.scores is not None)
    first = heatmap.scores
    run.extend(20)
    until(lambda: heatmap.scores is not first)
    assert heatmap.scores.poe.equals(run.wait().poe)


def test_a_stopped_replay_returns_to_the_fit(fit):
    heatmap = poe.Heatmap(fit)
    before = frame(heatmap)
    heatmap.replay(paused=True)
    assert not np.array_equal(frame(heatmap), before)
    heatmap._control_run("stop")
    until(lambda: heatmap._offers["replay"])
    assert heatmap.scores is fit
    np.testing.assert_array_equal(frame(heatmap), before)


def watchers():
    return [thread for thread in threading.enumerate() if thread.name == "poe_nb watcher"]


def test_closing_ends_the_watcher_but_not_the_users_run(run):
    run.pace = 1
    run.resume()
    heatmap = poe.Heatmap(run)
    assert watchers()
    heatmap.close()
    until(lambda: not watchers())
    assert run.progress.state == "running"


def test_a_halted_run_is_followed_without_a_thread(run):
    heatmap = poe.Heatmap(run)
    for sweep in (2, 3):
        until(lambda: not watchers())
        run.step()
        until(lambda sweep=sweep: heatmap._run_status["sweep"] == sweep)
    until(lambda: not watchers())
    run.pace = 7
    until(lambda: heatmap._run_status["pace"] == 7)
