# The array build of hardware/README.md: a reSpeaker XVF3800, a button and a mute switch.
audio:
  input: XVF3800
  output: XVF3800 # It cancels only the echo of what it plays itself.
panel:
  lights: respeaker
  button: 17
  mute_switch: 27
