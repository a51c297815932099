"""An annotation may be several files: the boxes, and others that say more about them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from trackers.errors import InputError
from trackers.formats import boxes, got10k, lasot, mot
from trackers.formats.archives import TEXT_SUFFIXES, is_plain_zip, text_files, zip_of
from trackers.formats.files import (
    MemoryFile,
    Source,
    exists,
    name_of,
    read_bytes,
    visible_children,
    write_bytes,
    write_text,
)

COMPANIONS = {boxes.ORIGINS, *got10k.ABSENT_WHEN, *lasot.ABSENT_WHEN, mot.DETAILS}
UNREAD = {
    "cut_by_image.label",
    "meta_info.ini",
    "labels.txt",
    "nlp.txt",
    "det.txt",
    "info.json",
    "readme.txt",
}


class Bundle(NamedTuple):
    source: Source
    beside: dict[str, Source]


def bundle_at(path: Path, with_companions: bool = False) -> Bundle:
    """A file, a zip or a sequence's folder.

    A folder may hold other work, so its other files go only with one of the usual name, unless asked for.
    """
    if path.is_dir():
        folders = [folder for folder in (path, path / "gt") if folder.is_dir()]
        children = [child for folder in folders for child in visible_children(folder) if child.is_file()]
        return _bundle(str(path), [child for child in children if child.suffix.lower() in TEXT_SUFFIXES])
    file = MemoryFile(str(path), read_bytes(path))
    if is_plain_zip(file):
        return bundle_of([file])
    return Bundle(
        file, companions_of(path) if with_companions or name_of(path) in (boxes.TRUTH, mot.TRUTH) else {}
    )


def companions_of(path: Path) -> dict[str, Source]:
    folder = path.parent
    paths = [folder / name for name in COMPANIONS if exists(f"{folder}/{name}")]
    if folder.absolute().name == "gt":
        paths.append(folder.absolute().with_name(mot.DETAILS))
    return {other.name: other for other in paths if other.is_file()}


def bundle_of(files: Sequence[MemoryFile]) -> Bundle:
    """Files that were sent together, or one zip of them."""
    if len(files) == 1 and is_plain_zip(files[0]):
        return _bundle(files[0].name, text_files(files[0]))
    return _bundle("the upload", files)


def save(files: dict[str, str], out: Path) -> list[Path]:
    """Writes a zip, or the boxes as `out`; under their usual name, with the files that go beside them."""
    main, *others = files
    if out.suffix.lower() == ".zip":
        write_bytes(out, zip_of(files))
        return [out]
    if name_of(out) != boxes.TRUTH:
        others = []
    elif stale := sorted(companions_of(out).keys() - {*others, mot.DETAILS}):
        raise InputError(
            f"{out.with_name(stale[0])} would be read with the new boxes; remove it, or choose another folder"
        )
    texts = {out: files[main]} | {out.with_name(name): files[name] for name in others}
    for path, text in texts.items():
        write_text(path, text)
    return list(texts)


def _bundle(name: str, sources: Sequence[Source]) -> Bundle:
    beside = {name_of(source): source for source in sources if name_of(source) in COMPANIONS}
    candidates = [source for source in sources if name_of(source) not in COMPANIONS | UNREAD]
    candidates = [source for source in candidates if name_of(source) == boxes.TRUTH] or candidates
    if not candidates:
        raise InputError(f"{name} has no file of boxes in it")
    if len(candidates) > 1:
        raise InputError(f"{name} has both {candidates[0]} and {candidates[1]}; give one annotation")
    return Bundle(candidates[0], beside)
