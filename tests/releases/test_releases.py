"""What each release stored opens whole in this one: its home folder, and its backup."""

import json
import shutil
from pathlib import Path

import pytest

from tests.site.contents import contents_of
from tests.site.install import ONE_MACHINE, Install, Site

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/contents.json"))


def as_far_as(stored, found):
    """`found` without the fields that have been added since, and with rounding errors forgiven."""
    if isinstance(stored, dict) and isinstance(found, dict):
        return {key: as_far_as(stored[key], found[key]) for key in stored.keys() & found.keys()}
    if isinstance(stored, list) and isinstance(found, list) and len(stored) == len(found):
        return list(map(as_far_as, stored, found))
    return stored if isinstance(stored, float) and found == pytest.approx(stored, abs=1e-12) else found


@pytest.mark.parametrize("kept_as", ["home", "backup"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_release_opens_whole_and_its_plugins_still_run(release, kept_as, tmp_path):
    if kept_as == "home":
        install = Install(tmp_path, services=ONE_MACHINE)
        shutil.unpack_archive(release / "home.zip", tmp_path)
    else:
        install = Install(tmp_path)
        restored = install.run("restore", release / "backup.zip")
        assert restored.returncode == 0, restored.stderr
    stored = json.loads((release / "contents.json").read_text())

    with install:
        site = Site(install)
        assert as_far_as(stored, contents_of(site.admin)) == stored

        benchmark = stored["benchmarks"][0]["id"]
        site.admin.post("/api/entries/", benchmark=benchmark, trackers=["still@admin"], seeds=[1])
        assert [row["failed"] for row in site.finished_leaderboard(benchmark)["rows"]] == [0, 0]
