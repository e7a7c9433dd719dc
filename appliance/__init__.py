"""An offline voice assistant for the kitchen counter."""

import os

# Both are read when their library is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and our sums are small.
