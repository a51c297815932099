"""The process that `background.fine_tune` starts: a plan comes in, and a line of JSON goes out each step."""

import json
import os
import pickle
import sys

from trackers.deep.training.train import train
from trackers.errors import InputError


def main() -> int:
    # The parent alone holds the other end, so this process ends at its next step if the parent dies.
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        train(pickle.load(sys.stdin.buffer), lambda *steps: print(json.dumps({"steps": steps}), file=reports))
    except (InputError, OSError) as error:
        print(json.dumps({"error": str(error)}), file=reports)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
