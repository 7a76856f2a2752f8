import pytest
from made_up import BOOK, CUP, PERSON, attention_ros

from attention_ros.errors import UserError
from attention_ros.io.cvat import read_cvat
from attention_ros.io.labels import read_labels


def box(frame, xyxy, outside=0, rotation=0, **attributes):
    corners = 'xtl="{}" ytl="{}" xbr="{}" ybr="{}"'.format(*xyxy)
    inside = "".join(f'<attribute name="{name}">{value}</attribute>' for name, value in attributes.items())
    return f'<box frame="{frame}" outside="{outside}" occluded="0" rotation="{rotation}" {corners}>{inside}</box>'


def export(tmp_path, *tracks):
    body = "".join(
        f'<track id="{n}" label="{name}">{"".join(boxes)}</track>' for n, (name, *boxes) in enumerate(tracks)
    )
    path = tmp_path / "annotations.xml"
    path.write_text(f'<?xml version="1.0" encoding="utf-8"?>\r\n<annotations>{body}</annotations>', "utf-8-sig")
    return path


def gist(labels):
    return [(x.frame, x.person_xyxy is not None and x.person_xyxy.tolist(), x.phase, x.attended.labels) for x in labels]


def test_the_command_turns_attended_tracks_into_labels(tmp_path):
    person = ("Person", *(box(frame, PERSON, outside=int(frame == 3), task="tea") for frame in range(4)))
    states = [{"attended": "false"}, {"Attended": "Reach"}, {"attended": "true"}, {"attended": "false"}]
    cup = ("cup", *(box(frame, CUP, **state) for frame, state in enumerate(states)), box(4, CUP, 1, attended="true"))
    out = tmp_path / "a.labels.jsonl"
    assert attention_ros("import-cvat", export(tmp_path, person, cup), "--out", out).returncode == 0
    labels = read_labels(out)
    assert gist(labels) == [
        (0, PERSON, "none", ()),
        (1, PERSON, "reach", ("cup",)),
        (2, PERSON, "use", ("cup",)),
        (3, False, "none", ()),
    ]
    assert (labels[1].attended.xyxy.tolist(), labels[1].task) == ([CUP], "tea")


def test_among_several_people_an_object_goes_to_the_one_it_names_or_else_the_nearest(tmp_path, caplog):
    left = [0, 0, 30, 200]
    people = ("person", box(0, PERSON, name="Ann")), ("person", box(0, left, name="Bo"))
    cup, book = (
        ("cup", box(0, CUP, attended="true", phase="approach", person="bo")),
        ("book", box(0, CUP, attended="use")),
    )
    labels = read_cvat(export(tmp_path, *people, cup, book))
    assert gist(labels) == [(0, PERSON, "use", ("book",)), (0, left, "approach", ("cup",))]
    assert "track 3 names none of the people" in caplog.text


def test_with_no_person_track_the_label_covers_whoever_is_in_view(tmp_path, caplog):
    (label,) = read_cvat(export(tmp_path, ("book", box(0, [0, 10, 40, 30], rotation=90, attended="true"))))
    assert label.person_xyxy[2] > 8000 and "largest person" in caplog.text
    assert label.attended.xyxy.tolist() == [[10, 0, 30, 40]]


@pytest.mark.parametrize(
    ("tracks", "words"),
    [
        ([], "CVAT for video"),
        ([("book", "<box")], "not XML"),
        ([("book", box(0, BOOK))], "attribute named attended"),
        ([("book", box(7, BOOK, attended="maybe"))], "track 0, frame 7: attended is 'maybe'"),
        ([("book", box(7, [1, 2, "nan", 4], attended="true"))], "track 0, frame 7: a corner"),
    ],
)
def test_an_export_that_cannot_give_labels_is_refused_with_the_cause(tmp_path, tracks, words):
    with pytest.raises(UserError, match=words):
        read_cvat(export(tmp_path, *tracks))
