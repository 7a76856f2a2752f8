"""ROS 1 and ROS 2 bags, read with no ROS installed. `reader.Bag` is the way in; this file only recognises them."""

import re
from pathlib import Path

from natsort import natsorted

_PART = re.compile(r"(?P<name>[^.].*)\.(?P<storage>mcap|db3|bag)(\.zstd|\.active)?", re.IGNORECASE)


def storage_of(path: Path) -> str | None:
    """`mcap`, `db3` or `bag`, by the file's name."""
    found = _PART.fullmatch(path.name)
    return found["storage"].lower() if found else None


def bag_files(path: Path) -> list[Path]:
    """The parts of the bag at `path` in order, or nothing if it is not a bag.

    A recorder that loses power leaves no `metadata.yaml`, so a folder of `NAME_0`, `NAME_1`... is a bag too.
    """
    if not path.is_dir():
        return [path] if storage_of(path) and path.is_file() else []
    # Playing a compressed bag leaves an unpacked copy of each part beside it; the compressed one sorts last and wins.
    parts = {found["name"]: file for file in sorted(path.iterdir()) if (found := _PART.fullmatch(file.name))}
    names = natsorted(parts)
    numbered = names == [f"{names[0].removesuffix('_0')}_{number}" for number in range(len(names))]
    return [parts[name] for name in names] if numbered or (path / "metadata.yaml").exists() else []
