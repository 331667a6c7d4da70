"""The chart of accuracy against speed."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

_STYLE = {
    "svg.hashsalt": "likewise",  # The same figures give the same file.
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def draw(points: dict[str, tuple[float, float]], accuracy: str, speed: str, path: Path) -> None:
    """`points` holds each system's speed and accuracy; the other two texts label the axes."""
    with mpl.rc_context(_STYLE):
        figure = Figure(figsize=(7, 3.8), layout="constrained")
        axes = figure.subplots()
        for name, (rate, figure_of_merit) in points.items():
            colour = "#2463b4" if name == "likewise" else "#5d6878"
            axes.scatter(rate, figure_of_merit, s=70, color=colour, zorder=2)
            axes.annotate(
                f"{name}\n{figure_of_merit:.3f} at {float(f'{rate:.2g}'):,.0f}",
                (rate, figure_of_merit),
                xytext=(0, 9),
                textcoords="offset points",
                ha="center",
                color=colour,
                weight="bold" if name == "likewise" else "normal",
            )
        axes.set(xscale="log", xlabel=f"{speed} (log scale)", ylabel=accuracy)
        axes.margins(x=0.16, y=0.25)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.grid(color="#e6e9ee")
        path.parent.mkdir(exist_ok=True)
        figure.savefig(path, metadata={"Date": None})
