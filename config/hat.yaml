# The HAT build of hardware/README.md: a ReSpeaker 2-Mic HAT, with its own lights and button.
audio:
  input: seeed
  output: seeed
panel:
  lights: apa102
  button: 17
