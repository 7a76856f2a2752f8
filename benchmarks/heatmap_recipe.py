"""Trains the first paper's networks: `python benchmarks/heatmap_recipe.py DATA WORK [NAME...]`.

DATA and WORK are those of attention_recipe.py. A file that is there is skipped, and a killed training goes on.
It ends with `heatmap.onnx`, which is shipped, and what heatmap_tables.py compares it with.
"""

import subprocess
import sys

from attention_recipe import Recipe

BOTH = "rendered-stills rendered-stills rendered-train"
STILLS = f"heatmap {BOTH} --from-scratch --no-conv3d"
CUES = {
    "image": "--no-skeleton --no-task-branch",
    "image+task": "--no-skeleton",
    "image+skeleton": "--no-task-branch",
    "image+skeleton+task": "",
}
TRAININGS = {
    "warm": f"{STILLS} --balance 1 --updates 1000",
    "stills": f"heatmap {BOTH} --start warm.onnx --balance 0.15 --updates 1700 --learning-rate 1e-3",
    "heatmap": "heatmap rendered-train --start stills.onnx --conv3d --batch 8 --updates 250 --learning-rate 5e-5",
    "bincls": f"bincls {BOTH} --updates 400",
    **{name: f"{STILLS} --balance 0.15 --updates 150 {switches}" for name, switches in CUES.items()},
}


def trained(recipe, name):
    path = recipe.work / f"{name}.onnx"
    if not path.exists():
        for kind in ("rendered-stills", "rendered-train", "rendered-validation"):
            recipe.recordings(kind)
        arguments = f"{TRAININGS[name]} --quick --validation rendered-validation --out {path.name}".split()
        subprocess.run([sys.executable, "-m", "attention_ros", "train", *arguments], cwd=recipe.work, check=True)
    return path


if __name__ == "__main__":
    for each in sys.argv[3:] or TRAININGS:
        trained(Recipe(*sys.argv[1:3]), each)
