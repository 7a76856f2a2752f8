import pytest

from attention_ros.errors import UserError
from attention_ros.sim.episode import generate
from attention_ros.sim.render.prepare import prepare_meshes
from attention_ros.sim.render.renderer import open_context
from attention_ros.sim.truth import observe


@pytest.fixture(scope="session")
def episodes():
    return [generate(5, number, fps=15) for number in range(40)]


@pytest.fixture(scope="session")
def truths(episodes):
    return [observe(episode) for episode in episodes]


@pytest.fixture(scope="session")
def can_render():
    try:
        prepare_meshes()
        open_context().release()
    except UserError as error:
        pytest.skip(str(error))
