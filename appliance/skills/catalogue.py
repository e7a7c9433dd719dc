"""All the skills together: one interpreter, and a plan for whatever it understands."""

import importlib
import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import replace

from appliance import skills
from appliance.config import Config
from appliance.kitchen.clock import Moment
from appliance.kitchen.state import Kitchen
from appliance.language.common import common
from appliance.language.gist import MANNERS, CompiledGist
from appliance.language.interpreter import YES_OR_NO, Interpreter, Phrasing
from appliance.language.request import Awaited, Offered, Request
from appliance.language.templates import Compiler
from appliance.skills.commands import users_skills
from appliance.skills.ringing import with_missed
from appliance.skills.skill import Intent, Plan, Scene, Skill

NOT_UNDERSTOOD = "Sorry, I didn't understand that."


def _built_in() -> Iterator[Skill]:
    for module in pkgutil.iter_modules(skills.__path__, f"{skills.__name__}."):
        if isinstance(skill := getattr(importlib.import_module(module.name), "skill", None), Skill):
            yield skill


class Catalogue:
    def __init__(self, config: Config) -> None:
        shared = common(config.kitchen.groceries)
        # The user's own sentences come first, and so win a tie.
        self._skills = [*users_skills(config, shared), *_built_in()]
        self._intents: dict[tuple[str, str], Intent] = {}
        phrasings = []
        answers = {YES_OR_NO: [shared.compile("<answer>")]}
        for skill in self._skills:
            build = Compiler(skill.slots, skill.rules, shared).compile
            asides = [shared.compile(MANNERS), *([build(skill.asides)] if skill.asides else [])]
            answers |= {key: list(map(build, forms)) for key, forms in skill.answers.items()}
            for it in skill.intents:
                self._intents[it.request.intent, it.request.variant] = it
                phrasings.append(
                    Phrasing(
                        it.request,
                        list(map(build, it.sentences)),
                        [CompiledGist(g, list(map(build, g.pieces)), asides) for g in it.gists],
                        it.needs,
                        it.stop,
                        it.irreversible,
                        it.tentative,
                        it.draws,
                    )
                )
        self.interpreter = Interpreter(phrasings, answers)
        self.phrases = [NOT_UNDERSTOOD, *(p for skill in self._skills for p in skill.phrases)]

    def warm_up(self) -> None:
        for skill in self._skills:
            if skill.warm_up:
                skill.warm_up()

    def plan(self, request: object, scene: Scene) -> Plan:
        if not isinstance(request, Request):
            return Plan(NOT_UNDERSTOOD)
        if request.guesses:
            return self._offer(request.guesses, scene)
        plan = self._intents[request.intent, request.variant].plan(scene, **request.slots)
        # A question that is said again is open again.
        if plan.words.endswith("?") and isinstance(request.interrupts, Awaited | Offered):
            plan = replace(plan, awaits=plan.awaits or request.interrupts)
        return with_missed(plan, scene)

    def pass_time(self, kitchen: Kitchen, now: Moment) -> Kitchen:
        for skill in self._skills:
            for watch in skill.watches:
                kitchen = watch(kitchen, now)
        return kitchen

    def _offer(self, guesses: Sequence[Request], scene: Scene) -> Plan:
        likeliest = guesses[0]
        if likeliest.heard:
            return Plan(f"Do you mean {likeliest.heard}?", awaits=Offered(tuple(guesses)))
        plan = self._intents[likeliest.intent, likeliest.variant].plan(scene, **likeliest.slots)
        if plan.action is None:
            return plan
        if not plan.offer:
            return Plan(NOT_UNDERSTOOD)
        return Plan(plan.offer, awaits=Offered(tuple(guesses)))
