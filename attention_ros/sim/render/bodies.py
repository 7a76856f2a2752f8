"""Exports bodies from the Anny model, so that rendering needs neither it nor torch."""

import os
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from functools import cache
from tempfile import TemporaryDirectory

import numpy as np

from attention_ros.scene import Array
from attention_ros.sim.body import BUILDS
from attention_ros.sim.render.cache import Arrays, cached, library
from attention_ros.sim.space import length


@cache
def bodies() -> Arrays:
    """Each of BUILDS at rest, 1.7 m tall and facing x.

    `skins`, `clothed` and their `normals` and `clothed_normals` are (builds, V, 3), `joints` (builds, bones, 3)
    and `weights` (V, bones); `bones` has the names.
    """
    return cached(f"bodies 3 {BUILDS}", _export)


def _export() -> Arrays:
    print("Building the bodies, which takes about a minute and is done once.", file=sys.stderr)
    # Anny's own cache is some 800 MB and is needed only this once.
    with TemporaryDirectory() as scratch, redirect_stdout(None):
        os.environ.setdefault("ANNY_CACHE_DIR", scratch)
        model = library("anny").Anny(skinning_method="lbs", phenotype_blendshapes="original")
        shapes = [model(phenotype_kwargs=asdict(build)) for build in BUILDS]
    skins, joints = (
        np.concatenate([shape[key].detach().numpy() for shape in shapes])[..., [1, 0, 2]] * (-1, 1, 1)
        for key in ("rest_vertices", "rest_bone_heads")
    )
    scales = 1.7 / np.ptp(skins[..., 2], axis=1)[:, None, None]
    skins, joints, faces = skins * scales, joints * scales, model.faces.numpy()
    weights = np.zeros((skins.shape[1], len(model.bone_labels)))
    rows = np.arange(len(weights))[:, None]
    np.add.at(weights, (rows, model.vertex_bone_indices.numpy()), model.vertex_bone_weights.numpy())
    on_trunk = weights[:, [name.startswith(("spine", "pelvis", "root")) for name in model.bone_labels]].sum(axis=1)
    clothed = np.array([_smooth(skin, faces, 0.015 + 0.025 * on_trunk) for skin in skins])
    normals = [library("trimesh").Trimesh(skin, faces, process=False).vertex_normals for skin in (*skins, *clothed)]
    shaped = {"skins": skins, "clothed": clothed, "joints": joints, "weights": weights}
    shaped |= {"normals": np.array(normals[: len(skins)]), "clothed_normals": np.array(normals[len(skins) :])}
    return {name: array.astype("f4") for name, array in shaped.items()} | {
        "faces": faces.astype("i4"),
        "bones": np.array(model.bone_labels),
    }


def _smooth(vertices: Array, faces: Array, over_m: Array, steps: int = 500) -> Array:
    """Cloth does not follow every fold of the skin. Steps are shorter where the mesh is coarse, to blur evenly."""
    edges = library("trimesh").Trimesh(vertices, faces, process=False).edges_sparse
    links, counts = edges.tocsr().astype(float), np.bincount(edges.row)
    spacing_m = np.bincount(edges.row, length(vertices[edges.row] - vertices[edges.col])) / counts
    rates = np.minimum(2 * (over_m / spacing_m) ** 2 / steps, 0.9)[:, None]
    for _ in range(steps):
        vertices = vertices + rates * (links @ vertices / counts[:, None] - vertices)
    return vertices
