"""`ustrack frames`: write a scan's frames as PNG files, exactly as the editor shows them."""

import argparse
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from trackers.errors import InputError
from trackers.formats.files import visible_children
from trackers.scans.guarded import open_guarded
from trackers.scans.mask import MaskedScan
from trackers.scans.png import encode_png
from trackers.scans.scan import Frame, Scan
from trackers.scans.store import INFO, StoreInfo, frame_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scan", metavar="SCAN", type=Path, help="a video, DICOM file, folder or zip")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="gets 000000.png, ... and info.json"
    )
    parser.add_argument(
        "--mask", action="store_true", help="black out what is around the picture, as an upload proposes"
    )


def run(arguments: argparse.Namespace) -> int:
    out: Path = arguments.out
    if out.resolve() == arguments.scan.resolve():
        raise InputError(f"{out} is the scan itself; choose another folder for --out")
    earlier = _earlier_frames(out)
    # Drafting in the nearest folder that exists keeps the last step a rename, and leaves nothing on failure.
    home = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    with open_guarded(arguments.scan) as scan, TemporaryDirectory(dir=home, prefix=".ustrack-") as draft:
        info = _write_frames(_masked(scan) if arguments.mask else scan, Path(draft))
        out.mkdir(parents=True, exist_ok=True)
        for path in earlier:
            path.unlink()
        for name in (*map(frame_name, range(info.frames)), INFO):
            Path(draft, name).replace(out / name)
    print(f"Wrote {info.frames} frames of {info.width}x{info.height} pixels to {out}")
    if scan.scale_doubt:
        print(f"The file's scale is left out: {scan.scale_doubt}. Measure it on the depth ruler.")
    if arguments.mask:
        print("The mask is a proposal: look at the frames before you share them.")
    return 0


def _masked(scan: Scan) -> Scan:
    """Decodes the scan a first time, so that no unmasked frame is ever written."""
    from trackers.scans.proposal import Survey, propose_mask  # OpenCV is slow to import.

    survey = Survey(scan)
    for _ in _shown(survey.frames(), scan):
        pass
    return MaskedScan(scan, propose_mask(survey))


def _shown(frames: Iterable[Frame], scan: Scan) -> Iterator[Frame]:
    with tqdm(frames, total=scan.expected_frames, unit="frame", disable=None, leave=False) as bar:
        yield from bar


def _earlier_frames(out: Path) -> list[Path]:
    """The files of an earlier call, which this one replaces. Anybody else's are never touched."""
    if not out.exists():
        return []
    if not out.is_dir():
        raise InputError(f"{out} is a file; --out needs a folder")
    paths = [path for path in visible_children(out) if re.fullmatch(r"[0-9]{6}\.png|info\.json", path.name)]
    if paths and not (out / INFO in paths and (out / INFO).read_bytes().startswith(b'{"format": ')):
        raise InputError(
            f"{out} already has a {paths[0].name} that ustrack did not write; choose another folder"
        )
    return paths


def _write_frames(scan: Scan, folder: Path) -> StoreInfo:
    times = []
    for index, (image, time) in enumerate(_shown(scan.frames(), scan)):
        (folder / frame_name(index)).write_bytes(encode_png(image))
        times.append(time)
    info = StoreInfo.of(scan, image, times)
    (folder / INFO).write_text(info.to_json(), encoding="utf-8")
    return info
