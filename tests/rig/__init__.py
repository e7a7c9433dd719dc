"""What the tests, the demo and the benchmark share: models, voices, a room and a sound server."""
