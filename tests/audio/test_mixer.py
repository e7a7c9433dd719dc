import numpy as np
import pytest

from appliance.audio import sounds
from appliance.audio.mixer import Mixer
from appliance.audio.pcm import Clip
from appliance.floor.events import Sounded, Sounding

RATE = 48000
BLOCK = 480


class Desk:
    def __init__(self):
        self.progress, self.t = [], 0
        self.mixer = Mixer(self.progress.append)
        self.mixer.open(RATE)

    def run(self, seconds):
        blocks = []
        for _ in range(round(seconds * RATE / BLOCK)):
            blocks.append(self.mixer.render(BLOCK, self.t))
            self.t += BLOCK / RATE
        return np.concatenate(blocks)


def hum(seconds):
    return 0.5 * np.cos(2 * np.pi * 100 * np.arange(round(seconds * RATE)) / RATE, dtype="f")


def test_sentences_play_in_order_and_each_start_and_end_is_reported():
    desk = Desk()
    desk.mixer.play(1, 0, Clip(hum(0.5)))
    desk.mixer.play(1, 1, Clip(hum(0.3)))
    assert np.array_equal(desk.run(1.5)[: RATE // 2], hum(0.5))
    assert [(type(event), event.index, round(event.at, 2)) for event in desk.progress] == [
        (Sounding, 0, 0),
        (Sounded, 0, 0.5),
        (Sounding, 1, 0.7),
        (Sounded, 1, 1),
    ]


@pytest.mark.parametrize("stop", [Mixer.pause, lambda mixer: mixer.discard(1)])
def test_speech_falls_silent_within_a_block_and_without_a_click(stop):
    desk = Desk()
    desk.mixer.play(1, 0, Clip(hum(1)))
    before = desk.run(0.2)
    stop(desk.mixer)
    after = desk.run(0.2)
    assert not after[BLOCK:].any()
    assert np.abs(np.diff(np.concatenate((before, after)))).max() < 0.01


def test_a_resumed_sentence_goes_back_to_the_last_lull_or_to_its_start():
    for paused_s, from_s in ((0.9, 0), (3, 2.05)):
        desk = Desk()
        desk.mixer.play(1, 0, Clip(np.concatenate((hum(2), np.zeros(RATE // 10, "f"), hum(2)))))
        desk.run(paused_s)
        desk.mixer.pause()
        desk.run(1)
        desk.mixer.resume()
        resumed = desk.t
        desk.run(0.1)
        assert resumed - desk.progress[-1].at == pytest.approx(from_s, abs=0.05)


def test_discarding_a_paused_reply_frees_the_next_one():
    desk = Desk()
    desk.mixer.play(1, 0, Clip(hum(1)))
    desk.mixer.pause()
    desk.mixer.discard(1)
    desk.mixer.play(2, 0, Clip(hum(0.1)))
    assert np.array_equal(desk.run(0.1), hum(0.1))


def test_the_ring_leaves_gaps_grows_louder_and_is_heard_at_any_volume():
    desk = Desk()
    desk.mixer.set_volume(0)
    desk.mixer.set_ring("full")
    cycles = desk.run(14 * sounds.RING_CYCLE_S).reshape(14, -1)
    peaks = np.abs(cycles).max(axis=1)
    assert peaks[0] > 0.2 and peaks[-1] > 1.8 * peaks[0]
    assert np.mean(cycles == 0) > 0.7
    desk.mixer.set_ring("off")
    assert not desk.run(3)[BLOCK:].any()


def test_a_sentence_that_is_still_being_made_is_waited_for_and_loses_nothing():
    desk, clip = Desk(), Clip(hum(0.1), complete=False)
    desk.mixer.play(1, 0, clip)
    first = desk.run(0.3)
    clip.samples, clip.complete = hum(0.2), True
    assert len(desk.progress) == 1
    assert np.array_equal(np.concatenate((first[: RATE // 10], desk.run(0.1))), hum(0.2))
    assert isinstance(desk.progress[-1], Sounded)
