import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import BOOK, CUP, hand_at_cup_then_book, objects, records, result, seeded, write

from attention_ros.errors import UserError
from attention_ros.io.tracks import TracksWriter, read_tracks
from attention_ros.scene import Objects, Observation, People, View

PERSON = {"id": 1, "box": [269, 41, 445, 345], "keypoints": {"nose": [307, 93, 0.9], "tail": [1, 2, 3]}}
THING = {"id": "3", "label": "cup", "box": [331, 318, 377, 388], "score": 0.71}
LINE = {"frame": 0, "t": 0.5, "size": [640, 480], "people": [PERSON], "objects": [THING], "weather": "fine"}


def plain(seen):
    there = [part for part in (seen.people, seen.detections) if part is not None]
    parts = [[value if isinstance(value, tuple) else value.tolist() for value in vars(part).values()] for part in there]
    return seen.index, seen.stamp_ns, seen.size, seen.view, parts


def saved(tmp_path, *lines):
    path = tmp_path / "a.tracks.jsonl"
    path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
    return path


def test_a_line_with_unknown_keys_and_missing_keypoints_is_read(tmp_path):
    (seen,) = read_tracks(saved(tmp_path, LINE))
    assert (seen.stamp_ns, seen.size, seen.people.ids) == (500_000_000, (640, 480), ("1",))
    assert seen.people.keypoints[0].tolist() == [[307, 93, 0.9]] + [[0, 0, 0]] * 16
    assert (seen.detections.labels, seen.detections.scores.tolist()) == (("cup",), [0.71])


@seeded
@given(st.integers(0, 99), st.integers(0, 2**62), st.lists(st.text(), max_size=3) | st.none(), st.integers(0, 2))
def test_any_observation_comes_back_exactly(tmp_path, seed, stamp_ns, names, count):
    random = np.random.default_rng(seed).random

    def boxes(number):
        return np.sort(random((number, 4)) * 999)

    people = People(tuple(map(str, range(count))), boxes(count), random(count), random((count, 17, 3)))
    found = None if names is None else Objects(tuple(names), tuple(names), boxes(len(names)), random(len(names)))
    seen = Observation(seed, stamp_ns, (640, 480), people, found, View(*random(3)))
    (back,) = read_tracks(write(TracksWriter(tmp_path / "a.jsonl.gz"), [seen]))
    assert plain(back) == plain(seen)


def test_a_result_lists_its_candidates_but_replays_as_what_the_detector_saw(tmp_path):
    looked = replace(result(0, ("cup", CUP)), candidates=objects(("cup", CUP)))
    not_looked = replace(looked, observation=replace(looked.observation, index=1, detections=None))
    path = write(TracksWriter(tmp_path / "a.jsonl"), [looked, not_looked])
    assert [[thing["label"] for thing in line["objects"]] for line in records(path)] == [["cup"], ["cup"]]
    assert records(path)[0]["people"][0]["attended"] == [{"id": "cup", "label": "cup", "box": CUP, "score": 1}]
    first, second = read_tracks(path)
    assert (first.detections.xyxy.tolist(), second.detections) == ([CUP, BOOK], None)


def test_gzipped_files_of_the_same_tracks_have_the_same_bytes(tmp_path):
    one, other = (write(TracksWriter(tmp_path / f"{name}.jsonl.gz"), hand_at_cup_then_book()) for name in "ab")
    assert one.read_bytes() == other.read_bytes()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"frame": 1, "t"', "Invalid JSON"),
        ([1, 2], "object"),
        (LINE | {"t": float("nan")}, "t: "),
        (LINE | {"objects": [THING | {"box": [331, 318, 46, 70]}]}, "objects.0.box.*x1, y1, x2, y2"),
        (LINE | {"people": [PERSON, PERSON]}, "same id"),
        (LINE | {"people": [PERSON] * 300}, "at most 64"),
        (LINE | {"objects": [THING] * 5000}, "at most 1000"),
        ("x" * 3_000_000, "one record a line"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_named_by_file_and_line(tmp_path, line, words):
    with pytest.raises(UserError, match=f"a.tracks.jsonl, line 3: .*{words}"):
        list(read_tracks(saved(tmp_path, LINE, "", line)))


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.jsonl.gz", gzip.compress(json.dumps(LINE).encode())[:-9], "not a whole gzip file"),
        ("a.jsonl", json.dumps(LINE).encode("utf-16"), "not UTF-8"),
        ("a.jsonl", b'{"format": "attention_ros.labels", "version": 1}', "holds 'attention_ros.labels'"),
        ("a.jsonl", b'{"format": "attention_ros.tracks", "version": 2}', "version 2"),
    ],
    ids=range(4),
)
def test_a_file_of_another_kind_is_refused_with_the_cause(tmp_path, name, data, words):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=words):
        list(read_tracks(tmp_path / name))


@seeded
@given(st.integers(0, 300), st.text(max_size=4))
def test_a_mistyped_line_is_read_or_refused_and_never_crashes(tmp_path, place, typed):
    text = json.dumps(LINE)
    try:
        assert len(list(read_tracks(saved(tmp_path, text[:place] + typed + text[place + 1 :])))) == 1
    except UserError as error:
        assert "line" in str(error)
