"""Reads the meshes of Sweet Home 3D's furniture libraries."""

import io
import re
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZipFile

import numpy as np

from attention_ros.errors import UserError
from attention_ros.scene import Array
from attention_ros.sim.render.cache import Arrays, cached, library
from attention_ros.sim.space import dot

LIBRARIES = Path("/usr/share/sweethome3d/furniture")
_TEXTURE_PX = 256


@cache
def mesh(name: str) -> Arrays:
    """A mesh in the cube from (-0.5, -0.5, 0) to (0.5, 0.5, 1), with its front towards x.

    `vertices` (V, 11) holds position, normal, texture coordinates and colour. `faces` (F, 3) come in runs that end at
    `ends`, each with one of `textures`, the first of which is plain white.
    """
    return cached(f"furniture 3 {name}", lambda: _convert(_parts(name)))


def _archive(name: str) -> ZipFile:
    path = LIBRARIES / f"{name.split('/')[0]}.sh3f"
    if not path.is_file():
        raise UserError(f"rendering needs {path}; run `sudo apt install sweethome3d-furniture`")
    return ZipFile(path)


@cache
def _listing(library_name: str) -> str:
    with _archive(library_name) as archive:
        return archive.read("PluginFurnitureCatalog.properties").decode("unicode_escape").replace("\r", "")


def entry(name: str) -> dict[str, str]:
    """What the library says of a mesh, such as its `name` and `creator`."""
    text = _listing(name.split("/")[0])
    number = re.findall(rf"^id#(\d+)=.*#{re.escape(name.split('/')[1])}$", text, re.MULTILINE)[0]
    return dict(re.findall(rf"^(\w+)#{number}=(.*)$", text, re.MULTILINE))


def _parts(name: str) -> list[Any]:
    trimesh = library("trimesh")
    if name == "ball":
        return [trimesh.creation.icosphere(2)]
    described = entry(name)
    path = PurePosixPath(described["model"].lstrip("/"))
    with _archive(name) as archive:
        beside = {PurePosixPath(n).name: archive.read(n) for n in archive.namelist() if n.startswith(f"{path.parent}/")}
    scene = trimesh.load_scene(io.BytesIO(beside[path.name]), "obj", resolver=trimesh.resolvers.ZipResolver(beside))
    upright = np.eye(4)
    upright[:3, :3] = np.array(described.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), float).reshape(3, 3)
    return [part.apply_transform(upright) for part in scene.geometry.values() if len(getattr(part, "faces", ()))]


def _creased(part: Any) -> tuple[Array, Array, Array]:
    """Splits vertices so that large flat faces are shaded flat. Gives their old numbers, normals and the new faces."""
    smooth, flat = part.vertex_normals[part.faces], part.face_normals[:, None]
    large = (part.area_faces > min(0.002 * part.area, 1.5 * part.area_faces.mean()))[:, None, None]
    normals = np.where(large & (dot(smooth, flat) < 0.97), flat, smooth).reshape(-1, 3).round(2)
    rows, faces = np.unique(np.column_stack([part.faces.ravel(), normals]), axis=0, return_inverse=True)
    return rows[:, 0].astype(int), rows[:, 1:], faces.reshape(-1, 3)


def _convert(parts: list[Any]) -> Arrays:
    textures = [np.full((_TEXTURE_PX, _TEXTURE_PX, 3), 255, np.uint8)]
    runs: list[list[Array]] = [[]]
    vertices: list[Array] = []
    for part in parts:
        material, uv = getattr(part.visual, "material", None), getattr(part.visual, "uv", None)
        colour = np.ones(3) if material is None else material.diffuse[:3] / 255
        corners, normals, faces = _creased(part)
        faces += sum(map(len, vertices))
        if material is not None and material.image is not None and uv is not None:
            textures.append(np.asarray(material.image.convert("RGB").resize((_TEXTURE_PX, _TEXTURE_PX)))[::-1])
            runs.append([faces])
            colour = np.ones(3)
        else:
            runs[0].append(faces)
            uv = np.zeros((len(part.vertices), 2))
        forward_left_up = [2, 0, 1]
        columns = part.vertices[corners][:, forward_left_up], normals[:, forward_left_up], uv[corners]
        vertices.append(np.column_stack([*columns, np.tile(colour, (len(corners), 1))]))
    joined = np.concatenate(vertices)
    low, size = joined[:, :3].min(axis=0), np.maximum(np.ptp(joined[:, :3], axis=0), 1e-6)
    joined[:, :3] = (joined[:, :3] - low) / size - (0.5, 0.5, 0)
    joined[:, 3:6] *= size / size.max()
    return {
        "vertices": joined.astype("f4"),
        "faces": np.concatenate([faces for run in runs for faces in run]).astype("i4"),
        "ends": np.cumsum([sum(map(len, run)) for run in runs]),
        "textures": np.array(textures),
    }
