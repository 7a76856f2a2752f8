"""Opens whatever a user names as a source of pictures."""

from pathlib import Path

from attention_ros.errors import UserError
from attention_ros.io.bags import bag_files
from attention_ros.io.camera import CameraSource
from attention_ros.io.image_folder import ImageFolderSource, pictures_in
from attention_ros.io.source import Source
from attention_ros.io.video import VideoSource, is_url, without_secrets


def open_source(source: str | Path, topic: str | None = None, depth: bool = True) -> Source:
    """Opens a video, an image folder, a bag, a camera (index or device) or a stream URL.

    `topic` names a bag's colour topic. With `depth` off, a bag's depth is not read, which saves decoding it.
    """
    text, path = str(source), Path(source).expanduser()
    if not is_url(text) and bag_files(path):
        from attention_ros.io.bag_source import BagSource  # their libraries are slow to load
        from attention_ros.io.bags.reader import Bag

        return BagSource(Bag(path), topic, depth)
    if topic:
        raise UserError(f"{without_secrets(text)} is not a bag, so it has no topic {topic}; leave the topic out")
    if is_url(text):
        return VideoSource(text)
    if not text:
        raise UserError("the source is empty; name a video, a bag, a folder of pictures, a camera or a stream URL")
    if text.isdecimal() and not path.exists():
        return CameraSource(int(text))
    if path.is_char_device() or text.startswith("/dev/video"):
        return CameraSource(path)
    if not path.exists():
        raise UserError(f"{path} does not exist; check the path")
    return ImageFolderSource(path) if path.is_dir() else VideoSource(path)


def files_of(source: str | Path) -> list[Path]:
    """The files that a source is read from; none for a camera or a stream."""
    if is_url(str(source)):
        return []
    path = Path(source).expanduser()
    if path.is_dir():
        return bag_files(path) or pictures_in(path)
    return [path] if path.is_file() else []
