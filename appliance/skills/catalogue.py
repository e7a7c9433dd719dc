"""All the skills together: one interpreter, and a plan for whatever it understands."""

import importlib
import pkgutil
from collections.abc import Iterator

from appliance import skills
from appliance.config import Config
from appliance.kitchen.clock import Moment
from appliance.kitchen.state import Kitchen
from appliance.language.durations import DURATION_SLOTS
from appliance.language.interpreter import Interpreter, Phrasing, Request
from appliance.language.numbers import NUMBER_SLOTS
from appliance.language.templates import Compiler, Node
from appliance.skills.commands import users_skills
from appliance.skills.skill import Intent, Plan, Scene, Skill

NOT_UNDERSTOOD = "Sorry, I didn't understand that."


def _built_in() -> Iterator[Skill]:
    for module in pkgutil.iter_modules(skills.__path__, f"{skills.__name__}."):
        if isinstance(skill := getattr(importlib.import_module(module.name), "skill", None), Skill):
            yield skill


class Catalogue:
    def __init__(self, config: Config) -> None:
        shared = Compiler({**NUMBER_SLOTS, **DURATION_SLOTS}, {})
        # The user's own sentences come first, and so win a tie.
        self._skills = [*users_skills(config, shared), *_built_in()]
        self._intents: dict[tuple[str, str], Intent] = {}
        phrasings = []
        answers: dict[str, list[Node]] = {}
        for skill in self._skills:
            build = Compiler(skill.slots, skill.rules, shared).compile
            answers |= {key: list(map(build, forms)) for key, forms in skill.answers.items()}
            for it in skill.intents:
                self._intents[it.request.intent, it.request.variant] = it
                templates = list(map(build, it.sentences))
                phrasings.append(
                    Phrasing(it.request, templates, it.needs, it.stop, it.irreversible)
                )
        self.interpreter = Interpreter(phrasings, answers)
        self.phrases = [NOT_UNDERSTOOD, *(p for skill in self._skills for p in skill.phrases)]

    def plan(self, request: object, scene: Scene) -> Plan:
        if not isinstance(request, Request):
            return Plan(NOT_UNDERSTOOD)
        return self._intents[request.intent, request.variant].plan(scene, **request.slots)

    def pass_time(self, kitchen: Kitchen, now: Moment) -> Kitchen:
        for skill in self._skills:
            for watch in skill.watches:
                kitchen = watch(kitchen, now)
        return kitchen
