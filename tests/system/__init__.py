"""The slow tests, which `script/test-system` runs: real systemd, arm64, and long runs."""
