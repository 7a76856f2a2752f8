"""The trained attention weights. `attention_ros/models` links here, so that every kind of install carries them."""

from pathlib import Path

FOLDER = Path(__file__).parent
