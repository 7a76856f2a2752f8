import pytest
from made_up import BOOK, CUP, STEP_NS, image, label, picture, result, write

from attention_ros.errors import UserError
from attention_ros.evaluation.evaluate import evaluate
from attention_ros.evaluation.recordings import find_recordings
from attention_ros.evaluation.report import render_report
from attention_ros.io.bag_writer import BagWriter
from attention_ros.io.labels import LabelsWriter
from attention_ros.messages import topics

START_NS = 1_700_000_000 * 10**9


def robots_bag(tmp_path, answered, order=range(12), images=True, restamp_ns=0, namespace=""):
    """The person uses the cup until frame 5, then the book. Right answers are recorded two pictures late."""
    truth = [("cup", CUP)] * 6 + [("book", BOOK)] * 6
    write(LabelsWriter(tmp_path / "a.labels.jsonl"), [label(i, "use", thing) for i, thing in enumerate(truth)])
    stamps = [START_NS + step * STEP_NS for step in order]
    with BagWriter(tmp_path / "a.mcap") as bag:
        for index in range(14):
            if images and index < 12:
                bag.write("/head/image", image(picture(), stamp_ns=stamps[index]), 0)
            if (late := index - 2) in answered:
                answer, header = result(late, truth[late]), bag.messages.header(stamps[late] + restamp_ns, "camera")
                both = [
                    (topics.PEOPLE, bag.messages.people(answer.observation, header)),
                    (topics.OBJECTS, bag.messages.outputs(answer, header)[topics.OBJECTS]),
                ]
                for topic, message in both[:: 1 if late % 2 else -1]:
                    bag.write(f"{namespace}/{topic.name}", message, 0)
    return find_recordings([tmp_path])


def outcomes(recordings):
    return [verdict.outcome.value for verdict in evaluate(recordings).judgements["published"][0].verdicts]


@pytest.mark.parametrize("options", [{}, {"namespace": "/robot1"}, {"order": [*range(6), *range(6)]}])
def test_late_answers_are_matched_to_their_frames_by_stamp(tmp_path, options):
    assert outcomes(robots_bag(tmp_path, range(12), **options)) == ["right"] * 12


def test_on_skipped_frames_the_latest_answer_stands_for_half_a_second(tmp_path):
    expected = ["no output"] * 2 + ["right"] * 4 + ["wrong choice"] * 4 + ["no output"] * 2
    assert outcomes(robots_bag(tmp_path, [2, 4])) == expected


def test_without_recorded_detections_candidate_recall_is_unknown(tmp_path):
    summary = evaluate(robots_bag(tmp_path, range(12))).summaries["published"]
    assert summary.overall["candidate_recall"].value is None


def test_a_bag_without_pictures_is_numbered_by_its_people_messages_with_a_warning(tmp_path, caplog):
    evaluation = evaluate(robots_bag(tmp_path, range(11), images=False))
    assert evaluation.summaries["published"].overall["accuracy"].value == 11 / 12
    assert "has no pictures" in caplog.text
    assert render_report(evaluation).count("<figure>") == 1


def test_answers_stamped_by_another_clock_are_refused(tmp_path):
    with pytest.raises(UserError, match="record the image topic that the nodes used"):
        outcomes(robots_bag(tmp_path, range(12), restamp_ns=7))


def test_asking_for_published_answers_where_there_are_none_names_the_topics(tmp_path):
    with pytest.raises(UserError, match="lacks /attention/objects"):
        evaluate(robots_bag(tmp_path, []), ["published"])
