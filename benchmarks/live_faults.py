"""Kills each node in turn, and times what a consumer sees.

    python benchmarks/live_faults.py [--clip FILE] [--rounds N]

`noticed_s` is from the kill until the state is `no_input` or the newest answer is as old as the behaviours allow.
"""

import json
import time
from pathlib import Path

import typer
from live_graph import DEMO_CLIP, watched

from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.nodes.graph import NODES
from attention_ros.nodes.listener import MAX_AGE_S

WATCH_S = 8


def after_killing(graph, kind, answers, states):
    killed_s = time.time()
    graph.nodes()[kind].kill()
    graph.spin(WATCH_S)
    since = [row for row in answers if row[0] > killed_s]
    times_s = [max(at_s for at_s, _ in answers if at_s <= killed_s), *(at_s for at_s, _ in since), time.time()]
    gap = max(range(len(times_s) - 1), key=lambda place: times_s[place + 1] - times_s[place])
    said_s = [at_s for at_s, state in states if at_s > killed_s and state == topics.NO_INPUT]
    return {
        "noticed_s": min([times_s[gap] + MAX_AGE_S, *said_s]) - killed_s,
        "no_input_s": said_s[0] - killed_s if said_s else None,
        "back_s": times_s[gap + 1] - killed_s if gap < len(since) else None,
        "oldest_answer_s": max((at_s - stamp_ns / 1e9 for at_s, stamp_ns in since), default=None),
    }


def main(clip: Path = DEMO_CLIP, rounds: int = 3) -> None:
    with watched(clip, "--loop") as graph:
        answers = graph.record(topics.OBJECTS, lambda message, _: stamp_of(message))
        states = graph.record(topics.STATE, lambda message, _: message.data)
        for kind in list(NODES) * rounds:
            wanted = len(answers) + 20
            graph.until(lambda wanted=wanted: len(answers) >= wanted)
            figures = after_killing(graph, kind, answers, states)
            print(kind, json.dumps({name: value and round(value, 2) for name, value in figures.items()}), flush=True)


if __name__ == "__main__":
    typer.run(main)
