"""A benchmark through the site, from the request to the last score, against the work that it must do."""

import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO

import cv2
import numpy as np

from benchmarks.clips import gray_frames, real_data
from benchmarks.figure import Figure, seconds, show
from tests.site.install import USTRACK, Client, Install, wait_for
from trackers.formats.dataset import read_dataset
from trackers.running.local import make_tracker
from trackers.scans.store import FrameStore

LIGHTEST = ("static", "ncc", "sono")
WITHOUT_TORCH = (*LIGHTEST, "eco-hc", "cnt", "pf-ambp")
POLL_SECONDS = 0.2


def measure() -> Iterator[Figure]:
    dataset = real_data() / "nerve" / "quick.csv"
    with tempfile.TemporaryDirectory() as home:
        install = Install(Path(home))
        with site_without_workers(install) as admin:
            install.run("import", dataset, "--study", "nerve").check_returncode()
            study = admin.get("/api/studies/")["results"][0]["id"]
            benchmark = admin.post("/api/benchmarks/", name="speed", studies=[study])["id"]
            stores = [FrameStore(partial(open_in, folder)) for folder in Path(home).glob("files/frames/*")]
            # Each timing has a seed of its own, or its runs would be reused.
            seeds = count()

            def timed(trackers: Sequence[str], hands: int) -> float:
                with workers(install, admin, hands):
                    return through_site(admin, benchmark, trackers, next(seeds))

            for trackers, rounds in ((LIGHTEST, 3), (WITHOUT_TORCH, 1)):
                turns = [
                    (timed(trackers, 1), bare_seconds(dataset, stores, trackers), timed(trackers, 2))
                    for _ in range(rounds)
                ]
                one, bare, two = np.array(turns).T
                name, floor = f"site, {', '.join(trackers)}:", "over one decoding plus bare tracker time"
                yield Figure(f"{name} one worker {floor}", float(np.median(one / bare)), at_most=1.2)
                yield Figure(f"{name} two workers {floor}", float(np.median(two / bare)), at_most=1.2)
                yield Figure(f"{name} two, times as fast as one", float(np.median(one / two)), at_least=1.8)


def open_in(folder: Path, name: str) -> IO[bytes]:
    return (folder / name).open("rb")


def bare_seconds(dataset: Path, stores: Sequence[FrameStore], trackers: Sequence[str]) -> float:
    """One decoding of the stores, and the trackers in this process on frames that are decoded already."""
    cv2.setNumThreads(1)
    total = seconds(lambda: [image.size for store in stores for image in store.images()])
    for entry in read_dataset(dataset):
        truth = entry.truth()
        first, *rest = list(gray_frames(entry.scan_path()))[truth.start :]
        for name in trackers:
            tracker = make_tracker(name).tracker
            started = time.perf_counter()
            tracker.init(first, truth.boxes[truth.start].copy())
            for image in rest:
                tracker.update(image)
            total += time.perf_counter() - started
    return total


def through_site(admin: Client, benchmark: int, trackers: Sequence[str], seed: int) -> float:
    started = time.perf_counter()
    for entry in admin.post("/api/entries/", benchmark=benchmark, trackers=trackers, seeds=[seed])["results"]:
        while (runs := admin.get(f"/api/entries/{entry['id']}/")["runs"])["done"] < sum(runs.values()):
            if runs["failed"]:
                raise SystemExit(f"{entry['name']} failed")
            time.sleep(POLL_SECONDS)
    return time.perf_counter() - started


@contextmanager
def site_without_workers(install: Install) -> Iterator[Client]:
    install.run("migrate").check_returncode()
    with running(install, "web", "--port", str(install.port)):
        wait_for(lambda: answers(install.port))
        path = install.run("link").stdout.partition("/sign-in/")[2].split()[0]
        yield Client(f"{install.url}/sign-in/{path}")


@contextmanager
def workers(install: Install, admin: Client, hands: int) -> Iterator[None]:
    with ExitStack() as stack:
        started = [stack.enter_context(running(install, "worker", "--queue", "runs")) for _ in range(hands)]

        def all_up() -> bool:
            up = {worker["process"].rpartition(":")[2] for worker in admin.get("/api/status/")["workers"]}
            return up >= {str(process.pid) for process in started}

        wait_for(all_up)
        # Each goes on to prove its confinement.
        time.sleep(2)
        yield


@contextmanager
def running(install: Install, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(
        [USTRACK, *arguments], env=install.environment, stdout=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def answers(port: int) -> bool:
    with socket.socket() as connection:
        return connection.connect_ex(("127.0.0.1", port)) == 0


if __name__ == "__main__":
    show(measure())
