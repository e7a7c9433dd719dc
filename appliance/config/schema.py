"""Every setting, with its default. `config/example.yaml` explains each."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path, user_state_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationInfo,
    field_validator,
)

from appliance.floor.manners import Manners
from appliance.trouble import Trouble

Key = tuple[str | int, ...]


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    try:
        return Path((info.context or {}).get("folder", ""), path.expanduser())
    except RuntimeError:
        raise ValueError(f"there is no user {path.parts[0][1:]!r}. Your own home is ~/") from None


def _name_or_path(value: str, info: ValidationInfo) -> str:
    path = _beside_the_file(Path(value), info)
    is_path = "/" in value or value.endswith(".onnx")
    return str(path) if is_path or (info.field_name == "model" and path.is_dir()) else value


def _a_name_that_files_can_have(value: object) -> object:
    if isinstance(value, str) and not (value and all(len(p) <= 200 for p in value.split("/"))):
        raise ValueError("this cannot be the name of a file")
    return value


Text = Annotated[str, Field(min_length=1)]
FileName = BeforeValidator(_a_name_that_files_can_have)
Location = Annotated[Path, FileName, AfterValidator(_beside_the_file)]
NameOrPath = Annotated[Text, FileName, AfterValidator(_name_or_path)]
Pin = Annotated[int, Field(ge=0, le=27)]
Channel = Annotated[int, Field(ge=0, le=31)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Wake(Section):
    words: Annotated[list[NameOrPath], Field(min_length=1)] = ["hey_jarvis"]
    threshold: Annotated[float, Field(gt=0, lt=1)] = 0.5


class Stt(Section):
    model: NameOrPath = "vosk-model-small-en-us-0.15"


class Tts(Section):
    voice: NameOrPath = "en_US-ljspeech-medium"
    speed: Annotated[float, Field(ge=0.5, le=2)] = 1


class KnownDevice(Section):
    name: Text
    usb_id: str
    cancels_echo: bool = False
    speech_channel: Channel = 0
    playback_rate: Annotated[int, Field(ge=8000, le=192000)] | None = None

    @field_validator("usb_id")
    @classmethod
    def _as_lsusb_prints_it(cls, usb_id: str) -> str:
        try:
            vendor, product = (int(half, 16) for half in usb_id.split(":"))
        except ValueError:
            raise ValueError("write it as lsusb prints it, such as 2886:0018") from None
        return f"{vendor:04x}:{product:04x}"


class Audio(Section):
    input: Text = "default"
    output: Text = "default"
    channel: Channel | None = None
    aec: Literal["auto", "hardware", "software", "none"] = "auto"
    duplex: Literal["auto", "half", "full"] = "auto"
    devices: list[KnownDevice] = []


class Panel(Section):
    lights: Literal["auto", "none", "leds", "rgb", "apa102", "respeaker"] = "auto"
    pins: Annotated[list[Pin], Field(max_length=3, validate_default=True)] = []
    active_high: bool = True
    brightness: Annotated[float, Field(ge=0, le=1)] = 0.5
    button: Pin | None = None
    mute_switch: Pin | None = None

    @field_validator("pins")
    @classmethod
    def _suit_the_lights(cls, pins: list[int], info: ValidationInfo) -> list[int]:
        lights = info.data.get("lights")
        if len(set(pins)) < len(pins):
            raise ValueError("each LED needs a pin of its own")
        if lights == "rgb" and len(pins) != 3:
            raise ValueError("an RGB LED needs three pins: red, green and blue")
        if (lights in ("leds", "rgb")) != bool(pins):
            raise ValueError("pins go with `lights: leds` or `lights: rgb`; give both or neither")
        return pins

    @field_validator("button", "mute_switch")
    @classmethod
    def _have_a_pin_of_their_own(cls, pin: int | None, info: ValidationInfo) -> int | None:
        if pin is not None and pin in (*info.data.get("pins", ()), info.data.get("button")):
            raise ValueError(f"GPIO {pin} is already in use")
        return pin


class Command(Section):
    name: Text
    sentences: Annotated[list[Text], Field(min_length=1)]
    lists: dict[str, Annotated[list[Text], Field(min_length=1)]] = {}
    reply: str = "Done."
    run: list[str] = []
    url: Text | None = None
    method: Literal["GET", "POST", "PUT"] = "GET"
    timeout_s: Annotated[float, Field(gt=0, le=60)] = 5


class Cooking(Section):
    measures: Literal["auto", "us", "uk", "metric"] = "auto"
    groceries: list[Text] = []


class Privacy(Section):
    keep_turns: Annotated[int, Field(ge=0, le=100)] = 0


class Config(Section):
    state_dir: Location = Field(default_factory=lambda: user_state_path("appliance"))
    models_dir: Location = Field(default_factory=lambda: user_data_path("appliance") / "models")
    wake: Wake = Field(default_factory=Wake)
    stt: Stt = Field(default_factory=Stt)
    tts: Tts = Field(default_factory=Tts)
    audio: Audio = Field(default_factory=Audio)
    turns: Manners = Manners()
    panel: Panel = Field(default_factory=Panel)
    kitchen: Cooking = Field(default_factory=Cooking)
    privacy: Privacy = Field(default_factory=Privacy)
    commands: list[Command] = []

    _places: dict[Key, str] = PrivateAttr(default_factory=dict)

    def model_post_init(self, context: dict[str, dict[Key, str]] | None) -> None:
        self._places = (context or {}).get("places", {})

    def trouble(self, key: Key, problem: str) -> Trouble:
        """For a fault that shows only once a setting is used, such as a missing model."""
        return Trouble(complaint(self._places, key, problem))


def complaint(places: dict[Key, str], key: Key, problem: str) -> str:
    """`file:line: key: problem`, at the nearest line that the file has."""
    place = next((places[key[:n]] for n in range(len(key), -1, -1) if key[:n] in places), "")
    name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)
    return ": ".join(filter(None, (place, name.lstrip("."), problem)))
