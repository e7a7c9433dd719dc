"""The control socket: one line of JSON in, one line out."""
