"""`script/demo`: a conversation in the simulated room, where the microphone hears the speaker."""

import sys

import soundfile

from appliance.audio.pcm import RATE, to_int16
from appliance.replay import print_transcript
from tests.rig.room import Kitchen


def main(out):
    print("A generated voice talks to the real models, in a simulated room with echo.\n")
    kitchen = Kitchen(echo_db=0, slowdown=1)
    kitchen.ask("Hey Jarvis, set a pasta timer for ten minutes.", person="cori")
    kitchen.ask(0.8, "What time is it?")
    kitchen.ask(0.8, "How long is left?", person="cori")
    kitchen.ask(0.8, "Cancel the timer.")
    kitchen.ask(1.5, "Hey Jarvis, set a rice timer for eight seconds.")
    kitchen.wait(15, until=lambda: kitchen.events("ring"))
    kitchen.say(3.6, "Stop.", person="cori")
    recording = kitchen.finish()
    print_transcript(recording)
    soundfile.write(out, to_int16(recording.person + recording.device), RATE)
    print(f"\nListen to it: {out}")


if __name__ == "__main__":
    main(sys.argv[1])
