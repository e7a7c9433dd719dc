"""The manual's examples are run as they are written."""

import re
import sys
from pathlib import Path

import pytest

from appliance import skills
from appliance.config import load
from appliance.kitchen.state import Record
from appliance.skills.catalogue import Catalogue
from tests.skills.cook import Cook, request

DOCS = Path(__file__).parents[2] / "docs"


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[1]


def test_one_new_module_is_a_new_skill(tmp_path, monkeypatch):
    (tmp_path / "tally.py").write_text(block("adding-a-skill.md", "python"))
    monkeypatch.setattr(skills, "__path__", [*skills.__path__, str(tmp_path)])
    monkeypatch.setattr(Record, "kinds", dict(Record.kinds))
    cook = Cook()
    cook.catalogue = Catalogue(cook.config)
    del sys.modules["appliance.skills.tally"]
    lines = block("adding-a-skill.md", "text").splitlines()
    assert [cook.say(line.removeprefix("> ")) for line in lines[::2]] == lines[1::2]
    assert "what's the tally" in cook.catalogue.interpreter.grammar()


def examples():
    for section in (DOCS / "skills.md").read_text().split("\n## ")[1:]:
        for example in re.findall(r'"(.+?)"', section):
            yield section.partition("\n")[0], example


@pytest.mark.parametrize(("section", "example"), list(examples()))
def test_everything_that_the_manual_says_to_say_is_plainly_understood(section, example):
    meaning = request(example)
    assert meaning and not meaning.guesses
    skill = {"Timers": "timer", "Lists": "list", "Conversions": "convert"}.get(section, "")
    assert meaning.intent.startswith(skill)


def test_the_example_commands_load(tmp_path):
    (path := tmp_path / "config.yaml").write_text(block("commands.md", "yaml"))
    cook = Cook(load(path))
    assert cook.say("what's the wifi password") == "It's on the side of the fridge."
    assert cook.catalogue.interpreter.read("switch the fan on").meaning.slots == {"state": "on"}
