import pytest

from attention_ros.errors import UserError
from attention_ros.evaluation.recordings import find_recordings

FILES = (
    "a.MP4 a.tracks.jsonl a.labels.jsonl b.v2.tracks.jsonl.gz b.v2.LABELS.jsonl.gz unlabelled.mp4 ._a.labels.jsonl "
    "day2/a/metadata.yaml day2/a/a_0.db3 day2/a.labels.jsonl day2/stills/1.png day2/stills.labels.jsonl"
)


@pytest.fixture
def folder(tmp_path):
    for name in FILES.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def found(*paths):
    return [(each.name, (each.pictures or each.tracks).name) for each in find_recordings(paths)]


def test_a_folder_gives_every_labelled_recording_under_it_with_pictures_before_tracks(folder):
    assert found(folder) == [
        ("a", "a.MP4"),
        ("b.v2", "b.v2.tracks.jsonl.gz"),
        ("day2/a", "a"),
        ("day2/stills", "stills"),
    ]


def test_a_recording_named_in_several_ways_counts_once(folder):
    assert found(*folder.glob("a.*"), folder / "a.MP4") == [("a", "a.MP4")]


def test_a_named_tracks_file_is_used_in_place_of_the_pictures(folder):
    assert found(folder / "a.tracks.jsonl") == [("a", "a.tracks.jsonl")]


def test_a_bags_folder_is_one_recording(folder):
    assert found(folder / "day2" / "a") == [("a", "a")]


def test_two_sets_of_pictures_with_one_name_are_not_guessed_between(folder):
    (folder / "a.mcap").touch()
    with pytest.raises(UserError, match="share a name"):
        found(folder)
    assert found(folder / "a.mcap") == [("a", "a.mcap")]


def test_a_recording_without_labels_or_labels_without_a_recording_are_named(folder):
    with pytest.raises(UserError, match=r"put unlabelled\.labels\.jsonl beside"):
        found(folder / "unlabelled.mp4")
    (folder / "c.labels.jsonl").touch()
    with pytest.raises(UserError, match=r"c\.labels\.jsonl has no recording"):
        found(folder)
