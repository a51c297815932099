"""`ustrack plugin check`: the site's check, on this machine."""

import argparse
import tempfile
import textwrap
from collections.abc import Iterable
from pathlib import Path

from trackers.running.check import Finding, check_plugin
from trackers.running.confinement import Confinement
from trackers.running.discovery import check_needs
from trackers.running.packing import open_plugin, pack, unpack
from trackers.running.proof import confinement_problem
from trackers.running.runner import Runner


def run(arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as archive:
        # Packed and unpacked, so that it has only the files that the site would get.
        with open_plugin(arguments.plugin, arguments.tracker) as given:
            pack(given, archive)
        spec = check_needs(unpack(archive, Path(folder), given.id))
        spec.check_available()
        with Runner(confinement=Confinement()) as confined, Runner() as unconfined:
            if problem := confinement_problem(confined):
                print(f"Running it unconfined, so the site may find more. This machine {problem}.")
            print(f"Checking {spec.id}, version {spec.version}", flush=True)
            passed = show_findings(check_plugin(unconfined if problem else confined, spec))
    print("It passed." if passed else "It failed.")
    return int(not passed)


def show_findings(findings: Iterable[Finding]) -> bool:
    """Returns whether all passed."""
    for finding in findings:
        if finding.error:
            print(f"  {finding.clip}: {finding.error}")
            print(textwrap.indent(f"{finding.log}\n{finding.advice}".strip(), "    "))
            return False
        print(f"  {finding.clip}: AUC {finding.auc:.3f}, {finding.milliseconds:.3g} ms a frame", flush=True)
    return True
