from contextlib import closing

import pytest
from live_ros import Probe


@pytest.fixture
def probe():
    with closing(Probe()) as probe:
        yield probe


@pytest.fixture(scope="module")
def shared_probe():
    """For a graph that several tests of one file use, since starting one takes seconds."""
    with closing(Probe()) as probe:
        yield probe
