"""The README's chart: each program's throughput on each input."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure


def draw(inputs: dict[str, dict[str, float]], path: Path) -> None:
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "mpwc", "font.size": 9})
    figure = Figure(figsize=(10, 2.3), layout="constrained")
    panels = figure.subplots(1, len(inputs), sharey=True, sharex=True, squeeze=False)[0]
    for axes, (name, rates) in zip(panels, inputs.items()):
        colours = ["#1f6fb2" if program.startswith("mpwc") else "#9aa5b1" for program in rates]
        axes.bar_label(axes.barh(list(rates), list(rates.values()), color=colours), fmt="%.2f", padding=3)
        axes.set(title=name, xticks=[], xlabel="GB/s, whole process")
        axes.margins(x=0.3)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.savefig(path, metadata={"Date": None, "Creator": None})
