"""Finding, downloading, exporting and caching the pretrained networks."""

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

from attention_ros import clock, geometry, models
from attention_ros.errors import UserError
from attention_ros.hashing import sha256
from attention_ros.runtime import uses_cuda
from attention_ros.settings import DetectorSettings, RuntimeSettings, Settings

RELEASE_URL = "https://github.com/ultralytics/assets/releases/download/v8.4.0"
BACKBONE = "dinov2-small"
BACKBONE_URL = "https://huggingface.co/facebook/dinov2-small/resolve/main/model.safetensors"
INT8, COARSE = "int8", "coarse"
_TIMEOUT_S = 10
_SUFFIXES = (".onnx", ".pt", ".safetensors")
_log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return user_cache_path("attention_ros") / "weights"


def search_folders(settings: RuntimeSettings) -> list[Path]:
    named = [Path(name).expanduser() for name in (settings.models, os.environ.get("ATTENTION_ROS_MODELS")) if name]
    if settings.models and not named[0].is_dir():
        raise UserError(f"the weights folder {settings.models} does not exist; create it or name another")
    return [*named, cache_folder()]


def find(name: str, settings: RuntimeSettings) -> Path | None:
    """The file that `name` stands for, or None where it would have to be downloaded."""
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
    path = obtain(name, settings)
    saving = _saving(name, settings)
    return path if path.suffix.lower() == ".onnx" and saving != INT8 else _exported(path, saving)


def _saving(name: str, settings: RuntimeSettings) -> str:
    """Only these two are known to keep their accuracy. A file named with its suffix runs as it is."""
    return "" if uses_cuda(settings.device) else {"yolo11n": INT8, "yolo11n-pose": COARSE}.get(name, "")


def needed(settings: Settings) -> list[str]:
    """The names of the pretrained networks that perception runs."""
    return [settings.pose_weights, settings.detector_weights, *[BACKBONE] * settings.held_objects]


def held_head(settings: DetectorSettings) -> Path:
    return Path(settings.held_weights).expanduser() if settings.held_weights else models.FOLDER / "held.onnx"


def fingerprint(settings: Settings) -> str:
    """Changes whenever the weights or the code that perception runs do."""
    files = [obtain(name, settings) for name in needed(settings)] + [held_head(settings)] * settings.held_objects
    files += [*sorted(Path(__file__).parent.glob("*.py")), Path(clock.__file__), Path(geometry.__file__)]
    return _digest(files, *(_saving(name, settings) for name in needed(settings)))


def _digest(files: list[Path], *choices: str) -> str:
    return hashlib.sha256(repr([*map(sha256, files), *choices]).encode()).hexdigest()


def obtain(name: str, settings: RuntimeSettings) -> Path:
    """The file for `name`, downloaded first where it is not found."""
    if found := find(name, settings):
        return found
    if name == BACKBONE:
        return _download(f"{name}.safetensors", BACKBONE_URL, "Apache-2.0")
    file_name = name.removesuffix(".onnx").removesuffix(".pt") + ".pt"
    return _download(file_name, f"{RELEASE_URL}/{file_name}", "AGPL-3.0")


def _download(file_name: str, url: str, licence: str) -> Path:
    target = cache_folder() / file_name
    with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if not target.exists():
            try:
                with urllib.request.urlopen(url, timeout=_TIMEOUT_S) as response:
                    _log.warning("Downloading %s (%s) to %s. This happens once.", url, licence, target)
                    Path(scratch, file_name).write_bytes(response.read())
            except (OSError, http.client.HTTPException) as error:
                raise UserError(
                    f"weights {file_name} were not found and could not be downloaded ({error}); "
                    f"fetch {url} on another machine and save it as {target}, or name its folder with --models"
                ) from None
            Path(scratch, file_name).replace(target)
    return target


def _exported(checkpoint: Path, saving: str) -> Path:
    """Exports in a child process, so that torch's memory and Ultralytics' side effects stay out of this one."""
    made_from = [checkpoint, *map(Path(__file__).with_name, ("export.py", "quantise.py", "patches.py"))]
    target = cache_folder() / "exported" / f"{checkpoint.stem}-{_digest(made_from, saving)[:16]}.onnx"
    if target.exists():
        return target
    with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if not target.exists():
            _log.warning("Exporting %s to ONNX. This happens once.", checkpoint)
            copy = Path(shutil.copyfile(checkpoint, Path(scratch, f"model{checkpoint.suffix.lower()}")))
            child = subprocess.run(
                [sys.executable, "-m", "attention_ros.perception.export", str(copy), saving],
                env={**os.environ, "YOLO_CONFIG_DIR": scratch},
                capture_output=True,
                text=True,
                check=False,
            )
            if child.returncode:
                cause = (child.stderr.strip().splitlines() or ["no message"])[-1][:200]
                raise UserError(f"{checkpoint} could not be exported ({cause}); delete it and get it again")
            copy.with_suffix(".onnx").replace(target)
    return target
