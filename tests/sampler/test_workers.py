import time

import pytest

from poe_nb.sampler.workers import Workers


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_map_does_each_item_once_and_keeps_the_order(threads):
    done = []

    def square(number):
        time.sleep(0.001 * (number % 3))
        done.append(number)
        return number**2

    with Workers(threads) as workers:
        assert workers.map(square, range(30)) == [number**2 for number in range(30)]
    assert sorted(done) == list(range(30))


@pytest.mark.parametrize("failing", [0, 9])
def test_map_raises_an_items_error_whichever_thread_met_it(failing):
    with Workers(2) as workers, pytest.raises(ZeroDivisionError):
        workers.map(lambda number: 1 / (number - failing), range(10))
