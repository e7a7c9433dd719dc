"""Sound in and out: devices, the duplex choice, the one output mixer, and echo."""
