# Every setting, at its default. All are optional, and no file at all is fine.
# Save yours as ~/.config/appliance/config.yaml, or name it with --config.
# A relative path is taken from the folder of this file.

# state_dir: ~/.local/state/appliance          # Timers, lists and the control socket.
# models_dir: ~/.local/share/appliance/models  # Where downloads go.

wake:
  words: [hey_jarvis]  # Also alexa, hey_marvin, hey_mycroft, or your own openWakeWord .onnx file.
  threshold: 0.5       # Lower wakes more readily, and more often by mistake.

stt:
  model: vosk-model-small-en-us-0.15  # Or the folder of a Vosk model that takes a grammar.

tts:
  voice: en_US-ljspeech-medium  # Any Piper voice by name, or an .onnx file with its .onnx.json.
  speed: 1                      # From 0.5 to 2.

audio:
  input: default   # Or part of a device's name.
  output: default
  channel: null    # The microphone channel with speech, from 0. Null: the known one, or the first.
  aec: auto        # Who cancels echo: auto, hardware, software or none.
  duplex: auto     # auto, half or full. In full duplex, plain speech interrupts a reply.
  devices: []      # Adds to the table of known microphones, like this:
  # - {name: My array, usb_id: "1234:abcd", cancels_echo: true, speech_channel: 0, playback_rate: 48000}

turns:
  speculation: true       # Prepare the answer while you finish speaking.
  allow_barge_in: true    # False is half duplex, whatever audio.duplex says.
  barge_in_grace_s: null  # Speech this early in a reply is doubted. Null: 0.35, or 0 with hardware AEC.
  max_reply_sentences: 0  # 0 is no limit.
  silence_timeout_s: 6    # How long it waits for you to begin. 0 waits for ever.
  follow_up_s: 5          # How long after a reply no wake word is needed. 0 always needs it.
  max_turn_s: 20          # The longest that a request may run.
  greeting: null          # Said at start.
  empty_turn:             # A turn with no words in it. Null: do not ask for a repeat.
    interrupted_prompt: Something interrupted you, but no words were recognised. Briefly ask for a repeat.
    idle_prompt: null
    max_consecutive_recoveries: 1

panel:
  lights: auto       # auto (a USB ReSpeaker's ring, if there is one), leds, rgb, apa102, respeaker or none.
  pins: []           # GPIO numbers: one to three for leds; red, green and blue for rgb.
  active_high: true  # False for a common-anode RGB LED.
  brightness: 0.5    # From 0 to 1.
  button: null       # The GPIO of a push button to ground: talk, interrupt, dismiss.
  mute_switch: null  # The GPIO of a switch to ground. Closed is muted.

kitchen:
  measures: auto  # Whose cups and pints: us, uk or metric. auto follows the locale.
  groceries: []   # Things to recognise beyond the built-in ones, such as [kohlrabi, duck fat].

privacy:
  keep_turns: 0  # How many recent turns to keep as sound files, for `appliance replay`.

commands: []  # Your own, as in docs/commands.md:
# - name: tea
#   sentences: ["how long does {kind} tea take"]
#   lists: {kind: [green, black]}
#   reply: Give {kind} tea about three minutes.
#   run: [notify-send, "{kind} tea"]  # Optional: a program and its arguments. No shell is used.
#   url: null                         # Or an address to call,
#   method: GET                       # with GET, POST or PUT.
#   timeout_s: 5
