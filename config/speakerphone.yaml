# The speakerphone build of hardware/README.md: a Jabra Speak 410 or 510, one RGB LED and a button.
audio:
  input: Jabra
  output: Jabra # It cancels only the echo of what it plays itself.
panel:
  lights: rgb
  pins: [22, 23, 24] # Red, green, blue.
  button: 17
