# USB microphones that are known by id. Entries under `audio.devices` add to these or replace them.
- {name: ReSpeaker Mic Array v2, usb_id: "2886:0018", cancels_echo: true, speech_channel: 0}
- {name: ReSpeaker XVF3800, usb_id: "2886:001a", cancels_echo: true, speech_channel: 1}
- {name: ReSpeaker Lite, usb_id: "2886:0019", cancels_echo: true}
# Jabras list 16 kHz but play it too fast.
- {name: Jabra Speak 410, usb_id: "0b0e:0410", cancels_echo: true, playback_rate: 48000}
- {name: Jabra Speak 410, usb_id: "0b0e:0412", cancels_echo: true, playback_rate: 48000}
- {name: Jabra Speak 510, usb_id: "0b0e:0420", cancels_echo: true, playback_rate: 48000}
- {name: Jabra Speak 510, usb_id: "0b0e:0422", cancels_echo: true, playback_rate: 48000}
- {name: Anker PowerConf S330, usb_id: "291a:3308", cancels_echo: true}
- {name: PlayStation Eye, usb_id: "1415:2000"}
- {name: miniDSP UMA-8 with raw firmware, usb_id: "2752:001d"}
