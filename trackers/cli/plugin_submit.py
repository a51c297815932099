"""`ustrack plugin submit`: send a plugin to a site's REST API, and follow what becomes of it."""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import requests

from trackers.cli.plugin_check import show_findings
from trackers.errors import InputError
from trackers.running.check import Finding
from trackers.running.packing import open_plugin, pack

POLL_SECONDS = 0.5
PATIENCE_SECONDS = 300


class Site:
    def __init__(self, url: str, token: str) -> None:
        self.url = url.rstrip("/")
        self._token = token

    def call(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = requests.request(
                method,
                f"{self.url}/api/{path}",
                auth=self._sign,
                timeout=PATIENCE_SECONDS,
                allow_redirects=False,
                **options,
            )
            answer = response.json()
        except requests.JSONDecodeError:
            raise InputError(f"{self.url} answered {response.status_code}, and not as ustrack does") from None
        except requests.RequestException as error:
            raise InputError(f"cannot reach {self.url} ({type(error).__name__}); check --url") from None
        if not response.ok:
            raise InputError(str(answer.get("detail", answer)))
        return answer

    def rows(self, path: str) -> Iterator[Any]:
        for number in count(1):
            page = self.call("GET", path, params={"page": number})
            yield from page["results"]
            if not page["next"]:
                return

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


def run(arguments: argparse.Namespace) -> int:
    token = (arguments.token or os.environ.get("USTRACK_TOKEN", "")).strip()
    if not (arguments.url and token and token.isascii() and token.isprintable()):
        raise InputError("give the site's address as --url, and set USTRACK_TOKEN from your account page")
    site = Site(arguments.url, token)
    with tempfile.TemporaryFile() as archive:
        with open_plugin(arguments.plugin, arguments.tracker) as spec:
            pack(spec, archive)
        fields = {"tracker": spec.id, "benchmarks": _benchmark_ids(site, arguments.benchmark)}
        sent = site.call("POST", "submissions/", data=fields, files={"files": (f"{spec.id}.zip", archive)})
    print(f"Sent {sent['tracker']}, version {sent['version']}: {site.url}/submissions/{sent['id']}/")
    if arguments.no_wait:
        return 0
    submission = _wait_for_check(site, sent["id"])
    entries = [entry for entry in submission["entries"] if entry["benchmark"] in fields["benchmarks"]]
    return int(sum(_wait_for_runs(site, entry["id"]) for entry in entries) > 0)


def _benchmark_ids(site: Site, wanted: Sequence[str]) -> list[int]:
    benchmarks = list(site.rows("benchmarks/")) if wanted else []
    ids = []
    for name in wanted:
        found = [row["id"] for row in benchmarks if name in (row["name"], str(row["id"]))]
        if len(found) != 1:
            choices = ", ".join(f"{row['id']} ({row['name']!r})" for row in benchmarks) or "none"
            raise InputError(f"--benchmark {name} must name one benchmark; you can use {choices}")
        ids += found
    return ids


def _wait_for_check(site: Site, number: int) -> Any:
    print("Waiting for its check. Ctrl-C leaves the site working.", flush=True)
    while (submission := site.call("GET", f"submissions/{number}/"))["status"] in ("queued", "running"):
        time.sleep(POLL_SECONDS)
    if not show_findings(Finding(**finding) for finding in submission["findings"]):
        raise InputError("it failed its check")
    if submission["status"] != "done":
        raise InputError(submission["error"])
    return submission


def _wait_for_runs(site: Site, number: int) -> int:
    """Returns how many did not succeed."""
    shown = ""
    while True:
        entry = site.call("GET", f"entries/{number}/")
        counts = entry["runs"]
        line = ", ".join(f"{runs} {status}" for status, runs in counts.items() if runs)
        if line != shown:
            print(f"  {entry['name']} on benchmark {entry['benchmark']}: {line}", flush=True)
            shown = line
        if not counts["queued"] + counts["running"]:
            print(f"See {site.url}/benchmarks/{entry['benchmark']}/leaderboard/")
            return int(counts["failed"] + counts["cancelled"])
        time.sleep(POLL_SECONDS)
