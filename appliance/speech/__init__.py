"""The models: wake word, voice activity, recognition and synthesis, and the parts built on them."""
