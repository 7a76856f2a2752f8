"""Meshes that take long to build, kept in the user's cache."""

import hashlib
import importlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from attention_ros.errors import UserError
from attention_ros.io.whole_file import whole_file
from attention_ros.scene import Array

Arrays = dict[str, Array]


def library(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise UserError(f"rendering needs {name}; run `make setup`, or pip install 'attention_ros[sim]'") from None


def cache_file(recipe: str) -> Path:
    """`recipe` must change whenever what is built from it does."""
    return user_cache_path("attention_ros") / "sim" / f"{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.npz"


def cached(recipe: str, build: Callable[[], Arrays]) -> Arrays:
    """A missing or damaged file is built anew."""
    path = cache_file(recipe)
    try:
        with path.open("rb") as file:
            return dict(np.load(file))
    except (OSError, ValueError, EOFError, BadZipFile):
        arrays = build()
    with whole_file(path) as partial, partial.open("wb") as output:
        np.savez_compressed(output, **arrays)  # type: ignore[arg-type]
    return arrays
