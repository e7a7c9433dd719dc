"""What the device keeps track of: an immutable value, and the file that it lives in."""
