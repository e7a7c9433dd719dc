"""Life under systemd: saying that it is alive, logging to the journal, and reloading."""
