import os
from pathlib import Path

import pytest

import attention_ros  # noqa: F401  (switches telemetry off before any test imports a library)

ROOT = Path(__file__).resolve().parent.parent

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ.setdefault("ATTENTION_ROS_MODELS", str(ROOT / ".venv" / "weights"))


@pytest.fixture(scope="session")
def shared_data():
    """Real recordings that may not be shipped; tests that need them skip where they are absent."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the research data is not beside this checkout")
    return folder
