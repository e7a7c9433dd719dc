"""Every measured delay as a dot, with the medians."""

import numpy as np
from matplotlib.figure import Figure

LABELS = {"stock": "Stock: answer", "half": "Half duplex: answer", "full": "Full duplex: answer"}


def draw(results, path):
    rows = {label: results["answer_delay"][system] for system, label in LABELS.items()}
    if "barge_in" in results:
        rows["Full duplex: silence\nwhen you cut in"] = results["barge_in"]
    figure = Figure((8, 3), layout="constrained")
    axes = figure.subplots()
    for y, row in enumerate(rows.values()):
        spread = np.linspace(-0.15, 0.15, len(row["each_ms"]))
        axes.scatter(
            row["each_ms"], y + spread, s=14, color="#3b7dd8" if y else "#888888", alpha=0.7
        )
        axes.vlines(row["median_ms"], y - 0.25, y + 0.25, color="black")
        axes.text(row["median_ms"], y - 0.29, f"{row['median_ms']} ms", ha="center", size=9)
    axes.set_yticks(range(len(rows)), rows)
    axes.set(xlabel="milliseconds, on loopback", xlim=(0, None), ylim=(len(rows) - 0.5, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)
