"""What 3D adds to the attention stage, in CPU ms a frame, on a rendered bag and the true tracks beside it.

python benchmarks/gaze_speed.py BAG...
"""

import sys
import time
from pathlib import Path

import attention_ros  # noqa: F401  (before numpy, so that BLAS has one thread, as in the nodes)

# isort: split
import numpy as np

from attention_ros.attention.stage import AttentionStage
from attention_ros.io.replay import replay
from attention_ros.io.sources import open_source
from attention_ros.settings import AttentionSettings


def main(*bags: str) -> None:
    added_ms: dict[int, list[float]] = {}
    for bag in map(Path, bags):
        stages = [AttentionStage(AttentionSettings(use_depth=use_depth)) for use_depth in (False, True)]
        for frame, observation in replay(open_source(bag), bag.with_suffix(".tracks.jsonl.gz")):
            times_s = [time.process_time()]
            for stage in stages:
                stage.step(observation, frame)
                times_s.append(time.process_time())
            if frame.index:  # the first loads the weights
                added_ms.setdefault(len(observation.people), []).append(1000 * np.diff(times_s, 2)[0])
    for people, values in sorted(added_ms.items()):
        mean_ms, high_ms = np.mean(values), np.percentile(values, 95)
        print(f"{people} in view, {len(values)} frames: mean {mean_ms:.1f} ms, 95% under {high_ms:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
