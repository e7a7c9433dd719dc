"""The lights that show who holds the floor, the action button and the mute switch."""
