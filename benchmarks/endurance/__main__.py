import argparse
import os
import sys

from benchmarks.endurance import MODES, TRIALS, measure
from benchmarks.figure import show

PRIVATE_MOUNTS = "USTRACK_PRIVATE_MOUNTS"

parser = argparse.ArgumentParser(description="Needs PostgreSQL's programs, redis-server and schemathesis.")
parser.add_argument("--trials", nargs="+", choices=TRIALS, default=TRIALS)
parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
arguments = parser.parse_args()

# The disk that gets filled is a small tmpfs, mounted where only this process and its children see it.
if "full-disk" in arguments.trials and PRIVATE_MOUNTS not in os.environ:
    os.execvpe("unshare", ["unshare", "--mount", *sys.orig_argv], os.environ | {PRIVATE_MOUNTS: "1"})
show(measure(arguments.trials, arguments.modes))
