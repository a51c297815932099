"""`ustrack frames`: write a scan's frames as PNG files, exactly as the editor shows them."""

import argparse
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from trackers.errors import InputError
from trackers.formats.files import visible_children
from trackers.scans.png import encode_png
from trackers.scans.reading import open_scan
from trackers.scans.scan import Scan
from trackers.scans.store import INFO, StoreInfo, frame_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scan", metavar="SCAN", type=Path, help="a video, DICOM file or folder of images")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="gets 000000.png, ... and info.json"
    )


def run(arguments: argparse.Namespace) -> int:
    out: Path = arguments.out
    scan = open_scan(arguments.scan)
    earlier = _earlier_frames(out)
    if out.resolve() == arguments.scan.resolve():
        raise InputError(f"{out} is the scan itself; choose another folder for --out")
    # Drafting in the nearest folder that exists keeps the last step a rename, and leaves nothing on failure.
    home = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    with TemporaryDirectory(dir=home, prefix=".ustrack-") as draft:
        info = _write_frames(scan, Path(draft))
        out.mkdir(parents=True, exist_ok=True)
        for path in earlier:
            path.unlink()
        for name in (*map(frame_name, range(info.frames)), INFO):
            Path(draft, name).replace(out / name)
    print(f"Wrote {info.frames} frames of {info.width}x{info.height} pixels to {out}")
    return 0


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
    with tqdm(scan.frames(), total=scan.expected_frames, unit="frame", disable=None, leave=False) as frames:
        for index, (image, time) in enumerate(frames):
            (folder / frame_name(index)).write_bytes(encode_png(image))
            times.append(time)
    info = StoreInfo.of(scan, image, times)
    (folder / INFO).write_text(info.to_json(), encoding="utf-8")
    return info
