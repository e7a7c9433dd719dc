import numpy as np
import pytest
import soundfile
import soxr

from appliance.audio.echo import Canceller, Reference, is_own_echo
from appliance.audio.pcm import BLOCK, RATE, LiveResampler, Reframer, read_blocks, silence
from appliance.audio.room import Acoustics, Room
from tests.rig import people
from tests.rig.room import STORY


def through_the_room(played, person=None, **acoustics):
    room = Room(Acoustics(noise_db=-65, **acoustics))
    person = silence(len(played)) if person is None else person
    pairs = zip(Reframer(BLOCK)(person), Reframer(BLOCK)(played), strict=False)
    return np.concatenate([room.step(*pair)[0] for pair in pairs])


def decibels(sound, against):
    return 10 * np.log10(np.mean(sound**2) / np.mean(against**2))


@pytest.mark.parametrize("gentle", [True, False])
def test_the_canceller_removes_the_echo_even_of_a_speaker_that_distorts(gentle):
    played = people.speech(STORY, "cori")
    heard = through_the_room(np.tanh(2 * played) / 2, echo_db=0)
    cancel = Canceller(gentle)
    pairs = zip(Reframer(BLOCK)(heard), Reframer(BLOCK)(played), strict=False)
    left = np.concatenate([cancel(*pair) for pair in pairs])
    assert decibels(left[2 * RATE :], heard[2 * RATE :]) < -20


def test_with_the_speaker_silent_the_microphone_passes_untouched():
    block = people.speech("Hello.")[:BLOCK]
    assert Canceller(gentle=False)(block, silence(BLOCK)) is block


@pytest.mark.parametrize("delay_s", [0.03, 0.4, 1.2])
@pytest.mark.parametrize(
    ("echo_db", "words", "own"),
    [(-10, None, True), (-10, "Set a timer for six minutes.", False), (None, "Stop.", False)],
)
def test_its_own_echo_is_told_from_a_person_who_cuts_in(delay_s, echo_db, words, own):
    length = 5 * RATE
    played = people.script(2, people.speech(STORY, "cori")[: RATE // 2], 5)[:length]
    person = people.script(2.3 + delay_s, words or 0, 5)[:length]
    heard = through_the_room(played, person, echo_db=echo_db, delay_s=delay_s)[round(1.8 * RATE) :]
    assert is_own_echo(heard, heard, played) is own


def test_the_reference_keeps_up_with_a_speaker_whose_clock_runs_fast():
    reference, count = Reference(), 0
    for _ in range(3000):
        reference.played(np.arange(count, count := count + BLOCK + 1, dtype="f"))
        block = reference.take()
    assert count - block[-1] < 3 * BLOCK


@pytest.mark.parametrize("rate", [8000, 44100, 48000, 96000])
def test_live_resampling_keeps_speech_and_holds_nothing_back(rate):
    tone = np.sin(2 * np.pi * 1000 * np.arange(rate) / rate).astype("f")
    resample = LiveResampler(rate)
    blocks = [resample(block) for block in Reframer(rate // 100)(tone)]
    assert abs(len(blocks[0]) - BLOCK) <= 4
    assert decibels(np.concatenate(blocks), tone) == pytest.approx(0, abs=0.2)


def test_live_resampling_does_not_fold_hiss_down_into_speech():
    tone = np.sin(2 * np.pi * 11000 * np.arange(48000) / 48000).astype("f")
    assert decibels(LiveResampler(48000)(tone)[100:], tone) < -40


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype"),
    [
        ("a.wav", 44100, 2, "PCM_24"),
        ("a.wav", 48000, 6, "FLOAT"),
        ("a.wav", 22050, 1, "PCM_U8"),
        ("a.flac", 96000, 2, "PCM_16"),
    ],
)
def test_a_file_of_any_rate_width_or_channel_count_reads_alike(
    tmp_path, name, rate, channels, subtype
):
    speech = people.speech("Set a timer.")
    stored = np.tile(soxr.resample(speech, RATE, rate)[:, None], channels)
    soundfile.write(tmp_path / name, stored, rate, subtype)
    read = np.concatenate(list(read_blocks(tmp_path / name)))
    assert len(read) - len(speech) < 2 * BLOCK
    assert decibels(read[: len(speech) - 1] - speech[:-1], speech) < -15
