"""Spreads work over several runners, each in a thread of its own."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

from trackers.running.runner import Runner

Task = TypeVar("Task")
Result = TypeVar("Result")

# For sys.setswitchinterval in a program that times trackers in several threads: a thread that has its
# answer may wait this long for one that is busy with Python. The default is 5 ms.
SWITCH_SECONDS = 0.0001


class _Stopped(Exception):
    pass


def spread(
    runners: Sequence[Runner],
    tasks: Iterable[Task],
    do: Callable[[Runner, Task, Callable[[], None]], Iterable[Result]],
) -> Generator[Result, None, None]:
    """Results come as they are made. `do` must often call its third argument, which raises to stop it."""
    waiting, stopping = iter(list(tasks)), threading.Event()
    results: SimpleQueue[list[Result]] = SimpleQueue()

    def check_stop() -> None:
        if stopping.is_set():
            raise _Stopped

    def work(runner: Runner) -> Iterator[Result]:
        for task in waiting:
            yield from do(runner, task, check_stop)

    def hand_over(runner: Runner) -> None:
        try:
            for result in work(runner):
                results.put([result])
        finally:
            results.put([])

    if len(runners) == 1:
        yield from work(runners[0])
        return
    with ThreadPoolExecutor(len(runners), "runner") as pool:
        try:
            futures = [pool.submit(hand_over, runner) for runner in runners]
            for _ in runners:
                while made := results.get():
                    yield from made
            for future in futures:
                future.result()
        finally:
            stopping.set()
