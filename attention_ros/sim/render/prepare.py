"""Builds ahead of time every mesh that rendering can ask for."""

from attention_ros.sim.catalogue import kinds
from attention_ros.sim.render import furniture
from attention_ros.sim.render.bodies import bodies


def prepare_meshes() -> None:
    """Fills the cache, so that no later run has to wait for it."""
    for kind in kinds().values():
        for model in kind.models:
            furniture.mesh(model.mesh)
    bodies()


