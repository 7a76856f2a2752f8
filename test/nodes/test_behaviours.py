"""The behaviours, fed over DDS by the test."""

import time
from contextlib import contextmanager
from dataclasses import replace

import py_trees
import pytest
from live_ros import CUP, holding_a_cup
from py_trees.common import Status

from attention_ros.behaviours import AttendedToBlackboard, IsAttending, Verdict, WaitForAttention
from attention_ros.messages import topics
from attention_ros.scene import Attention, Objects, Result

MUG = replace(CUP, ids=("3",), labels=("coffee_mug",))


@pytest.fixture
def robot(probe):
    probe.objects, probe.state = probe.publisher(topics.OBJECTS), probe.publisher(topics.STATE)
    yield probe
    py_trees.blackboard.Blackboard.clear()


def ready(robot, behaviour):
    behaviour.setup(node=robot.node)
    robot.until(lambda: robot.objects.get_subscription_count() and robot.state.get_subscription_count())
    return behaviour


def say(robot, attended):
    result = Result(holding_a_cup(), attended, (Attention("1", attended),), "1")
    robot.objects.publish(robot.writer.outputs(result, robot.header())[topics.OBJECTS])


@contextmanager
def saying(robot, attended):
    with robot.repeating(lambda: say(robot, attended), 0.02):
        yield


def ticked(behaviour):
    behaviour.tick_once()
    return behaviour.status, behaviour.verdict


def becomes(robot, behaviour, status, verdict):
    return robot.until(lambda: ticked(behaviour) == (status, verdict))


def test_nothing_is_told_from_cannot_tell_and_stale_data_fails(robot):
    behaviour = ready(robot, IsAttending("mug?", ["Coffee Mug"]))
    assert ticked(behaviour) == (Status.FAILURE, Verdict.CANNOT_TELL)
    with saying(robot, Objects.empty()):
        assert becomes(robot, behaviour, Status.FAILURE, Verdict.NOTHING)
    with saying(robot, MUG):
        assert becomes(robot, behaviour, Status.SUCCESS, Verdict.ATTENDING)
    assert becomes(robot, behaviour, Status.FAILURE, Verdict.CANNOT_TELL)


@pytest.mark.parametrize("narrowed", [{"classes": "book, cup"}, {"person": "2"}, {"min_score": 0.95}])
def test_another_class_person_or_a_weak_answer_does_not_count(robot, narrowed):
    behaviour = ready(robot, IsAttending("narrow", **narrowed))
    with saying(robot, MUG):
        robot.until(lambda: ticked(behaviour)[1] != Verdict.CANNOT_TELL)
    assert (behaviour.status, behaviour.verdict) == (Status.FAILURE, Verdict.NOTHING)


def test_the_time_counts_afresh_after_a_break(robot):
    behaviour = ready(robot, IsAttending("a while", for_s=0.4))
    for _ in range(2):
        began_s = time.monotonic()
        with saying(robot, MUG):
            becomes(robot, behaviour, Status.SUCCESS, Verdict.ATTENDING)
        assert time.monotonic() - began_s >= 0.4
        with saying(robot, Objects.empty()):
            becomes(robot, behaviour, Status.FAILURE, Verdict.NOTHING)


def test_no_input_ends_an_answer_that_is_still_young(robot):
    behaviour = ready(robot, IsAttending("any", max_age_s=1000))
    say(robot, MUG)
    becomes(robot, behaviour, Status.SUCCESS, Verdict.ATTENDING)
    robot.state.publish(robot.writer.text("no_input"))
    assert becomes(robot, behaviour, Status.FAILURE, Verdict.CANNOT_TELL)


def test_an_answer_that_aged_in_the_queue_is_stale(robot):
    behaviour, heard = ready(robot, IsAttending("any", max_age_s=0.2)), robot.hear(topics.OBJECTS)
    robot.until(lambda: robot.objects.get_subscription_count() == 2)
    say(robot, MUG)
    time.sleep(0.6)
    robot.until(lambda: heard)
    assert ticked(behaviour) == (Status.FAILURE, Verdict.CANNOT_TELL)


def test_waiting_runs_while_nothing_is_attended_and_fails_when_it_cannot_tell(robot):
    behaviour = ready(robot, WaitForAttention("wait", "coffee mug"))
    with saying(robot, Objects.empty()):
        assert becomes(robot, behaviour, Status.RUNNING, Verdict.NOTHING)
    with saying(robot, MUG):
        assert becomes(robot, behaviour, Status.SUCCESS, Verdict.ATTENDING)
    assert becomes(robot, behaviour, Status.FAILURE, Verdict.CANNOT_TELL)


def test_the_blackboard_gets_the_object_and_never_keeps_an_old_one(robot):
    behaviour = ready(robot, AttendedToBlackboard("note", key="target", namespace=robot.namespace))
    read = py_trees.blackboard.Blackboard.get
    with saying(robot, MUG):
        becomes(robot, behaviour, Status.SUCCESS, Verdict.ATTENDING)
    assert (read("target").id, read("target").person, read("target").xyxy) == ("3", "1", (400, 230, 440, 280))
    becomes(robot, behaviour, Status.FAILURE, Verdict.CANNOT_TELL)
    assert (read("target"), read("target_verdict")) == (None, Verdict.CANNOT_TELL)
