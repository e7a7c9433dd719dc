"""The user's own commands, from the configuration.

What a person says only ever fills a blank inside one argument, or is quoted into a URL. It cannot
choose the program or the host, and no shell sees it.
"""

import contextlib
import logging
import os
import re
import signal
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from urllib.parse import quote, urlsplit

from appliance.config import Config
from appliance.config.schema import Command, Key
from appliance.language.durations import say_duration
from appliance.language.request import Request
from appliance.language.slots import Choice, Slots
from appliance.language.spelling import spell
from appliance.language.templates import Compiler, TemplateError, captures, literal_words
from appliance.skills.skill import Errand, Intent, Plan, Scene, Skill
from appliance.trouble import Trouble

DRAWS = 1500  # The most for one command, shared among its sentences.

_BLANK = re.compile(r"\{(\w+)\}")
log = logging.getLogger(__name__)


def users_skills(config: Config, shared: Compiler) -> Iterator[Skill]:
    for index, command in enumerate(config.commands):
        lists = {name: Choice.of(values) for name, values in command.lists.items()}
        for key, problem in _faults(command, Compiler(lists, {}, shared)):
            raise config.trouble(("commands", index, *key), problem)
        intent = Intent(
            Request("command", variant=str(index)),
            command.sentences,
            partial(_plan, command),
            irreversible=bool(command.run or command.url),
            draws=[max(20, DRAWS // len(command.sentences))] * len(command.sentences),
        )
        yield Skill(command.name, lists, intents=[intent])


def _faults(command: Command, compiler: Compiler) -> Iterator[tuple[Key, str]]:
    for name, values in command.lists.items():
        for line, value in enumerate(values):
            if not spell(value):
                yield ("lists", name, line), "it has no words to say"
    slots: set[str] = set()
    for line, sentence in enumerate(command.sentences):
        try:
            slots.update(capture.name for capture in captures(compiler.compile(sentence)))
        except TemplateError as error:
            yield ("sentences", line), str(error)
        if not spell(sentence):
            yield ("sentences", line), "it has no words to say"
    texts: dict[Key, str] = {("reply",): command.reply, ("url",): command.url or ""}
    for key, text in (texts | {("run", n): arg for n, arg in enumerate(command.run)}).items():
        for blank in set(_BLANK.findall(text)) - slots:
            yield key, f"none of the sentences has a {{{blank}}}"
    if command.run and command.url:
        yield ("url",), "give either `run` or `url`, not both"
    if command.run and (not command.run[0] or _BLANK.search(command.run[0])):
        yield ("run", 0), "the program must be named outright; only its arguments may have blanks"
    if len(command.run) == 1 and " " in command.run[0] and not os.access(command.run[0], os.X_OK):
        yield ("run",), "there is no shell, so write a list: [program, argument, argument]"
    if command.url and not _is_fixed_address(command.url):
        yield ("url",), "it must start with http:// or https:// and a host, with no blank in that"


def _is_fixed_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return (
            parts.scheme in ("http", "https") and bool(parts.hostname) and "{" not in parts.netloc
        )
    except ValueError:
        return False


def report_unknown_words(config: Config, knows: Callable[[str], bool]) -> None:
    """Warn of each of the user's words that the recogniser lacks. They can still be typed."""
    said: dict[Key, list[str]] = {
        ("kitchen", "groceries", line): spell(grocery).split()
        for line, grocery in enumerate(config.kitchen.groceries)
    }
    for index, command in enumerate(config.commands):
        for line, sentence in enumerate(command.sentences):
            said["commands", index, "sentences", line] = literal_words(sentence)
        for name, values in command.lists.items():
            for line, value in enumerate(values):
                said["commands", index, "lists", name, line] = spell(value).split()
    for key, words in said.items():
        for word in dict.fromkeys(words):
            if not knows(word):
                problem = (
                    f"the speech model does not know the word {word!r}, and will never hear it. "
                    "Use another word, or spell it as shorter words that sound the same."
                )
                log.warning("%s", config.trouble(key, problem))


def _fill(text: str, slots: Slots, render: Callable[[str], str] = str) -> str:
    def value(blank: re.Match[str]) -> str:
        found = slots.get(blank[1], "")
        return render(", ".join(map(str, found)) if isinstance(found, list) else str(found))

    return _BLANK.sub(value, text)


def _plan(command: Command, scene: Scene, /, **slots: object) -> Plan:
    errand = None
    if command.run:
        errand = Errand(partial(_run, command, [_fill(part, slots) for part in command.run]))
    elif command.url:
        errand = Errand(partial(_call, command, _fill(command.url, slots, partial(quote, safe=""))))
    if isinstance(seconds := slots.get("duration"), int):
        slots["duration"] = say_duration(seconds)
    return Plan(" ".join(_fill(command.reply, slots).split()), errand)


def _failed(command: Command, reason: object, words: str = "didn't work") -> Trouble:
    log.warning("The command %r failed: %s", command.name, reason)
    return Trouble(f"Sorry, the {spell(command.name)} command {words}.")


def _run(command: Command, arguments: list[str]) -> None:
    try:
        # In a group of its own, so that the time limit also ends whatever it started.
        process = subprocess.Popen(
            arguments, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True
        )
    except (OSError, ValueError) as error:
        raise _failed(command, error) from None
    try:
        status = process.wait(command.timeout_s)
    except subprocess.TimeoutExpired as error:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        raise _failed(command, error, "took too long") from None
    if status:
        raise _failed(command, f"exit status {status}")


def _call(command: Command, url: str) -> None:
    import httpx  # Slow to import, and most kitchens never need it.

    try:
        # The body is of no use, and may be endless.
        with httpx.stream(command.method, url, timeout=command.timeout_s) as response:
            status = response.status_code
    except httpx.TimeoutException:
        raise _failed(command, "no answer in time", "took too long") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _failed(command, error) from None
    if not 200 <= status < 300:
        raise _failed(command, f"HTTP status {status}")
