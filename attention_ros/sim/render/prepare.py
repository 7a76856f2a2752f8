"""Builds ahead of time every mesh that rendering can ask for."""

from attention_ros.sim.catalogue import meshes
from attention_ros.sim.render import furniture
from attention_ros.sim.render.bodies import bodies


def prepare_meshes() -> None:
    """Fills the cache, so that no later run has to wait for it."""
    for name in meshes():
        furniture.mesh(name)
    bodies()
