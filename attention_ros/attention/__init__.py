"""From people and detections to the attended object."""
