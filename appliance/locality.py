"""What a configuration will assume about where the kitchen is."""

import os
from datetime import datetime
from pathlib import Path

from appliance.config import Config
from appliance.skills.convert.measures import system

MEASURES = {"us": "American", "uk": "British", "metric": "metric"}
CHANGE_ZONE = "sudo timedatectl set-timezone Area/City"
CHANGE_MEASURES = "set kitchen.measures to us, uk or metric"


def time_zone() -> str:
    now = datetime.now().astimezone()
    name = os.environ.get("TZ") or str(Path("/etc/localtime").resolve()).partition("zoneinfo/")[2]
    return f"{name or now.tzname()}, where it is now {now:%H:%M on %A %-d %B %Y}"


def measures(config: Config) -> str:
    source = "the system's locale" if config.kitchen.measures == "auto" else "kitchen.measures"
    return f"{MEASURES[system(config)]} cups, pints and spoons, going by {source}"
