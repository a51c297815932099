"""`ustrack export`: a study's frames and references, as a dataset folder."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from trackers.errors import InputError
from ustrack_web.annotations.exchange.dataset import dataset_files, references_in
from ustrack_web.annotations.models import Reference
from ustrack_web.commands.migrate import migrate
from ustrack_web.studies.models import Study, Target


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--study", metavar="NAME", required=True)
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new or empty folder")
    parser.add_argument("--hidden", action="store_true", help="export hidden patients too")


def run(arguments: argparse.Namespace) -> int:
    out: Path = arguments.out.resolve()
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{arguments.out} is in use; --out needs a new or empty folder")
    migrate()
    study = Study.objects.filter(name=arguments.study).first()
    if not study:
        raise InputError(f"there is no study called {arguments.study!r}")
    current = references_in(study, Reference.objects.all())
    chosen = current if arguments.hidden else current.filter(target__scan__patient__hidden=False)
    if hidden := current.count() - chosen.count():
        print(f"Targets of hidden patients, left out without --hidden: {hidden}.")
    files = dataset_files(chosen)

    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent, prefix=".ustrack-") as scratch:
        draft = Path(scratch, "dataset")
        for name, data in tqdm(files, desc="Exporting", unit="file", disable=None, leave=False):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
        draft.replace(out)
    print(f"Wrote {chosen.count()} of the targets in {study} to {arguments.out}.")
    if waiting := Target.objects.filter(scan__patient__study=study, approved=False).count():
        print(f"Targets left out for want of a reference: {waiting}.")
    return 0
