import pytest

from attention_ros.clock import StreamClock


@pytest.mark.parametrize(
    ("stamps_ms", "times_ms", "restarts"),
    [
        ([5000, 5100, 5300], [0, 100, 300], [0]),
        ([0, 0, 0], [0, 33, 67], [0]),
        ([0, 200, 100, 300], [0, 200, 201, 301], [0]),
        ([1000, 2000, 0, 100], [0, 1000, 0, 100], [0, 2]),
        ([0, 100, 9000], [0, 100, 0], [0, 2]),
    ],
    ids=["steady", "frozen", "out of order", "looped", "long gap"],
)
def test_time_rises_until_the_stream_restarts(stamps_ms, times_ms, restarts):
    clock = StreamClock()
    ticks = [clock.tick(stamp * 1_000_000, (640, 480)) for stamp in stamps_ms]
    assert [round(1000 * tick.time_s) for tick in ticks] == times_ms
    assert [index for index, tick in enumerate(ticks) if tick.restarted] == restarts


def test_a_new_picture_size_is_a_restart():
    clock = StreamClock()
    clock.tick(0, (640, 480))
    assert clock.tick(1000, (1280, 720)).restarted
