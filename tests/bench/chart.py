"""The README's chart: each program's throughput on each input."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure


def draw(seconds: dict[str, dict[str, float]], sizes: dict[str, int], path: Path) -> None:
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "mpwc", "font.size": 9})
    figure = Figure(figsize=(9, 2.2), layout="constrained")
    panels = figure.subplots(1, len(seconds), sharey=True, sharex=True, squeeze=False)[0]
    for axes, (name, times) in zip(panels, seconds.items()):
        rates = [sizes[name] / 1e9 / time for time in times.values()]
        colours = ["#1f6fb2" if program.startswith("mpwc") else "#9aa5b1" for program in times]
        axes.bar_label(axes.barh(list(times), rates, color=colours), fmt="%.2f", padding=3)
        axes.set(title=name, xticks=[], xlabel="GB/s, whole process")
        axes.margins(x=0.2)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.savefig(path, metadata={"Date": None, "Creator": None})
