"""50 annotators who each save once a second, while a benchmark keeps the workers busy."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from benchmarks.endurance.rig import Rig, TeamRig
from benchmarks.figure import Figure
from tests.site.install import Client

ANNOTATORS = 50
SECONDS = 30


class Save(NamedTuple):
    status: int
    seconds: float
    lost: bool


def measure(rig: Rig) -> Iterator[Figure]:
    site = rig.site
    study = site.imported(rig.dataset(patients=5, frames=10 * SECONDS))
    targets = [target["id"] for target in site.admin.get("/api/targets/")["results"]]
    clients = [Client(site.invite("annotator", study)) for _ in range(ANNOTATORS)]
    benchmark = site.admin.post("/api/benchmarks/", name="load", studies=[study["id"]])
    entered = {"benchmark": benchmark["id"], "trackers": ["ncc", "sono"], "seeds": list(range(20))}
    entry = site.admin.post("/api/entries/", **entered)["results"][-1]

    start = time.monotonic() + 2
    with ThreadPoolExecutor(ANNOTATORS) as pool:
        sessions = [
            pool.submit(annotate, client, targets[index % len(targets)], start + index / ANNOTATORS)
            for index, client in enumerate(clients)
        ]
    saves = [save for session in sessions for save in session.result()]

    yield Figure("runs still waiting when the annotators stop", site.counts(entry)["queued"], at_least=1)
    yield Figure(
        "saves acknowledged", sum(save.status == 200 for save in saves), at_least=ANNOTATORS * SECONDS
    )
    yield Figure("acknowledged edits lost", sum(save.lost for save in saves), at_most=0)
    yield Figure("5xx answers to saves", sum(save.status >= 500 for save in saves), at_most=0)
    p95 = 1000 * float(np.percentile([save.seconds for save in saves], 95))
    yield Figure("a save, p95", p95, "ms", at_most=100 if isinstance(rig, TeamRig) else None)


def annotate(client: Client, target: int, start: float) -> list[Save]:
    """Each save is a keyframe and the nine frames filled in before it."""
    url = f"/api/my-tracks/{target}/"
    revision, answers = 0, []
    for second in range(SECONDS):
        time.sleep(max(0, start + second - time.monotonic()))
        changes = [
            {"frame": frame, "label": "visible", "origin": "drawn", "box": [10 + second, 12, 20, 16]}
            for frame in range(10 * second, 10 * second + 10)
        ]
        sent = time.perf_counter()
        answer = client.request("POST", f"{url}changes/", json={"revision": revision, "changes": changes})
        answers.append((answer.status_code, time.perf_counter() - sent, changes))
        revision = answer.json()["revision"] if answer.ok else revision

    time.sleep(1)
    kept = {mark["frame"]: mark["box"] for mark in client.get(url)["marks"]}
    return [
        Save(
            status, seconds, status == 200 and any(kept.get(mark["frame"]) != mark["box"] for mark in changes)
        )
        for status, seconds, changes in answers
    ]
