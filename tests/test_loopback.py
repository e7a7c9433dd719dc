"""The real daemon and the real models, through PyAudio and a real sound server."""

import json
import stat
import time

import pytest

from tests.rig.loopback import wait_for
from tests.rig.people import stretches, transcribe
from tests.rig.room import COMMANDS, FULL

pytestmark = pytest.mark.loopback


def answer_to(server, daemon, *request, person="john"):
    """What the speaker said next, as an independent recogniser hears it."""
    replies = len(daemon.events("timings"))
    server.say(*request, person=person)
    asked = server.now()
    daemon.wait_for("timings", replies + 1)
    daemon.until("listening", "idle")
    time.sleep(0.3)
    return transcribe(server.recording(asked)[1])


def test_a_timer_is_set_asked_after_rung_and_stopped_with_the_speaker_audible(server, launch):
    daemon = launch(source="echo")

    said = answer_to(server, daemon, "Hey Jarvis, set a pasta timer for ten minutes.")
    assert "ten minutes" in said
    (timer,) = json.loads(daemon.cli("status", "--json").stdout)["timers"]
    assert (timer["name"], timer["duration_s"]) == ("pasta", 600)
    assert "nine minutes" in answer_to(server, daemon, "How long is left?")
    assert "cancel" in answer_to(server, daemon, "Cancel the pasta timer.", person="cori")
    assert daemon.call("status")["timers"] == []

    assert "five seconds" in answer_to(server, daemon, "Hey Jarvis, set a timer for five seconds.")
    set_at = daemon.events("transcript")[-1]["t"]
    assert daemon.wait_for("ring")["t"] - set_at == pytest.approx(5, abs=0.5)
    rang = server.now()
    time.sleep(6)
    assert "done" in transcribe(server.recording(rang)[1])
    server.say("Stop.")
    daemon.wait_for("ring_over", within_s=3)
    stopped = server.now() + 0.3
    time.sleep(3.2)
    assert stretches(server.recording(stopped)[1]) == []
    assert len(daemon.events("transcript")) == 5


def test_speech_cuts_a_reply_in_full_duplex_and_becomes_the_next_turn(server, launch):
    daemon = launch(source="mic", audio=FULL, commands=COMMANDS)
    assert daemon.call("status")["duplex"]["mode"] == "full"
    assert "full duplex: audio.aec is hardware" in daemon.log()
    began = server.now()
    daemon.call("ask", text="tell me the story")
    time.sleep(1.5)

    assert "six minutes" in answer_to(server, daemon, "Set a timer for six minutes.")

    person, device = server.recording(began)
    (start, end), (_, story_ends) = stretches(person, gap_s=1)[0], stretches(device)[0]
    assert story_ends < (start + end) / 2
    assert "village" not in transcribe(device)


def test_typed_turns_and_announcements_are_spoken_and_no_words_reach_the_log(server, launch):
    daemon = launch()
    assert stat.S_IMODE((daemon.state_dir / "control.sock").stat().st_mode) == 0o660
    began = server.now()

    reply = daemon.cli("ask", "Set a rice timer for 12 minutes").stdout
    assert daemon.cli("say", "Dinner is ready.").returncode == 0
    daemon.wait_for("reply", 2)
    daemon.until("idle")
    time.sleep(0.3)

    assert "twelve minutes" in reply.lower()
    said = transcribe(server.recording(began)[1])
    assert said.index("twelve minutes") < said.index("dinner is ready")
    assert "rice" not in daemon.log().lower()
    assert "already running" in daemon.cli("run").stderr
    assert daemon.stop() == 0
    assert "No appliance is running" in daemon.cli("status").stderr


def test_with_no_sound_device_it_says_so_and_waits_for_one(server, launch):
    server.stop()
    daemon = launch(until="fault")
    wait_for(lambda: "No microphone was found. Waiting for a sound device." in daemon.log())
    assert "two minutes" in daemon.call("ask", text="set a timer for two minutes").lower()
    daemon.call("say", text="Dinner is ready.")
    assert daemon.events("ready") == []

    server.start()
    daemon.wait_for("ready")
    daemon.wait_for("reply", 2)
    daemon.until("idle")
    time.sleep(0.3)

    assert "dinner is ready" in transcribe(server.recording()[1])
    assert daemon.call("status")["fault"] is None


def test_mute_deafens_it_and_outlasts_a_restart(server, launch):
    daemon = launch()
    daemon.cli("mute")
    daemon.stop()
    daemon.start()

    server.say("Hey Jarvis, what time is it?", 0.6)
    assert daemon.events("wake") == []
    assert daemon.events("look")[-1]["look"] == "muted"

    daemon.cli("mute", "off")
    assert "ten minutes" in answer_to(server, daemon, "Hey Jarvis, set a timer for ten minutes.")
