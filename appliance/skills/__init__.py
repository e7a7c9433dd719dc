"""What the device can do. Each module here that defines `skill` is found by `catalogue`."""
