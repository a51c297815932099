"""Schemathesis against the API's own schema, as an administrator of a site with some of everything."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.endurance.rig import Rig
from benchmarks.figure import Figure

SECONDS = 120


def measure(rig: Rig) -> Iterator[Figure]:
    site = rig.site
    [entry] = site.enter(site.imported(rig.dataset(patients=6, frames=10)), "ncc")
    site.finished_leaderboard(entry["benchmark"])
    token = site.admin.post("/api/tokens/", name="fuzz")["token"]
    report = rig.folder / "requests.har"
    fuzzed = subprocess.run(
        [
            *[str(Path(sys.executable).with_name("schemathesis")), "run", f"{site.url}/api/schema/"],
            *["--header", f"Authorization: Bearer {token}", "--checks", "not_a_server_error", "--seed", "1"],
            *["--max-time", str(SECONDS), "--continue-on-failure", "--report-har-path", str(report)],
            # It would revoke its own token, and every later request would be refused unread.
            *["--exclude-operation-id", "tokens_destroy"],
        ],
        cwd=rig.folder,
        capture_output=True,
        text=True,
        check=False,
    )
    statuses = [sent["response"]["status"] for sent in json.loads(report.read_text())["log"]["entries"]]
    if fuzzed.returncode:
        print(fuzzed.stdout, file=sys.stderr)
    yield Figure(
        "generated requests that succeeded", sum(200 <= status < 300 for status in statuses), at_least=100
    )
    yield Figure(
        f"5xx answers to {len(statuses):,} generated requests", sum(s >= 500 for s in statuses), at_most=0
    )
