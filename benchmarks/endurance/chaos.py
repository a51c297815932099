"""200 runs while workers, broker and database are hurt; then a backup of the outcome, restored."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from celery import Celery

from benchmarks.endurance.rig import Rig, alone
from benchmarks.figure import Figure
from tests.services import wait_for
from tests.site.contents import contents_of
from tests.site.install import Site

TRACKERS = ["static", "ncc", "sono", "slow"]
PATIENTS = 25
RUNS = 2 * PATIENTS * len(TRACKERS)


def measure(rig: Rig) -> Iterator[Figure]:
    site, dataset = rig.site, rig.dataset(PATIENTS, frames=16)
    undisturbed = rig.folder / "undisturbed"
    site.install.run("eval", dataset, "--tracker", *TRACKERS, "--out", undisturbed).check_returncode()
    study = site.imported(dataset)
    site.enter(study, *TRACKERS)

    def send_every_message_again() -> None:
        with Celery(broker=rig.broker_url) as app:
            for run in runs_of(site):
                app.send_task("runs.run", args=[run["id"]], queue="runs")

    faults = [
        rig.kill_worker,
        send_every_message_again,
        rig.freeze_worker,
        rig.empty_broker,
        rig.restart_database,
    ]
    during_work = 0
    for fault in 2 * faults:
        wait_for(lambda: count(site, "running") or not count(site, "queued"))
        during_work += count(site, "done") < RUNS
        fault()
        time.sleep(1)
    with suppress(AssertionError):
        wait_for(lambda: count(site, "done") + count(site, "failed") == RUNS, seconds=240)

    runs = runs_of(site)
    names = {target["id"]: target["name"] for target in site.admin.get("/api/targets/")["results"]}
    equal = 0
    for run in runs:
        if run["status"] == "done":
            boxes = [box or [np.nan] * 4 for box in site.admin.get(f"/api/runs/{run['id']}/result/")["boxes"]]
            expected = np.loadtxt(undisturbed / run["name"] / f"{names[run['target']]}.txt", delimiter=",")
            equal += np.array_equal(boxes, expected, equal_nan=True)
    yield Figure("faults that struck while runs were under way", during_work, at_least=len(faults))
    yield Figure("runs that were interrupted", sum(run["attempts"] > 1 for run in runs), at_least=1)
    yield Figure("runs whose one result equals an undisturbed run's", equal, at_least=RUNS)
    yield Figure("jobs left running or waiting", count(site, "running") + count(site, "queued"), at_most=0)
    yield Figure(
        "kinds of content that differ after backup and restore", restored_differences(rig), at_most=0
    )


def runs_of(site: Site) -> list[dict[str, Any]]:
    wait_for(lambda: site.admin.request("GET", "/api/runs/").ok)
    return list(site.admin.get("/api/runs/")["results"])


def count(site: Site, status: str) -> int:
    return sum(run["status"] == status for run in runs_of(site))


def restored_differences(rig: Rig) -> int:
    for target in rig.site.admin.get("/api/targets/")["results"][:5]:
        mark = {"frame": 3, "label": "visible", "box": [10.25, 12, 20, 16]}
        rig.site.admin.post(f"/api/my-tracks/{target['id']}/changes/", revision=0, changes=[mark])
    before = contents_of(rig.site.admin)
    rig.site.install.run("backup", rig.folder / "backup.zip").check_returncode()
    elsewhere = alone(rig.folder / "restored")
    elsewhere.run("restore", rig.folder / "backup.zip").check_returncode()
    with elsewhere:
        after = contents_of(Site(elsewhere).admin)
    return sum(before[kind] != after[kind] for kind in before)
