"""Device formats and the duplex choice, on trees laid out as the kernel lays out /proc/asound."""

import pytest

from appliance.audio import duplex
from appliance.audio.devices import Devices, Listed
from appliance.config import Config
from appliance.trouble import Trouble


def stream(title, **directions):
    text = f"{title} at usb-0000:01:00.0-1.3, full speed : USB Audio\n"
    for direction, formats in directions.items():
        text += f"\n{direction}:\n  Status: Stop\n"
        for altset, (channels, rates) in enumerate(formats, 1):
            text += (
                f"  Interface 1\n    Altset {altset}\n    Format: S16_LE\n"
                f"    Channels: {channels}\n    Endpoint: 0x01 (1 OUT) (SYNC)\n"
                f"    Rates: {rates}\n    Bits: 16\n    Channel map: FL FR\n"
            )
    return text


CARDS = {
    "v2": ("2886:0018", "ReSpeaker 4 Mic Array (UAC1.0)", [(6, "16000")], [(2, "16000")]),
    "xvf": ("2886:001a", "reSpeaker XVF3800 4-Mic Array", [(2, "16000")], [(2, "16000")]),
    "jabra": ("0b0e:0420", "Jabra SPEAK 510 USB", [(1, "16000")], [(2, "8000, 16000, 48000")]),
    "eye": ("1415:2000", "USB Camera-B4.09.24.1", [(4, "16000")], []),
    "webcam": ("291a:3369", "Anker PowerConf C200", [(2, "44100"), (2, "48000")], []),
    "dac": ("1234:abcd", "USB Audio", [(1, "8000 - 96000 (continuous)")], [(2, "44100")]),
}


@pytest.fixture
def plug(tmp_path):
    """Plugs cards in after the Pi's own headphone jack, and returns what would be chosen."""

    def plug(*cards, turns=None, **audio):
        inputs = []
        outputs = [
            Listed(0, "bcm2835 Headphones: - (hw:0,0)", 8, 44100),
            Listed(9, "default", 128, 44100, True),
        ]
        for number, card in enumerate(cards, 1):
            usb_id, name, capture, playback = CARDS[card]
            folder = tmp_path / f"card{number}"
            folder.mkdir(exist_ok=True)
            (folder / "usbid").write_text(f"{usb_id}\n")
            (folder / "stream0").write_text(stream(name, Playback=playback, Capture=capture))
            for listed, formats in ((inputs, capture), (outputs, playback)):
                if formats:
                    label = f"{name}: USB Audio (hw:{number},0)"
                    listed.append(Listed(number, label, formats[0][0], 44100))
        config = Config.model_validate({"audio": audio, "turns": turns or {}})
        devices = Devices(config.audio, tmp_path)
        microphone, speaker = devices.microphone(inputs), devices.speaker(outputs)
        return microphone, speaker, duplex.choose(config, microphone, speaker)

    return plug


@pytest.mark.parametrize(
    ("card", "output", "capture", "playback"),
    [
        ("v2", "respeaker", (16000, 6, 0), (16000, 2)),
        ("xvf", "XVF", (16000, 2, 1), (16000, 2)),
        ("jabra", "jabra", (16000, 1, 0), (48000, 2)),
    ],
)
def test_a_known_array_that_also_plays_gives_full_duplex_in_its_own_format(
    plug, card, output, capture, playback
):
    microphone, speaker, choice = plug("webcam", card, output=output)
    assert (microphone.rate, microphone.channels, microphone.channel) == capture
    assert (speaker.rate, speaker.channels) == playback
    assert (choice.mode, choice.aec) == ("full", "hardware")


@pytest.mark.parametrize("output", ["default", "Headphones", "hw:2"])
def test_an_array_cannot_cancel_what_another_card_plays(plug, output):
    *_, choice = plug("v2", "dac", output=output)
    assert (choice.mode, choice.aec) == ("half", "software")
    assert "audio.output" in choice.reason


@pytest.mark.parametrize(
    ("card", "format_"), [("eye", (16000, 4)), ("webcam", (44100, 2)), ("dac", (16000, 1))]
)
def test_any_other_microphone_is_half_duplex_with_software_cancelling(plug, card, format_):
    microphone, _, choice = plug(card)
    assert (microphone.rate, microphone.channels) == format_
    assert (choice.mode, choice.aec) == ("half", "software")


def test_a_user_can_add_to_the_table(plug):
    mine = {"name": "Mine", "usb_id": "1234:ABCD", "cancels_echo": True}
    *_, choice = plug("dac", output="hw:1", devices=[mine])
    assert (choice.mode, choice.reason[:8]) == ("full", "the Mine")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"aec": "hardware"}, ("full", "hardware")),
        ({"aec": "none"}, ("half", "none")),
        ({"duplex": "full"}, ("full", "software")),
        ({"aec": "hardware", "duplex": "half"}, ("half", "hardware")),
        ({"duplex": "full", "turns": {"allow_barge_in": False}}, ("half", "software")),
    ],
)
def test_the_settings_overrule_detection(plug, settings, expected):
    *_, choice = plug("dac", **settings)
    assert (choice.mode, choice.aec) == expected


def test_the_choice_follows_the_device_and_not_its_card_number(plug):
    assert plug("v2", "dac", output="respeaker")[2] == plug("dac", "v2", output="respeaker")[2]
    assert plug("dac", "eye", output="hw:1")[2].mode == "half"


def test_a_sound_server_is_asked_for_one_channel_whatever_it_lists(tmp_path):
    listed = [Listed(0, "pulse", 32, 44100), Listed(1, "default", 32, 44100, default=True)]
    devices = Devices(Config().audio, tmp_path)
    chosen = devices.microphone(listed), devices.speaker(listed)
    assert [(endpoint.name, endpoint.channels) for endpoint in chosen] == [("default", 1)] * 2


def test_a_name_or_channel_that_is_not_there_is_answered_with_what_is(plug):
    with pytest.raises(Trouble, match=r"audio.input: 'yeti'.*Camera"):
        plug("eye", input="yeti")
    with pytest.raises(Trouble, match="has 0 to 3"):
        plug("eye", channel=4)
