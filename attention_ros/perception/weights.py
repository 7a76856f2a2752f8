"""Finding, downloading, exporting and caching YOLO weights."""

import hashlib
import http.client
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from attention_ros import clock, geometry
from attention_ros.errors import UserError
from attention_ros.settings import RuntimeSettings, Settings

RELEASE_URL = "https://github.com/ultralytics/assets/releases/download/v8.4.0"
_TIMEOUT_S = 10
_SUFFIXES = (".onnx", ".pt")
_log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return user_cache_path("attention_ros") / "weights"


def search_folders(settings: RuntimeSettings) -> list[Path]:
    named = [Path(name).expanduser() for name in (settings.models, os.environ.get("ATTENTION_ROS_MODELS")) if name]
    if settings.models and not named[0].is_dir():
        raise UserError(f"the weights folder {settings.models} does not exist; create it or name another")
    return [*named, cache_folder()]


def find(name: str, settings: RuntimeSettings) -> Path | None:
    """The .pt or .onnx file that `name` stands for, or None where it would have to be downloaded."""
    given = Path(name).expanduser()
    if given.suffix.lower() in _SUFFIXES:
        places = [given, *(folder / given for folder in search_folders(settings))]
    else:
        places = [folder / (name + suffix) for folder in search_folders(settings) for suffix in _SUFFIXES]
    found = next((place for place in places if place.is_file()), None)
    if found is None and given.name != name:
        raise UserError(f"there are no weights at {name}; give a .pt or .onnx file, or a name such as yolo11n")
    return found


def onnx_file(name: str, settings: RuntimeSettings) -> Path:
    """The ONNX file for `name`, downloaded and exported first where that is needed."""
    path = _obtain(name, settings)
    return path if path.suffix.lower() == ".onnx" else _exported(path)


def fingerprint(settings: Settings) -> str:
    """Changes whenever the weights or the code that perception runs do."""
    files = [_obtain(name, settings) for name in (settings.pose_weights, settings.detector_weights)]
    files += [*sorted(Path(__file__).parent.glob("*.py")), Path(clock.__file__), Path(geometry.__file__)]
    return hashlib.sha256("".join(map(sha256, files)).encode()).hexdigest()


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _obtain(name: str, settings: RuntimeSettings) -> Path:
    return find(name, settings) or _download(name.removesuffix(".onnx").removesuffix(".pt") + ".pt")


def _download(file_name: str) -> Path:
    target, url = cache_folder() / file_name, f"{RELEASE_URL}/{file_name}"
    with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if not target.exists():
            _log.warning("Downloading %s (AGPL-3.0) to %s. This happens once.", url, target)
            try:
                with urllib.request.urlopen(url, timeout=_TIMEOUT_S) as response:
                    Path(scratch, file_name).write_bytes(response.read())
            except (OSError, http.client.HTTPException) as error:
                raise UserError(
                    f"weights {file_name} were not found and could not be downloaded ({error}); "
                    f"fetch {url} on another machine and put it in {target.parent}, or name its folder with --models"
                ) from None
            Path(scratch, file_name).replace(target)
    return target


def _exported(checkpoint: Path) -> Path:
    """Exports in a child process, so that torch's memory and Ultralytics' side effects stay out of this one."""
    target = cache_folder() / "exported" / f"{checkpoint.stem}-{sha256(checkpoint)[:16]}.onnx"
    if target.exists():
        return target
    with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if not target.exists():
            _log.warning("Exporting %s to ONNX. This happens once.", checkpoint)
            copy = Path(shutil.copyfile(checkpoint, Path(scratch, "weights.pt")))
            child = subprocess.run(
                [sys.executable, "-m", "attention_ros.perception.export", str(copy)],
                env={**os.environ, "YOLO_CONFIG_DIR": scratch},
                capture_output=True,
                text=True,
                check=False,
            )
            if child.returncode:
                cause = (child.stderr.strip().splitlines() or ["no message"])[-1][:200]
                raise UserError(f"{checkpoint} could not be exported ({cause}); replace it with Ultralytics weights")
            copy.with_suffix(".onnx").replace(target)
    return target
