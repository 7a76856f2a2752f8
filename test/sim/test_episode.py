import numpy as np
import pytest

from attention_ros.sim.episode import generate
from attention_ros.sim.layouts import LAYOUTS
from attention_ros.sim.space import length
from attention_ros.sim.tasks import repertoire


@pytest.mark.parametrize("task", repertoire().tasks)
def test_every_task_is_acted_out_and_only_idle_ones_attend_to_nothing(task):
    activities = [one for one in generate(0, task=task, fps=1).actors[0].activities if one.task == task]
    assert activities
    assert any(one.attended for one in activities) == (task not in ("idle", "pass_fridge"))
    assert all(bool(one.attended) == (one.phase != "none") for one in activities)


def test_another_frame_rate_samples_the_same_motion_and_shot():
    fast, slow = (generate(3, 1, fps=fps, mount="driving") for fps in (30, 10))
    np.testing.assert_allclose(fast.poses[0].keypoints[::3], slow.poses[0].keypoints, atol=1e-6)
    np.testing.assert_allclose(fast.camera.axes[::3], slow.camera.axes, atol=1e-6)


def test_test_episodes_are_in_rooms_that_training_never_sees(episodes):
    assert not set(LAYOUTS["test"]) & set(LAYOUTS["train"])
    assert all(episode.room.layout in LAYOUTS["train"] for episode in episodes)
    assert all(generate(5, number, "test", fps=1).room.layout in LAYOUTS["test"] for number in range(5))


def test_episodes_vary_in_room_posture_company_and_camera(episodes):
    assert {episode.plot.room for episode in episodes} == {"kitchen", "living room"}
    assert {episode.plot.posture for episode in episodes} == {"standing", "seated", "wheelchair"}
    assert {len(episode.actors) for episode in episodes} == {1, 2}
    assert {episode.camera.still for episode in episodes} == {True, False}
    assert np.ptp([episode.camera.position[0, 2] for episode in episodes]) > 1.2
    assert all(sum(bool(item.kind.label) for item in episode.paths) >= 12 for episode in episodes)


def test_a_prop_that_nobody_holds_rests_on_something(episodes):
    for episode in episodes:
        left = [hold.left for actor in episode.actors for hold in actor.holds]
        things = episode.room.furniture + episode.room.props + left
        for prop in episode.room.props + left:
            x, y, z = prop.position
            below = [one for one in things if one is not prop and one.distance_m(np.array((x, y))) <= 0]
            assert any(one.position[2] < z <= one.position[2] + one.top_m + 1e-6 for one in below), episode.name


def test_nobody_walks_or_rolls_through_furniture_or_another_person(episodes):
    for episode in episodes:
        for actor, pose in zip(episode.actors, episode.poses, strict=True):
            current = np.searchsorted([one.start_s for one in actor.activities], episode.times_s) - 1
            under_way = np.isin([actor.activities[n].subtask for n in current], ("approach", "carry", "walk"))
            upright = (pose.trunk.pelvis[:, 2] > 0.7) | actor.wheeled
            assert (episode.room.clearance_m(pose.trunk.pelvis[under_way & upright, :2]) > 0.1).all(), episode.name
        if len(episode.poses) == 2:
            assert length(np.subtract(*(pose.trunk.pelvis[:, :2] for pose in episode.poses))).min() > 0.5


def test_a_hand_meets_what_it_takes_and_nothing_jumps(episodes):
    taken = 0
    for episode in episodes:
        for actor, pose in zip(episode.actors, episode.poses, strict=True):
            for hold in (hold for hold in actor.holds if hold.start_s < episode.times_s[-1]):
                path, before = episode.paths[hold.item], np.searchsorted(episode.times_s, hold.start_s) - 1
                assert length(path.points(hold.grip[None])[before, 0] - pose.grips[before, hold.hand]) < 0.03
                assert length(np.diff(path.position, axis=0)).max() * episode.fps < 3, episode.name
                taken += 1
    assert taken > 30


def test_while_walking_one_foot_is_always_nearly_still(episodes):
    speeds = []
    for episode in (episode for episode in episodes if episode.plot.posture == "standing"):
        pose = episode.poses[0]
        walking = length(np.diff(pose.trunk.pelvis[:, :2], axis=0)) * episode.fps > 0.5
        speeds += list(length(np.diff(pose.ankles[..., :2], axis=0)).min(axis=1)[walking] * episode.fps)
    assert len(speeds) > 300
    assert np.median(speeds) < 0.1


def test_walking_past_the_fridge_comes_close_and_goes_on():
    for number in range(4):
        episode = generate(1, number, task="pass_fridge", fps=5)
        away_m = episode.room.named("fridge")[0].distance_m(episode.poses[0].trunk.pelvis[:, :2])
        assert away_m.min() < 1
        assert min(away_m[0], away_m[-1]) > away_m.min()
        assert not any(activity.attended for activity in episode.actors[0].activities)
