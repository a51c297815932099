import time

import pytest

from trackers.running.parallel import spread


def test_a_failure_in_one_thread_is_raised_after_the_others_results():
    results = []
    with pytest.raises(ZeroDivisionError):
        results.extend(spread(["a", "b"], [1, 0, 2], lambda runner, task, check_stop: [2 // task]))
    assert sorted(results) == [1, 2]


def test_closing_stops_the_threads_at_once():
    finished = []

    def do(runner, task, check_stop):
        yield task
        for _ in range(1000):
            time.sleep(0.01)
            check_stop()
        finished.append(task)

    results = spread(["a", "b"], range(2), do)
    next(results)
    results.close()
    assert not finished
