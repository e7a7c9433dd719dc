"""The order of the examination. A failure never stops the checks that do not depend on it."""

import time

from appliance.config import Config
from appliance.doctor import computer
from appliance.doctor.panel import try_controls, walk_lights
from appliance.doctor.sound import examine_sound
from appliance.doctor.speed import time_stages
from appliance.doctor.visit import Failure, Fine, Visit
from appliance.speech.models import Models, load_models
from appliance.trouble import Trouble


def examine(config: Config, visit: Visit) -> None:
    visit.heading("This computer")
    visit.report(*computer.permissions(config), *computer.rivals(config))
    visit.report(*computer.disk(config), *computer.power(), *computer.clock(config))
    visit.heading("Models")
    models = _load(config, visit)
    examine_sound(config, models, visit)
    visit.heading("Lights and controls")
    walk_lights(config.panel, visit)
    try_controls(config.panel, visit)
    if models:
        visit.heading("Speed")
        visit.report(*time_stages(models))
    count = visit.failures
    visit.heading(f"{count} thing{'s' * (count > 1)} to mend." if count else "Nothing to mend.")


def _load(config: Config, visit: Visit) -> Models | None:
    began = time.perf_counter()
    try:
        models = load_models(config)
    except Trouble as trouble:
        remedy = (
            f"Mend that setting, or delete the model from {config.models_dir}. "
            "Then run this again, with a network."
        )
        visit.report(Failure(str(trouble), remedy))
        return None
    taken_s = time.perf_counter() - began
    visit.report(Fine(f"The wake word, the recogniser and the voice loaded in {taken_s:.1f} s"))
    return models
