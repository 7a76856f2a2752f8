from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st
from made_up import header, seeded

from attention_ros.io.pairing import SAME_MOMENT_NS, CameraPairing
from attention_ros.messages.read import stamp_of


def at(ms, number=0):
    return SimpleNamespace(header=header(ms * 1_000_000), ms=ms, number=number)


def feed(events, info=False):
    pairing = CameraPairing(depth=True, info=info)
    ready = [paired for kind, message in events for paired in getattr(pairing, f"add_{kind}")(message)]
    return ready, pairing.flush()


def stamps(pairs):
    return [(paired.colour.ms, paired.depth and paired.depth.ms) for paired in pairs]


def test_depth_is_paired_by_stamp_whether_it_comes_first_or_late():
    events = [("depth", at(0)), ("colour", at(0)), ("colour", at(33)), ("colour", at(66))]
    ready, left = feed([*events, ("depth", at(35)), ("depth", at(68))])
    assert (stamps(ready), left) == ([(0, 0), (33, 35), (66, 68)], [])


def test_a_frame_whose_depth_was_lost_does_not_take_its_neighbours():
    ready, _ = feed([("depth", at(1)), ("colour", at(33)), ("depth", at(67)), ("colour", at(66))])
    assert stamps(ready) == [(33, None), (66, 67)]


def test_when_depth_stops_colour_keeps_coming():
    ready, left = feed([("colour", at(100 * step)) for step in range(10)])
    assert (len(ready), len(left)) == (7, 3)


def test_frozen_stamps_pair_in_order():
    ready, _ = feed([(kind, at(0, number)) for number in range(5) for kind in ("colour", "depth")])
    assert [(paired.colour.number, paired.depth.number) for paired in ready] == [(n, n) for n in range(5)]


def test_pairing_carries_on_when_time_jumps_back():
    times = [5000, 5033, 0, 33]
    ready, _ = feed([(kind, at(ms)) for ms in times for kind in ("colour", "depth")])
    assert stamps(ready) == list(zip(times, times, strict=True))


def test_camera_info_sent_once_serves_every_frame():
    later = [(kind, at(9000)) for kind in ("colour", "depth")]
    ready, _ = feed([("colour", at(0)), ("depth", at(0)), ("info", at(7)), *later], info=True)
    assert [paired.info.ms for paired in ready] == [7, 7]


@seeded
@given(st.lists(st.tuples(st.sampled_from(["colour", "depth", "info"]), st.integers(0, 400)), max_size=80))
def test_in_any_order_each_colour_comes_out_once_with_few_waiting_and_no_depth_of_another_moment(arrivals):
    events = [(kind, at(ms, number)) for number, (kind, ms) in enumerate(arrivals)]
    ready, left = feed(events, info=True)
    assert [paired.colour for paired in ready + left] == [message for kind, message in events if kind == "colour"]
    assert len(left) < 8
    assert all(abs(stamp_of(p.depth) - stamp_of(p.colour)) <= SAME_MOMENT_NS for p in ready + left if p.depth)
