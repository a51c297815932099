"""`ustrack eval` against got10k's own loop, each as a whole program, on the real nerve clips.

got10k reads image files, so it gets the clips as JPEG files, as its datasets have them, and as PNG files,
which keep every pixel. It is installed on first use, apart from the project's environment. Both sides run
the same tracker and hand it gray arrays; got10k's own IdentityTracker is quicker still on colour files,
which Pillow then never decodes.
"""

import compileall
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import PIL.Image

from benchmarks.clips import real_data
from benchmarks.figure import Figure, show, times_as_fast
from trackers.formats.dataset import read_dataset
from trackers.scans.reading import open_scan

ROUNDS = 5
PAIRINGS = (("videos", "PNG"), ("videos", "JPEG"), ("JPEG", "JPEG"))
REQUIREMENT = "got10k==0.1.3"
PACKAGES = Path(__file__).resolve().parents[1] / ".venv-got10k"


def measure() -> Iterator[Figure]:
    install_got10k()
    videos = real_data() / "nerve" / "quick.csv"
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out")
        datasets = {
            "videos": videos,
            "JPEG": write_images(videos, Path(folder), "jpg", quality=95),
            "PNG": write_images(videos, Path(folder), "png", compress_level=1),
        }
        for tracker, (our_kind, their_kind) in product(("static", "sono"), PAIRINGS):
            ours = partial(run, "ustrack_web", "eval", datasets[our_kind], "--tracker", tracker, "--out", out)
            theirs = partial(
                run, "benchmarks.evaluation_got10k", PACKAGES, datasets[their_kind], tracker, out / "got10k"
            )
            name = f"eval: {tracker} on {our_kind}, times as fast as got10k on {their_kind}"
            yield Figure(name, times_as_fast(ours, theirs, ROUNDS), at_least=2)


def run(module: str, *arguments: str | Path) -> None:
    subprocess.check_output([sys.executable, "-m", module, *arguments])


def write_images(dataset: Path, folder: Path, suffix: str, **options: Any) -> Path:
    for entry in read_dataset(dataset):
        frames = folder / suffix / entry.sequence / "img"
        frames.mkdir(parents=True)
        shutil.copy(entry.folder / "groundtruth.txt", frames.parent)
        for index, (image, _) in enumerate(open_scan(entry.scan_path()).frames()):
            PIL.Image.fromarray(image).save(frames / f"{index:06d}.{suffix}", **options)
    return folder / suffix


def install_got10k() -> None:
    # pip compiles what it installs, but not a checkout, which PYTHONDONTWRITEBYTECODE would leave as source.
    for package in ("trackers", "ustrack_web"):
        compileall.compile_dir(PACKAGES.with_name(package), quiet=1)
    if not (PACKAGES / REQUIREMENT).exists():
        print(f"Installing {REQUIREMENT} in {PACKAGES}", file=sys.stderr)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", str(PACKAGES)]
        subprocess.run([*pip, REQUIREMENT], check=True)
        (PACKAGES / ".gitignore").write_text("*\n")
        (PACKAGES / REQUIREMENT).touch()


if __name__ == "__main__":
    show(measure())
