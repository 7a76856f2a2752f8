"""A folder of pictures, read as a video."""

from collections.abc import Iterator
from pathlib import Path

from natsort import natsorted, ns

from attention_ros.errors import UserError
from attention_ros.io.encodings import BadImage, decode_file
from attention_ros.io.source import Source
from attention_ros.scene import Frame

RATE_HZ = 30
SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm")


def pictures_in(folder: Path) -> list[Path]:
    """In natural order, 2 before 10, without hidden files and other strays."""
    files = (file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES and not file.name.startswith("."))
    return natsorted(sorted(filter(Path.is_file, files)), key=lambda file: file.stem, alg=ns.IGNORECASE)


class ImageFolderSource(Source):
    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder))
        self._files = pictures_in(folder)
        if not self._files:
            raise UserError(f"{folder} is neither a bag nor a folder of pictures; name one recording inside it")
        self.frame_count = len(self._files)

    def _read(self) -> Iterator[Frame | BadImage]:
        for index, file in enumerate(self._files):
            try:
                yield Frame(index, round(index * 1e9 / RATE_HZ), decode_file(file.read_bytes()))
            except BadImage as error:
                yield BadImage(error.cause, f"{file.name}, {error}")
