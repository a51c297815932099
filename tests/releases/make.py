"""Stores a small install of this release beside this file: `python -m tests.releases.make`.

Run it once for each release that changes what is stored. What earlier releases made is never remade.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.services import wait_for
from tests.site.contents import contents_of
from tests.site.install import ONE_MACHINE, Install, Site
from trackers.simulation.dataset import write_dataset

PLUGIN = """class Still:
    def init(self, image, box): self.box = box
    def update(self, image): return self.box
"""
MARKS = [
    {"frame": 0, "label": "visible", "box": [10.25, 12, 20, 16]},
    {"frame": 1, "label": "visible", "origin": "interpolated", "box": [11.5, 12, 20, 16]},
    {"frame": 2, "label": "absent"},
]


def fill(site, scratch):
    write_dataset(scratch / "dataset", ["median"], patients=3, frames=4, seed=1, size=(96, 80))
    study, admin = site.imported(scratch / "dataset"), site.admin
    site.invite("annotator", study)
    first, *_, last = admin.get("/api/patients/")["results"]
    admin.call("PATCH", f"/api/patients/{last['id']}/", json={"hidden": True})

    write_dataset(scratch / "other", ["carotid"], patients=1, frames=4, seed=2, size=(96, 80))
    scan = admin.upload(next(scratch.glob("other/*/video.*")), study["id"], first["pseudonym"])["scan"]
    [target] = admin.get("/api/targets/", scan=scan)["results"]
    for revision, mark in enumerate(MARKS):
        admin.post(f"/api/my-tracks/{target['id']}/changes/", revision=revision, changes=[mark])
    admin.post(f"/api/my-tracks/{target['id']}/approve/", revision=len(MARKS))

    benchmark = site.enter(study, "ncc")[0]["benchmark"]
    admin.call(
        "POST", "/api/submissions/", data={"benchmarks": benchmark}, files={"files": ("still.py", PLUGIN)}
    )
    wait_for(lambda: [run["status"] for run in admin.get("/api/runs/")["results"]] == ["done"] * 8)
    admin.post("/api/snapshots/", benchmark=benchmark, split="open")


def make(folder, scratch):
    home = scratch / "home"
    with Install(home, services=ONE_MACHINE) as install:
        site = Site(install)
        fill(site, scratch)
        (folder / "contents.json").write_text(json.dumps(contents_of(site.admin), separators=(",", ":")))
        install.run("backup", folder / "backup.zip").check_returncode()
    with closing(sqlite3.connect(home / "ustrack.sqlite3", isolation_level=None)) as database:
        database.executescript("DELETE FROM jobs_heartbeat; DELETE FROM submissions_worker; VACUUM")
    shutil.make_archive(folder / "home", "zip", home)


if __name__ == "__main__":
    release = Path(__file__).with_name(version("ustrack"))
    release.mkdir()
    with tempfile.TemporaryDirectory() as temporary:
        make(release, Path(temporary))
