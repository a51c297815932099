"""The part of benchmarks.growth that needs a site: its commands, each kind of change, and every address."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

from benchmarks.figure import Figure, median_seconds, seconds
from benchmarks.growth_offline import command_costs
from benchmarks.ingest import ingest
from benchmarks.site import running_site
from tests.services import wait_for
from tests.site.install import ONE_MACHINE, Client, Site

BOX = [100, 80, 60, 40]


def costs(folder: Path, frames: int) -> Iterator[Figure]:
    with running_site() as site:
        environment = site.install.environment
        run = partial(command_costs, folder, environment)
        yield from run("import data --study timed")
        for name, change in _changes(site, folder, frames).items():
            yield Figure(f"API: {name}", 1000 * seconds(change), "ms")
        token = site.admin.post("/api/tokens/", name="timed")["token"]
        yield from run(f"plugin submit starter --url {site.url} --token={token} --benchmark 1")
        listing = subprocess.check_output(
            [sys.executable, "-m", "benchmarks.routes"], env=environment, text=True
        )
        for name, path in (line.split() for line in listing.splitlines()):
            if site.admin.request("GET", path).status_code != HTTPStatus.METHOD_NOT_ALLOWED:
                yield Figure(f"GET {name}", 1000 * median_seconds(partial(site.admin.fetch, path), 3), "ms")
        yield from run("export --study timed --out exported")
        yield from run("backup backup.zip")
    empty = environment | ONE_MACHINE | {"USTRACK_HOME": str(folder / "restored")}
    yield from command_costs(folder, empty, "restore backup.zip")


def _changes(site: Site, folder: Path, frames: int) -> dict[str, Callable[[], object]]:
    """In order. They leave a first row of every kind, for the addresses to show."""
    admin, video, last = site.admin, min(folder.glob("data/*/video.*")), frames - 1
    post, send = admin.post, partial(admin.call, "POST")
    marks = [{"frame": frame, "label": "visible", "box": BOX} for frame in range(frames)]
    results = [("files", (path.name, path.read_bytes())) for path in folder.glob("results/ncc/*.txt")]
    cvat = (folder / "cvat.xml").read_bytes()
    sources = [{"first": 0, "last": last, "tracks": [1], "revisions": [2]}]

    def until_ranked(path: str, **fields: Any) -> None:
        post(path, **fields)
        site.finished_leaderboard(1)

    return {
        "propose a mask": lambda: admin.settled(
            admin.send(video, study=site.new_study()["id"], patient="p", structure="nerve")
        ),
        "upload a scan": partial(ingest, site, video),
        "assign a study": partial(post, "/api/assignments/", studies=[1], annotators=[1]),
        "fill a scan": partial(
            _job, admin, "assists", target=1, first=0, last=last, first_box=BOX, last_box=BOX
        ),
        "save a whole track": partial(post, "/api/my-tracks/1/changes/", revision=0, changes=marks),
        "import a track": partial(
            send, "/api/my-tracks/1/import/", data={"existing": "replace"}, files={"file": cvat}
        ),
        "finish a track": partial(post, "/api/my-tracks/1/finish/", revision=2),
        "preview a review": partial(post, "/api/reviews/1/preview/", sources=sources),
        "make a benchmark": partial(post, "/api/benchmarks/", name="timed", studies=[1]),
        "run three trackers": partial(
            until_ranked, "/api/entries/", benchmark=1, trackers=["sono", "ncc", "static"]
        ),
        "approve and rank again": partial(until_ranked, "/api/reviews/1/approve/", sources=sources),
        "upload results": partial(
            send, "/api/benchmarks/1/result-files/", data={"name": "old"}, files=results
        ),
        "take a snapshot": partial(post, "/api/snapshots/", benchmark=1, title="timed"),
        "fine-tune a tracker": partial(_job, admin, "trainings", tracker="dcfnet", study=1, steps=10),
    }


def _job(admin: Client, kind: str, **fields: Any) -> None:
    url = f"/api/{kind}/{admin.post(f'/api/{kind}/', **fields)['id']}/"
    wait_for(lambda: admin.get(url)["status"] not in ("queued", "running"))
    if error := admin.get(url)["error"]:
        raise SystemExit(f"{url}: {error}")
