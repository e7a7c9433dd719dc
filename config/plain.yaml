# The appliance's settings. With none here, it uses the default microphone and speaker.
# /opt/appliance/current/config/example.yaml lists them all. After a change: appliance reload
