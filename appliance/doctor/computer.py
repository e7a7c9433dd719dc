"""The computer itself: permissions, rivals for the sound cards, the disk, the power, the clock."""

import contextlib
import grp
import os
import pwd
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from appliance import locality
from appliance.config import Config
from appliance.control.client import call
from appliance.doctor.visit import Failure, Finding, Fine, Note
from appliance.kitchen import store
from appliance.trouble import Trouble

LEAST_FREE_MB = 100


def permissions(config: Config, root: Path = Path("/")) -> Iterator[Finding]:
    user, panel = pwd.getpwuid(os.geteuid()).pw_name, config.panel
    yield Fine(f"Examining as the user {user}")
    nodes = {"sound cards": sorted(root.glob("dev/snd/pcm*"))}
    if panel.pins or panel.button is not None or panel.mute_switch is not None:
        nodes["GPIO pins"] = sorted(root.glob("dev/gpiochip*"))
        if not nodes["GPIO pins"]:
            yield Failure("This computer has no GPIO pins", "Take the pins out of `panel:`.")
    if panel.lights == "apa102":
        nodes["SPI bus"] = sorted(root.glob("dev/spidev0.1"))
        if not nodes["SPI bus"]:
            yield Failure(
                "SPI is off", "Turn it on in `sudo raspi-config`, under Interface Options."
            )
    for name, paths in nodes.items():
        if closed := [path for path in paths if not os.access(path, os.R_OK | os.W_OK)]:
            group = grp.getgrgid(closed[0].stat().st_gid).gr_name
            remedy = f"Run `sudo usermod -aG {group} {user}`, and log in again."
            yield Failure(f"The {name} may not be opened", remedy)
        elif paths:
            yield Fine(f"The {name} may be opened")


def rivals(config: Config, root: Path = Path("/")) -> Iterator[Finding]:
    """A card that is in use simply goes missing from PortAudio's list."""
    with contextlib.suppress(Trouble):
        state = call(config.state_dir, "status")
        yield Note(
            "\n".join(
                filter(None, ["The appliance is running", state["fault"], *state["warnings"]])
            ),
            "It may be holding the devices. If they fail below, stop it and try again.",
        )
    for status in sorted(root.glob("proc/asound/card*/pcm*/sub*/status")):
        with contextlib.suppress(OSError):  # Its holder may be ending.
            if holder := re.search(r"owner_pid\s*: (\d+)", status.read_text()):
                program = (root / "proc" / holder[1] / "comm").read_text().strip()
                yield Note(
                    f"Sound {status.parents[2].name} is in use by {program}",
                    "If that is the appliance's card, stop that program. "
                    "Raspberry Pi OS Lite has no sound server to compete for it.",
                )


def disk(config: Config) -> Iterator[Finding]:
    state = config.state_dir.absolute()
    folder = next(path for path in (state, *state.parents) if os.path.exists(path))  # noqa: PTH110
    free_mb = shutil.disk_usage(folder).free // 10**6
    if os.statvfs(folder).f_flag & os.ST_RDONLY:
        remedy = "Restart. If it comes back read-only, the card is worn out: copy it to a new one."
        yield Failure(f"{folder} is on a read-only disk", remedy)
    elif not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        yield Failure(f"{folder} is not a folder that may be written to", "Change `state_dir`.")
    elif free_mb < LEAST_FREE_MB:
        remedy = "Make room, for instance with `sudo apt clean; sudo journalctl --vacuum-size=50M`."
        yield Failure(f"The disk has only {free_mb} MB free", remedy)
    else:
        yield Fine(f"{state} can be written to, with {free_mb:,} MB free")
    for aside in sorted(state.glob(f"{store.FILE}.damaged-*[0-9]")):
        advice = "Delete it when you like. If more appear, replace the card."
        yield Note(f"A damaged database was set aside as {aside}", advice)


def power(root: Path = Path("/")) -> Iterator[Finding]:
    for alarm in root.glob("sys/class/hwmon/*/in0_lcrit_alarm"):
        is_pi = alarm.with_name("name").read_text().strip() == "rpi_volt"
        if is_pi and alarm.read_text().strip() == "1":
            remedy = "Use the Pi's official supply. A weak one drops USB sound and damages cards."
            yield Failure("The supply's voltage is too low", remedy)


def clock(config: Config) -> Iterator[Finding]:
    yield Note(f"The time zone is {locality.time_zone()}", f"If not: {locality.CHANGE_ZONE}")
    if _synced():
        yield Fine("The clock has been set from the network")
    else:
        yield Note(
            "The clock has not been set from the network. Timers do not mind, but alarms do",
            "Connect it and run `sudo timedatectl set-ntp true`, or fit a clock with a battery.",
        )
    yield Note(f"It uses {locality.measures(config)}", f"If not wanted: {locality.CHANGE_MEASURES}")


def _synced() -> bool:
    command = ["timedatectl", "show", "--value", "--property=NTPSynchronized"]
    try:
        return subprocess.run(command, capture_output=True, timeout=5).stdout.strip() == b"yes"
    except (OSError, subprocess.TimeoutExpired):
        return False
