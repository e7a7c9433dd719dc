import http.server
import json
import sys
import threading
import time

import pytest

from appliance.config import load
from appliance.skills.catalogue import Catalogue
from appliance.skills.commands import report_unknown_words
from appliance.trouble import Trouble
from tests.skills.cook import Cook


@pytest.fixture
def configured(tmp_path):
    def write(**command):
        lines = [f"    {key}: {json.dumps(value)}" for key, value in command.items()]
        (path := tmp_path / "config.yaml").write_text(
            "\n".join(["commands:", "  - name: lamp", *lines])
        )
        return load(path)

    return write


@pytest.fixture
def server():
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            server.paths.append(self.path)
            self.send_response(404 if "missing" in self.path else 204)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_command_gives_its_lists_as_slots_and_fills_its_reply(configured):
    cook = Cook(
        configured(
            sentences=["make the lamp[s] {colour} [for {duration}]"],
            lists={"colour": ["Red", "sky blue"]},
            reply="Going {colour} {duration}",
        )
    )
    meaning = cook.catalogue.interpreter.read("please make the lamps red").meaning
    assert (meaning.intent, meaning.slots) == ("command", {"colour": "Red"})
    assert cook.say("make the lamp sky blue for an hour") == "Going sky blue one hour"


def test_a_command_wins_over_a_built_in_skill(configured):
    assert (
        Cook(configured(sentences="what time is it", reply="Tea.")).say("what time is it") == "Tea."
    )


def test_a_value_reaches_a_program_as_one_argument_and_no_shell_sees_it(configured, tmp_path):
    script = "import sys; open(sys.argv[1], 'w').write(repr(sys.argv[2:]))"
    run = [sys.executable, "-c", script, str(tmp_path / "out"), "{what}", "said {text}"]
    cook = Cook(configured(sentences="note {what} {text}", lists={"what": ["a; echo *"]}, run=run))
    assert cook.catalogue.interpreter.read("note a echo times two").irreversible
    cook.say("note a echo times `buy` $(more)")
    assert (tmp_path / "out").read_text() == "['a; echo *', 'said buy more']"


@pytest.mark.parametrize(
    ("run", "words"),
    [(["sleep", "30"], "took too long"), (["false"], "didn't work"), (["/nowhere"], "didn't work")],
)
def test_a_program_that_fails_or_hangs_is_reported(configured, run, words):
    cook, start = Cook(configured(sentences="lamp on", run=run, timeout_s=0.3)), time.monotonic()
    with pytest.raises(Trouble, match=f"the lamp command {words}"):
        cook.say("lamp on")
    assert time.monotonic() - start < 10


def test_a_value_is_quoted_into_a_url_and_a_refusal_is_reported(configured, server):
    lists = {"room": ["up/stairs & hall", "missing"]}
    url = server.url + "/on?room={room}"
    cook = Cook(configured(sentences="light {room}", lists=lists, url=url, method="POST"))
    assert cook.say("light up stairs and hall") == "Done."
    assert server.paths == ["/on?room=up%2Fstairs%20%26%20hall"]
    with pytest.raises(Trouble, match="didn't work"):
        cook.say("light missing")


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ({"sentences": "lamp (on"}, r":3: commands\[0\].sentences\[0\]: its brackets"),
        ({"sentences": "lamp {hue}"}, "no list {hue}"),
        ({"sentences": "!!"}, "no words"),
        ({"reply": "It is {hue}"}, r":4: commands\[0\].reply: none of the sentences has a {hue}"),
        ({"run": ["{text}"]}, "named outright"),
        ({"run": "echo hello"}, "no shell"),
        ({"url": "http://{text}/on"}, "no blank"),
        ({"url": "lamp.local/on"}, "must start with http"),
        ({"url": "http://lamp.local", "run": ["true"]}, "not both"),
    ],
)
def test_a_faulty_command_is_reported_with_its_line(configured, command, complaint):
    with pytest.raises(Trouble, match=complaint):
        Catalogue(configured(**{"sentences": "lamp {text}"} | command))


def test_a_word_that_the_model_does_not_know_is_reported_with_its_line(configured, caplog):
    config = configured(sentences="(un|)dim the lamp[s] {hue}", lists={"hue": ["red", "blurple"]})
    known = {"dim", "the", "lamp", "lamps", "red"}
    report_unknown_words(config, known.__contains__)
    first, second = caplog.messages
    assert ":3: commands[0].sentences[0]:" in first and "'undim'" in first
    assert ":4: commands[0].lists.hue[1]:" in second and "'blurple'" in second
