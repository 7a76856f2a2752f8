"""Finds labelled recordings: `NAME.labels.jsonl` and the pictures or tracks of the same NAME beside it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from natsort import natsorted

from attention_ros.errors import UserError
from attention_ros.io.sources import files_of

_KINDS = {
    "labels": r"\.labels\.jsonl(\.gz)?",
    "tracks": r"\.tracks\.jsonl(\.gz)?",
    "results": r"\.jsonl(\.gz)?",
    "pictures": r"\.(mp4|m4v|mov|mkv|webm|avi|mpe?g|m?ts|wmv|flv|ogv|3gp|gif|h264|(mcap|db3|bag)(\.zstd|\.active)?)",
}

_Files = defaultdict[str, list[Path]]


@dataclass(frozen=True)
class Recording:
    """`pictures` is a video, an image folder or a bag. At least one of it and `tracks` is there."""

    name: str
    labels: Path
    pictures: Path | None
    tracks: Path | None

    def files(self) -> list[Path]:
        return [self.labels, *(file for path in (self.pictures, self.tracks) if path for file in files_of(path))]


def find_recordings(paths: Iterable[str | Path]) -> list[Recording]:
    """Each path is a recording, a labels file, or a folder to search. A recording named twice counts once.

    Naming a recording's tracks file, and not its pictures, leaves the pictures out.
    """
    folders: dict[Path, dict[str, _Files]] = {}
    chosen: dict[Path, tuple[_Files, _Files]] = {}

    def siblings(path: Path) -> _Files:
        if path.parent not in folders:
            folders[path.parent] = _by_name(path.parent)
        return folders[path.parent][_split(path)[0].lower()]

    for given in map(Path, paths):
        if not given.exists():
            raise UserError(f"{given} does not exist; check the path")
        path = Path(os.path.normpath(given.absolute()))
        is_recording = path.is_file() or (files_of(path) and siblings(path)["labels"])
        found = [path] if is_recording else [file for file in path.rglob("*") if _split(file)[1] == "labels"]
        if not found or not siblings(found[0])["labels"]:
            name = _split(path)[0] if is_recording else "NAME"
            raise UserError(f"there are no labels for {given}; put {name}.labels.jsonl beside the recording")
        for file in found:
            _, named = chosen.setdefault(siblings(file)["labels"][0].resolve(), (siblings(file), defaultdict(list)))
            kind = _split(file)[1] or "pictures"
            named[kind] = sorted({*named[kind], file})
    if not chosen:
        return []
    root = Path(os.path.commonpath([beside["labels"][0].parent for beside, _ in chosen.values()]))
    return natsorted((_recording(root, *files) for files in chosen.values()), key=lambda recording: recording.name)


def _split(path: Path) -> tuple[str, str | None]:
    """A path's NAME and kind."""
    if path.name.startswith("."):
        return path.name, None
    if path.is_dir():
        return path.name, "pictures"
    for kind, ending in _KINDS.items():
        if found := re.fullmatch(f"(.+){ending}", path.name, re.IGNORECASE):
            return found[1], kind
    return path.stem, None


def _by_name(folder: Path) -> dict[str, _Files]:
    files: dict[str, _Files] = defaultdict(lambda: defaultdict(list))
    for path in sorted(folder.iterdir()):
        name, kind = _split(path)
        if kind:
            files[name.lower()][kind].append(path)
    return files


def _recording(root: Path, beside: _Files, named: _Files) -> Recording:
    labels = _only(named["labels"] if len(named["labels"]) == 1 else beside["labels"]) or beside["labels"][0]
    named_tracks = named["tracks"] or named["results"]
    pictures = _only(named["pictures"] or ([] if named_tracks else list(filter(files_of, beside["pictures"]))))
    tracks = _only(named_tracks or beside["tracks"] or beside["results"])
    name = _split(labels)[0]
    if pictures is None and tracks is None:
        raise UserError(f"{labels} has no recording; put a video, bag or tracks file named {name} beside it")
    return Recording((labels.parent.relative_to(root) / name).as_posix(), labels, pictures, tracks)


def _only(paths: list[Path]) -> Path | None:
    if len(paths) > 1:
        raise UserError(f"{paths[0]} and {paths[1].name} share a name; give the one to score, or rename the other")
    return paths[0] if paths else None
