"""The user's own commands, from the configuration."""

import re
from collections.abc import Iterator
from functools import partial

from appliance.config import Config
from appliance.config.schema import Command
from appliance.language.interpreter import Request
from appliance.language.slots import Choice
from appliance.language.templates import Compiler, TemplateError
from appliance.skills.skill import Intent, Plan, Scene, Skill

_BLANK = re.compile(r"\{(\w+)\}")


def users_skills(config: Config, shared: Compiler) -> Iterator[Skill]:
    for index, command in enumerate(config.commands):
        lists = {name: Choice({v: v for v in values}) for name, values in command.lists.items()}
        for line, sentence in enumerate(command.sentences):
            try:
                Compiler(lists, {}, shared).compile(sentence)
            except TemplateError as error:
                raise config.trouble(("commands", index, "sentences", line), str(error)) from None
        request = Request("command", variant=str(index))
        intent = Intent(request, command.sentences, partial(_plan, command))
        yield Skill(command.name, lists, intents=[intent])


def _plan(command: Command, scene: Scene, /, **slots: str) -> Plan:
    return Plan(_BLANK.sub(lambda blank: str(slots.get(blank[1], "")), command.reply))
