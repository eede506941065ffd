import _thread
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import poe_nb as poe
from poe_nb.sampler import yielding
from poe_nb.sampler.sampler import Sampler


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_pausing_stepping_and_inspecting_do_not_change_the_result(matrix, small_fit):
    run = poe.fit(matrix, background=True, pace=50)
    until(lambda: run.progress.sweep >= 2)
    run.pause()
    until(lambda: run.progress.state == "paused")
    reached = run.progress.sweep
    run.step()
    run.step()
    until(lambda: run.progress.state == "paused")
    early = run.inspect()
    assert early.sweeps == run.progress.sweep == reached + 2
    assert "during warm-up" in repr(early)
    assert run.peek([5, 2])[1] == pytest.approx(early.p_over.to_numpy()[[5, 2]], abs=1e-6)
    run.pace = None
    run.resume()
    run.inspect()
    assert run.wait().poe.equals(small_fit.poe)
    assert run.progress.state == "finished"


def test_extending_keeps_the_draws_and_a_replay_repeats_it_all(matrix):
    run = poe.fit(matrix, background=True, sweeps=50)
    before = run.wait()
    run.extend(100)
    after = run.wait()
    assert after.sweeps == 150
    assert (after.draws["alpha"][:, :35] == before.draws["alpha"]).all()
    assert after.draws["mu"].shape == (2, 135, 300)
    assert after.replay().wait().poe.equals(after.poe)


def test_two_fits_at_once_match_each_alone(matrix, small_fit, fit):
    runs = [poe.fit(matrix, background=True, seed=seed) for seed in (0, 1)]
    assert runs[0].wait().poe.equals(small_fit.poe)
    assert runs[1].wait().poe.equals(fit(matrix, seed=1).poe)


def test_a_stopped_run_keeps_its_draws_says_so_and_holds_no_thread(matrix):
    others = set(threading.enumerate())
    run = poe.fit(matrix, background=True, sweeps=10**6)
    until(lambda: run.progress.sweep > run.progress.warmup + 10)
    run.stop()
    found = run.wait()
    assert run.progress.state == "stopped"
    assert 10 < found.draws["alpha"].shape[1] <= min(200, found.sweeps - run.progress.warmup)
    assert found.diagnostics.cut_short
    assert f"Cut short at sweep {found.sweeps:,}" in repr(found)
    until(lambda: set(threading.enumerate()) <= others)


def test_a_run_that_nobody_refers_to_ends(matrix):
    others = set(threading.enumerate())
    poe.fit(matrix, background=True, sweeps=10**9)
    until(lambda: set(threading.enumerate()) <= others)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a priority for each thread")
@pytest.mark.parametrize(("background", "lower"), [(True, 10), (False, 0)])
def test_only_a_background_fit_gives_way(matrix, fit, monkeypatch, background, lower):
    sweep, before, seen = Sampler.sweep, os.nice(0), set()
    monkeypatch.setattr(Sampler, "sweep", lambda *given: seen.add(os.nice(0)) or sweep(*given))
    begun = fit(matrix, sweeps=50, background=background)
    if background:
        begun.wait()
    assert seen == {min(before + lower, 19)}
    assert os.nice(0) == before


def test_interrupting_a_blocking_fit_returns_the_draws_so_far(matrix, fit, monkeypatch):
    sweep = Sampler.sweep

    def interrupting(sampler, workers):
        if sampler.record.sweeps == 7:
            _thread.interrupt_main()
        sweep(sampler, workers)

    monkeypatch.setattr(Sampler, "sweep", interrupting)
    found = fit(matrix, sweeps=10**6)
    assert 7 <= found.sweeps < 10**6
    assert found.poe.notna().all(axis=None)
    assert "Cut short" in repr(found)


def test_a_timeout_leaves_the_run_going(matrix):
    run = poe.fit(matrix, background=True, pace=1)
    with pytest.raises(TimeoutError):
        run.wait(timeout=0.05)
    assert run.progress.state in ("running", "compiling")
    run.stop()
    assert run.wait().sweeps >= 1


def test_a_failure_reaches_the_caller(matrix, monkeypatch):
    monkeypatch.setattr(Sampler, "sweep", lambda *_: 1 / 0)
    run = poe.fit(matrix, background=True)
    with pytest.raises(RuntimeError) as caught:
        run.wait()
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    assert run.progress.state == "failed"


def test_all_who_wait_for_the_end_get_the_one_result(matrix):
    run = poe.fit(matrix, background=True, sweeps=200, pace=1000)
    with ThreadPoolExecutor(4) as pool:
        results = [pool.submit(run.wait) for _ in range(4)]
    assert len({id(result.result()) for result in results}) == 1


def test_holding_a_fit_in_mid_sweep_does_not_change_the_result(matrix, small_fit, monkeypatch):
    monkeypatch.setattr(yielding, "_DRAWING_SECONDS", 0)
    run = poe.fit(matrix, background=True, threads=3)
    while run.progress.state in ("compiling", "running"):
        with yielding.fits_held():
            pass
        time.sleep(0.0003)
    assert run.wait().poe.equals(small_fit.poe)


def test_a_held_fit_stands_still_but_not_for_ever(matrix, monkeypatch):
    run = poe.fit(matrix, background=True, sweeps=10**9)
    until(lambda: run.progress.sweep)
    monkeypatch.setattr(yielding, "_LONGEST_SECONDS", 2)
    with yielding.fits_held():
        before = run.progress.sweep
        time.sleep(0.2)
        assert run.progress.sweep <= before + 1
        until(lambda: run.progress.sweep > before + 1)
    run.stop()
