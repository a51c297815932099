"""The disk fills during an upload, an ingest and a benchmark; then room is made."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.endurance.rig import Rig
from benchmarks.figure import Figure
from tests.services import wait_for
from trackers.simulation.dataset import write_dataset

SAID = "disk is full"
FRAMES = 120


@contextmanager
def filled(home: Path, leaving: int) -> Iterator[None]:
    ballast = home / "ballast"
    with suppress(OSError):
        ballast.write_bytes(bytes(shutil.disk_usage(home).free - leaving))
    yield
    ballast.unlink()


def measure(rig: Rig) -> Iterator[Figure]:
    site = rig.site
    study = site.imported(rig.dataset(patients=4, frames=16))
    write_dataset(rig.folder / "large", ["median"], patients=1, frames=FRAMES, seed=2, size=(640, 480))
    video = next(rig.folder.glob("large/*/video.*"))
    yield from during_upload(rig, video, study["id"])
    yield from during_ingest(rig, video, study["id"])

    entries = site.enter(study, "slow", "sono")
    wait_for(lambda: site.counts(entries[0])["running"])
    with filled(rig.home, leaving=0):
        answers = [site.admin.request("POST", "/api/studies/", json={"name": f"s{n}"}) for n in range(300)]
        with suppress(AssertionError):
            wait_for(lambda: site.counts(entries[0])["failed"], seconds=10)
    unexplained = sum(not answer.ok and SAID not in answer.text for answer in answers)
    yield Figure("writes refused without saying that the disk is full", unexplained, at_most=0)
    with suppress(AssertionError):
        wait_for(lambda: all(site.counts(entry)["done"] == 8 for entry in entries), seconds=120)
    done = sum(site.counts(entry)["done"] for entry in entries)
    yield Figure("runs that finish by themselves once there is room", done, at_least=16)


def during_upload(rig: Rig, video: Path, study: int) -> Iterator[Figure]:
    with filled(rig.home, leaving=video.stat().st_size // 2), video.open("rb") as file:
        answer = rig.site.admin.request("POST", "/api/uploads/", data={"study": study}, files={"file": file})
    yield Figure(
        "an upload that does not fit says why", answer.status_code == 507 and SAID in answer.text, at_least=1
    )


def during_ingest(rig: Rig, video: Path, study: int) -> Iterator[Figure]:
    admin, before = rig.site.admin, stores(rig)
    url = (
        f"/api/uploads/{admin.settled(admin.send(video, study=study, patient='p', structure='vein'))['id']}/"
    )
    with filled(rig.home, leaving=2 << 20):
        failed = admin.settled(admin.post(f"{url}confirm/"))
        half_made = len(stores(rig) - before) + bool(failed["scan"])
    yield Figure("an ingest that does not fit says why", SAID in failed["error"], at_least=1)
    yield Figure("half-made scans", half_made, at_most=0)
    with suppress(AssertionError):
        wait_for(lambda: admin.get(url)["scan"], seconds=60)
    scan = admin.get(url)["scan"]
    frames = admin.get(f"/api/scans/{scan}/")["frames"] if scan else 0
    yield Figure("frames ingested by themselves once there is room", frames, at_least=FRAMES)


def stores(rig: Rig) -> set[Path]:
    return {path.parent for path in rig.home.glob("files/scans/*/*")}
