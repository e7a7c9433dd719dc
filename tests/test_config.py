import re
from pathlib import Path

import pytest

from appliance.config import Config, load
from appliance.skills.catalogue import Catalogue
from appliance.trouble import Trouble

EXAMPLE = Path("config/example.yaml")


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "my.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(path)

    return read


def test_the_example_holds_the_defaults():
    assert load(EXAMPLE).model_dump() == Config().model_dump()


def test_the_example_mentions_every_key():
    schema = Config.model_json_schema()
    keys = {k for part in (schema, *schema["$defs"].values()) for k in part.get("properties", ())}
    assert keys - set(re.findall(r"(\w+):", EXAMPLE.read_text())) == set()


@pytest.mark.parametrize("content", ["", "# nothing\n", "---\n", "wake:\nturns:\ncommands:\n"])
def test_an_empty_file_or_section_means_the_defaults(read, content):
    assert read(content).model_dump() == Config().model_dump()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_any_other(read, encoding):
    config = read("turns:\r\n  greeting: Café's open\r\n".encode(encoding))
    assert config.turns.greeting == "Café's open"


def test_a_value_is_whatever_its_key_needs(read):
    config = read(
        "turns: {speculation: no, greeting: 07:30}\n"
        "wake: {words: alexa}\n"
        "audio: {devices: [{name: 510, usb_id: 0B0E:0420}]}\n"
        "commands: [{name: no, sentences: [is it on], reply: no}]"
    )
    assert (config.turns.speculation, config.turns.greeting) == (False, "07:30")
    assert (config.wake.words, config.audio.devices[0].usb_id) == (["alexa"], "0b0e:0420")
    assert config.commands[0].reply == "no"


def test_paths_are_taken_from_the_files_own_folder_or_from_home(read, tmp_path):
    config = read("state_dir: state\nmodels_dir: ~/m\ntts: {voice: mine.onnx}")
    assert (config.state_dir, config.models_dir) == (tmp_path / "state", Path.home() / "m")
    assert config.tts.voice == str(tmp_path / "mine.onnx")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "turns:\n  folow_up_s: 3",
            ":2: turns.folow_up_s: unknown key. Did you mean 'follow_up_s'",
        ),
        ("audio:\nduplex: full", ":2: duplex: unknown key. It belongs under `audio:`"),
        ("audio:\n  duplex: ful", ":2: audio.duplex: 'ful' is not allowed. Did you mean 'full'"),
        ("audio:\n  aec: no", ":2: audio.aec: 'no' is not allowed. Did you mean 'none'"),
        ("turns:\n  follow_up_s: 07:30", ":2: turns.follow_up_s: '07:30' is not allowed. Write a"),
        ("turns:\n  follow_up_s: -1", ":2: turns.follow_up_s: '-1' is not allowed. It should be"),
        ("turns:\n  follow_up_s: nan", ":2: turns.follow_up_s: 'nan' is not allowed"),
        ("turns:\n  speculation: maybe", "Write true or false"),
        ("turns:\n  speculation:", ":2: turns.speculation: no value is given"),
        ("wake: {}\n\nwake: {}", ":3: wake: duplicate key, first given at"),
        ("wake: alexa", ":1: wake: expected keys with values, such as `words: ...`"),
        ("wake:\n\twords: [alexa]", ":2: YAML allows no tab here"),
        ("commands:\n- name: a", ":2: commands[0].sentences: this key is required"),
        ("turns:\n  greeting: Hello: cook", ":2: mapping values are not allowed here"),
        ("panel:\n  lights: rgb\n  pins: [5]", ":3: panel.pins: an RGB LED needs three pins"),
        ("panel: {button: 5, mute_switch: 5}", "panel.mute_switch: GPIO 5 is already in use"),
        ("turns: {greeting: off}", "turns.greeting: write null to switch this off"),
        ("state_dir: ~no-such-cook/state", "state_dir: there is no user 'no-such-cook'"),
        ('state_dir: ""', "state_dir: this cannot be the name of a file"),
        ("panel: {lights: rgb, pins: [5, 5, 5]}", "each LED needs a pin of its own"),
        ("- wake", ": expected keys with values"),
        ("\nturns: {greeting: café}".encode("cp1252"), ":2: invalid continuation byte. Save the"),
        ("#" * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_mistake_is_named_by_file_line_and_key(read, content, message):
    with pytest.raises(Trouble, match=rf"my\.yaml.*{re.escape(message)}"):
        read(content)


def test_every_mistake_is_reported_at_once(read):
    with pytest.raises(Trouble) as raised:
        read("wak: {}\naudio: {aec: yes}")
    assert len(str(raised.value).splitlines()) == 2


def test_a_broken_template_is_traced_to_its_line(read):
    config = read("commands:\n- name: a\n  sentences:\n  - fine\n  - make (tea")
    with pytest.raises(Trouble, match=r"my\.yaml:5: commands\[0\]\.sentences\[1\]: .*brackets"):
        Catalogue(config)


def test_a_named_file_that_is_missing_is_no_silent_default(tmp_path):
    with pytest.raises(Trouble, match=r"gone\.yaml: No such file"):
        load(tmp_path / "gone.yaml")
